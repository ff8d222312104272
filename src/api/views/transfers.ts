import { z } from 'zod';
import { STATES, WAITS } from '../../domain/states.js';
import type { Language } from '../../domain/text.js';
import { PLAIN_PROBLEMS } from '../../domain/transfer.js';
import { workflowIds } from '../../domain/workflows.js';
import { problemText, transferReason } from '../../messages/transfer.js';
import { notFound } from '../../operations/refuse.js';
import type { Queryable } from '../../store/database.js';
import type { Scope } from '../../store/listing.js';
import { listDepartments } from '../../store/members.js';
import {
  listAttemptRows,
  listStepRows,
  listTransferRows,
  type TransferRow,
} from '../../store/transferLists.js';
import { instant } from '../fields.js';
import type { RouteRequest } from '../route.js';
import { workflowUrl } from './workflowUrl.js';

/** What a presenter needs of the request. */
export type Reader = Pick<RouteRequest, 'services' | 'config' | 'caller' | 'language'>;

const stateSchema = z.enum(STATES).meta({ id: 'State' });
export const waitSchema = z.enum(WAITS).meta({ id: 'WaitingFor' });
export const routeSchema = z.enum(['resigned', 'on_job']);
export const holdingKindSchema = z.enum(['customer', 'group']);
export const problemCodeSchema = z
  .enum([...PLAIN_PROBLEMS, 'receiver_blocked'])
  .meta({ id: 'TransferProblem' });

export const fromFields = { from: z.string(), fromName: z.string() };
export const toFields = { to: z.string().nullable(), toName: z.string().nullable() };

/** One of `customer` and `group` is null. A name is null until WeCom has let us read it. */
export const holdingFields = {
  customer: z.string().nullable(),
  customerName: z.string().nullable(),
  group: z.string().nullable(),
  groupName: z.string().nullable(),
};

export const transferSchema = z
  .object({
    id: z.int(),
    batch: z.int(),
    kind: holdingKindSchema,
    route: routeSchema,
    ...holdingFields,
    ...fromFields,
    ...toFields,
    state: stateSchema,
    waitingFor: waitSchema.nullable(),
    waitingUntil: instant.nullable(),
    reason: z.string().nullable().describe('One sentence: why this receiver, or what went wrong.'),
    problem: problemCodeSchema.nullable(),
    attemptsSpent: z.int(),
    expectedAt: instant.nullable().describe('When WeCom is expected to carry it out.'),
    deadline: instant.nullable(),
    pooledAt: instant.nullable(),
    workflowId: z.string(),
    createdAt: instant,
    closedAt: instant.nullable(),
  })
  .meta({ id: 'Transfer' });

export const transferDetailSchema = transferSchema
  .extend({
    note: z.string().nullable().describe("The batch's hand-over note."),
    workflowUrl: z.string().nullable(),
    attempts: z.array(
      z.object({
        number: z.int(),
        to: z.string(),
        toName: z.string(),
        route: routeSchema.nullable(),
        claimed: z.boolean(),
        reservedAt: instant,
        sentAt: instant.nullable(),
        acceptedAt: instant.nullable(),
        endedAt: instant.nullable(),
        outcome: z.enum(['completed', 'failed', 'released']).nullable(),
      }),
    ),
    timeline: z.array(
      z.object({ state: stateSchema, ...toFields, reason: z.string().nullable(), occurredAt: instant }),
    ),
  })
  .meta({ id: 'TransferDetail' });

export async function departmentNamer(db: Queryable): Promise<(id: number) => string | null> {
  const names = new Map((await listDepartments(db)).map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? null;
}

export async function transferPresenter(db: Queryable, language: Language) {
  const departmentName = await departmentNamer(db);
  return (row: TransferRow): z.infer<typeof transferSchema> => ({
    ...row,
    reason: transferReason(row, { receiver: row.toName, departmentName })?.[language] ?? null,
    problem: row.problem?.code ?? null,
    workflowId: row.customer ? workflowIds.transfer(row.batchWorkflowId, row.customer) : row.batchWorkflowId,
  });
}

export async function transferWithinScope(
  { services }: Reader,
  scope: Scope,
  id: number,
): Promise<TransferRow> {
  const [row] = await listTransferRows(services.db, scope, { id, limit: 1 }, services.clock.now());
  if (!row) throw notFound('no_such_transfer');
  return row;
}

export async function transferDetail(
  { services: { db }, config, language }: Reader,
  row: TransferRow,
): Promise<z.infer<typeof transferDetailSchema>> {
  const [present, attempts, steps] = await Promise.all([
    transferPresenter(db, language),
    listAttemptRows(db, row.id),
    listStepRows(db, row.id),
  ]);
  const transfer = present(row);
  return {
    ...transfer,
    note: row.note,
    workflowUrl: workflowUrl(config, transfer.workflowId),
    attempts,
    timeline: steps.map((step) => ({
      ...step,
      reason: step.problem && problemText(step.problem, row.kind)[language],
    })),
  };
}
