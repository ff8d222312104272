import { z } from 'zod';
import { auditTrail } from '../../store/auditTrail.js';
import { instant, moment, numericId, text } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';

const auditEntry = z
  .object({
    id: z.int(),
    occurredAt: instant,
    actor: z.string().describe('A userid, key:NAME, link:ID, temporal or system'),
    actorName: z.string().nullable(),
    action: z.string(),
    subject: z.string().nullable().describe('Such as batch:12, transfer:345 or member:zhangsan'),
    subjectName: z
      .string()
      .nullable()
      .describe('Of the member, customer or group concerned; for a batch, of its giver'),
    detail: z.record(z.string(), z.unknown()),
  })
  .meta({ id: 'AuditEntry' });

export const auditRoutes = [
  route({
    method: 'get',
    path: '/v1/audit',
    summary: 'List who did what, newest first',
    role: 'admin',
    query: z.object({
      actor: text(200).optional(),
      action: text(200).optional(),
      subject: text(200).optional(),
      since: moment.optional(),
      until: moment.optional(),
      ...paging(numericId),
    }),
    reply: page(auditEntry),
    async handle({ services, query: { cursor, limit, ...filter } }) {
      const entries = await auditTrail(services.db, { ...filter, beforeId: cursor }, limit + 1);
      return pageOf(entries, limit, (entry) => entry.id);
    },
  }),
];
