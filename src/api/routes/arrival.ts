import { z } from 'zod';
import { arrival, ARRIVALS } from '../../operations/corp/arrival.js';
import { findMember } from '../../store/members.js';
import { customerId, userid } from '../fields.js';
import { route } from '../route.js';
import { requireInScope } from '../scope.js';

export const arrivalRoutes = [
  route({
    method: 'get',
    path: '/v1/customers/{id}/arrival',
    summary: 'Ask whether a customer who has just reached a member is new to the corp',
    role: 'member',
    params: z.object({ id: customerId }),
    query: z.object({ member: userid }),
    reply: z.object({ arrival: z.enum(ARRIVALS).describe('Greet as a stranger only on `new`.') }),
    async handle({ services, caller, params, query }) {
      // A member who joined a moment ago may have a customer before we have heard of them.
      requireInScope(caller, (await findMember(services.db, query.member))?.id ?? null);
      return { arrival: await arrival(services, params.id, query.member) };
    },
  }),
];
