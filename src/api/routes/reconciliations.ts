import { z } from 'zod';
import { startReconciliation } from '../../operations/reconciliation/index.js';
import { reviewRefusal } from '../../operations/reviews/verdicts.js';
import {
  FAILURES,
  findReconciliation,
  listReconciliations,
  RECONCILIATION_STATUSES,
  STAGES,
} from '../../store/corp/reconciliations.js';
import type { Queryable } from '../../store/database.js';
import { idParams, instant, numericId } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';

const reconciliationSchema = z
  .object({
    id: z.int(),
    firstCopy: z.boolean(),
    status: z.enum(RECONCILIATION_STATUSES),
    stage: z.enum(STAGES),
    failure: z.enum(FAILURES).nullable(),
    members: z.int().describe('Those whose customers are to be listed.'),
    membersRead: z.int(),
    relations: z.int(),
    groups: z.int(),
    differences: z.int().describe('Review items filed, or found to be still true.'),
    unread: z.int().describe('Members, customers and groups that WeCom refused to show.'),
    workflowId: z.string().nullable(),
    startedBy: z.string(),
    startedAt: instant,
    finishedAt: instant.nullable(),
  })
  .meta({ id: 'Reconciliation' });

async function knownReconciliation(db: Queryable, id: number) {
  const run = await findReconciliation(db, id);
  if (!run) throw reviewRefusal('no_such_reconciliation');
  return run;
}

export const reconciliationRoutes = [
  route({
    method: 'post',
    path: '/v1/reconciliations',
    summary: 'Start a reconciliation, or get the one that is running',
    role: 'admin',
    idempotent: true,
    status: 202,
    body: z.strictObject({}),
    reply: reconciliationSchema,
    handle: async ({ services, caller, idempotencyKey }) =>
      knownReconciliation(services.db, await startReconciliation(services, caller, idempotencyKey)),
  }),
  route({
    method: 'get',
    path: '/v1/reconciliations',
    summary: 'List reconciliations, the newest first',
    role: 'admin',
    query: z.object(paging(numericId)),
    reply: page(reconciliationSchema),
    handle: async ({ services, query: { cursor, limit } }) =>
      pageOf(await listReconciliations(services.db, cursor ?? null, limit + 1), limit, ({ id }) => id),
  }),
  route({
    method: 'get',
    path: '/v1/reconciliations/{id}',
    summary: "Read a reconciliation's progress",
    role: 'admin',
    params: idParams,
    reply: reconciliationSchema,
    handle: ({ services, params }) => knownReconciliation(services.db, params.id),
  }),
];
