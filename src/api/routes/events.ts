import { z } from 'zod';
import { receiveEvents } from '../../operations/events.js';
import { customerId, text, userid } from '../fields.js';
import { route } from '../route.js';

const common = {
  id: text(255).min(1).describe("The sender's own id. An event that repeats one is ignored."),
  customer: customerId.optional(),
};

const eventSchema = z
  .discriminatedUnion('type', [
    z.strictObject({ ...common, type: z.enum(['member.changed', 'member.departed']), member: userid }),
    z.strictObject({
      ...common,
      type: z.enum(['transfer.initiated', 'transfer.completed', 'transfer.failed']),
      member: userid.optional(),
    }),
  ])
  .meta({ id: 'Event' });

export const eventRoutes = [
  route({
    method: 'post',
    path: '/v1/events',
    summary: 'Report an event from another system, as a cue to ask WeCom',
    role: 'admin',
    status: 202,
    body: eventSchema,
    reply: z.object({ id: z.string(), duplicate: z.boolean() }),
    async handle({ services, body: { id, ...cue } }) {
      const stored = await receiveEvents(services, [
        { id, source: 'api', occurredAt: services.clock.now(), cue },
      ]);
      return { id, duplicate: stored === 0 };
    },
  }),
];
