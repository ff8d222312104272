import { z } from 'zod';
import { claimTransfer } from '../../operations/pool.js';
import { listClaimable } from '../../store/transferLists.js';
import { numericId, userid } from '../fields.js';
import { page, pageOf } from '../paging.js';
import { route } from '../route.js';
import { memberActedFor } from '../scope.js';
import { transferPresenter, transferSchema, transferWithinScope } from '../views/transfers.js';
import { transferQuery } from './transfers.js';

export const poolRoutes = [
  route({
    method: 'get',
    path: '/v1/pool',
    summary: 'List what can be claimed: the pool, and the offers of the grab strategy',
    role: 'member',
    query: transferQuery,
    reply: page(transferSchema),
    async handle({ services: { db, clock }, caller, query, language }) {
      const rows = await listClaimable(db, caller, { ...query, limit: query.limit + 1 }, clock.now());
      return pageOf(rows.map(await transferPresenter(db, language)), query.limit, ({ id }) => id);
    },
  }),
  route({
    method: 'post',
    path: '/v1/pool/{transferId}/claim',
    summary: 'Claim a customer or a group',
    role: 'member',
    params: z.object({ transferId: numericId }),
    body: z.strictObject({ member: userid.optional().describe('By default the caller.') }),
    reply: transferSchema,
    async handle(request) {
      const { services, caller, params, body, language } = request;
      const member = await memberActedFor(request, body.member, 'member');
      await claimTransfer(services, caller, params.transferId, member.userid);
      const present = await transferPresenter(services.db, language);
      return present(await transferWithinScope(request, null, params.transferId));
    },
  }),
];
