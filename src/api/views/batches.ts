import { z } from 'zod';
import { inScope } from '../../domain/actor.js';
import { groupBy, idsOf } from '../../domain/sets.js';
import { STATES, type State } from '../../domain/states.js';
import { BATCH_KINDS, holdingKindOf } from '../../domain/transfer.js';
import { gateReasons } from '../../messages/handoverReplies.js';
import { notFound } from '../../operations/refuse.js';
import { nextSendAt } from '../../operations/sending/forecast.js';
import {
  listBatchRows,
  listBatchShares,
  listBatchWaits,
  skippedOf,
  type BatchRow,
  type WaitRow,
} from '../../store/batchLists.js';
import { instant } from '../fields.js';
import { presentSkipped, skippedSchema } from './holdings.js';
import { fromFields, routeSchema, toFields, waitSchema, type Reader } from './transfers.js';
import { workflowUrl } from './workflowUrl.js';

export const gateSchema = z.enum(['approval', 'consent']);

const perState = <Value>(valueOf: (state: State) => Value) =>
  Object.fromEntries(STATES.map((state) => [state, valueOf(state)])) as Record<State, Value>;

export const batchSchema = z
  .object({
    id: z.int(),
    kind: z.enum(BATCH_KINDS),
    route: routeSchema,
    ...fromFields,
    ...toFields,
    total: z.int(),
    counts: z.object(perState(() => z.int())).meta({ id: 'Counts' }),
    waiting: z
      .array(z.object({ for: waitSchema, count: z.int(), until: instant.nullable() }))
      .describe('What the pending transfers wait for, the commonest first.'),
    gate: gateSchema.nullable().describe('The answer that is needed before anything is sent.'),
    gateReason: z.string().nullable(),
    answerBy: instant.nullable(),
    needsConsent: z.boolean(),
    actsFor: z
      .object({ giver: z.boolean(), receiver: z.boolean() })
      .describe('Whether the caller is, or manages, the giver and the named receiver.'),
    startAt: instant.nullable(),
    sendAt: instant.nullable().describe('The end of the undo window.'),
    departedAt: instant.nullable(),
    message: z.string().nullable(),
    note: z.string().nullable(),
    workflowId: z.string(),
    workflowUrl: z.string().nullable(),
    createdBy: z.string(),
    createdByName: z.string().nullable(),
    createdAt: instant,
    finishedAt: instant.nullable(),
  })
  .meta({ id: 'Batch' });

export const batchDetailSchema = batchSchema
  .extend({
    nextSendAt: instant.nullable(),
    receivers: z.array(
      z.object({ member: z.string(), name: z.string(), count: z.int(), completed: z.int() }),
    ),
    skipped: z.array(skippedSchema).describe('What the request named and the up-front check left out.'),
  })
  .meta({ id: 'BatchDetail' });

function presentBatch(
  { config, caller, language }: Reader,
  row: BatchRow,
  waiting: WaitRow[],
): z.infer<typeof batchSchema> {
  const gate = row.finishedAt ? null : row.gate;
  return {
    ...row,
    total: Object.values(row.counts).reduce((sum, count) => sum + count, 0),
    counts: perState((state) => row.counts[state] ?? 0),
    waiting,
    gate,
    gateReason: gate === 'approval' && row.gateCause ? gateReasons[row.gateCause][language] : null,
    actsFor: { giver: inScope(caller, row.giverId), receiver: inScope(caller, row.receiverId) },
    workflowUrl: workflowUrl(config, row.workflowId),
  };
}

const waitsOf = ({ services, caller }: Reader, batchIds: number[]) =>
  listBatchWaits(services.db, caller.scope, batchIds, services.clock.now());

export async function presentBatches(reader: Reader, rows: BatchRow[]) {
  const waits = groupBy(await waitsOf(reader, idsOf(rows)), (wait) => wait.batchId);
  return rows.map((row) => presentBatch(reader, row, waits.get(row.id) ?? []));
}

export async function visibleBatch({ services, caller }: Reader, id: number): Promise<BatchRow> {
  const [row] = await listBatchRows(services.db, caller.scope, { ids: [id], limit: 1 });
  if (!row) throw notFound('no_such_batch');
  return row;
}

export async function batchDetail(reader: Reader, id: number): Promise<z.infer<typeof batchDetailSchema>> {
  const { services, caller, language } = reader;
  const row = await visibleBatch(reader, id);
  const [waits, receivers, skipped, nextAt] = await Promise.all([
    waitsOf(reader, [id]),
    listBatchShares(services.db, caller.scope, id),
    skippedOf(services.db, caller.scope, id),
    row.counts.pending ? nextSendAt(services, id) : null,
  ]);
  const waiting = waits.map((wait) => (wait.for === 'slot' ? { ...wait, until: nextAt } : wait));
  return {
    ...presentBatch(reader, row, waiting),
    nextSendAt: nextAt,
    receivers,
    skipped: await presentSkipped(services.db, holdingKindOf(row), skipped, language),
  };
}
