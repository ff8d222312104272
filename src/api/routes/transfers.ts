import { z } from 'zod';
import type { Intervention } from '../../domain/handover.js';
import { STATES, WAITS } from '../../domain/states.js';
import { explainTransfer } from '../../operations/explanation.js';
import { intervene } from '../../operations/interventions.js';
import { notFound } from '../../operations/refuse.js';
import { listExplainable, listTransferRows } from '../../store/transferLists.js';
import {
  customerId,
  groupId,
  idParams,
  instant,
  label,
  numericId,
  oneOrMore,
  text,
  userid,
} from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';
import { memberActedFor, requireInScope } from '../scope.js';
import {
  fromFields,
  holdingFields,
  transferDetail,
  transferDetailSchema,
  transferPresenter,
  transferSchema,
  transferWithinScope,
} from '../views/transfers.js';

/** The filters that every list of transfers has. */
export const transferQuery = z.object({
  batch: numericId.optional(),
  from: userid.optional(),
  search: text(100).trim().optional().describe("Part of the customer's or the group's name."),
  order: z.enum(['oldest', 'newest']).default('oldest'),
  ...paging(numericId),
});

const overrideCaps = z.boolean().default(false);

export const retryBody = z.strictObject({
  to: userid.nullish().describe('Without it, the policy decides.'),
  overrideCaps,
});

export const retryIntervention = ({ to, overrideCaps }: z.infer<typeof retryBody>): Intervention =>
  to ? { action: 'assign', to, overrideCaps } : { action: 'retry' };

function intervention<Body extends z.ZodObject>(
  name: string,
  summary: string,
  body: Body,
  interventionOf: (body: z.output<Body>) => Intervention,
) {
  return route<typeof idParams, undefined, z.ZodObject, typeof transferDetailSchema>({
    method: 'post',
    path: `/v1/transfers/{id}/${name}`,
    summary,
    role: 'manager',
    params: idParams,
    body,
    reply: transferDetailSchema,
    async handle(request) {
      const { services, caller, params } = request;
      const { id, giverId } = await transferWithinScope(request, caller.scope, params.id);
      requireInScope(caller, giverId);
      const { refused } = await intervene(
        services,
        caller,
        [id],
        interventionOf(request.body as z.output<Body>),
      );
      if (refused[0]) throw refused[0].refusal;
      return transferDetail(request, await transferWithinScope(request, caller.scope, id));
    },
  });
}

export const transferRoutes = [
  route({
    method: 'get',
    path: '/v1/transfers',
    summary: 'List transfers',
    role: 'member',
    query: transferQuery.extend({
      state: oneOrMore(z.enum(STATES)).optional(),
      waitingFor: oneOrMore(z.enum(WAITS)).optional(),
      customer: customerId.optional(),
      group: groupId.optional(),
      to: userid.optional(),
    }),
    reply: page(transferSchema),
    async handle({ services: { db, clock }, caller, query, language }) {
      const rows = await listTransferRows(
        db,
        caller.scope,
        { ...query, limit: query.limit + 1 },
        clock.now(),
      );
      return pageOf(rows.map(await transferPresenter(db, language)), query.limit, ({ id }) => id);
    },
  }),
  route({
    method: 'get',
    path: '/v1/transfers/{id}',
    summary: 'Read a transfer, with its attempts and its timeline',
    role: 'member',
    params: idParams,
    reply: transferDetailSchema,
    handle: async (request) =>
      transferDetail(request, await transferWithinScope(request, request.caller.scope, request.params.id)),
  }),
  intervention('retry', 'Try a transfer again', retryBody, retryIntervention),
  intervention(
    'assign',
    'Choose the receiver of a transfer that is unsent or needs a person',
    z.strictObject({ to: userid, overrideCaps }),
    (body) => ({ action: 'assign', ...body }),
  ),
  intervention('pool', 'Send a transfer to the pool', z.strictObject({}), () => ({ action: 'pool' })),
  intervention(
    'dismiss',
    'Give a transfer up, with a note',
    z.strictObject({ note: label(2000) }),
    ({ note }) => ({ action: 'dismiss', note }),
  ),
  route({
    method: 'get',
    path: '/v1/explainable-transfers',
    summary: 'List the transfers about which the caller may ask "why not me?"',
    role: 'member',
    query: transferQuery,
    reply: page(
      z
        .object({
          id: z.int(),
          batch: z.int(),
          ...fromFields,
          customerName: holdingFields.customerName,
          groupName: holdingFields.groupName,
          createdAt: instant,
        })
        .meta({ id: 'ExplainableTransfer' }),
    ),
    async handle({ services: { db, clock }, caller, query }) {
      const rows = await listExplainable(db, caller, { ...query, limit: query.limit + 1 }, clock.now());
      return pageOf(rows, query.limit, ({ id }) => id);
    },
  }),
  route({
    method: 'get',
    path: '/v1/transfers/{id}/explanation',
    summary: 'Say in one sentence why a member did or did not get this customer or group',
    role: 'member',
    params: idParams,
    query: z.object({ member: userid.optional().describe('By default the caller.') }),
    reply: z
      .object({ member: z.string(), name: z.string(), sentence: z.string() })
      .meta({ id: 'Explanation' }),
    async handle(request) {
      const { services, caller, params, query, language } = request;
      const [transfer] = await listExplainable(
        services.db,
        caller,
        { ...params, limit: 1 },
        services.clock.now(),
      );
      if (!transfer) throw notFound('no_such_transfer');
      const { userid: member, name } = await memberActedFor(request, query.member, 'member');
      return { member, name, sentence: (await explainTransfer(services, transfer.id, member))[language] };
    },
  }),
];
