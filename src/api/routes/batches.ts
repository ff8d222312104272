import { z } from 'zod';
import { inScope, type Caller } from '../../domain/actor.js';
import { Refusal } from '../../domain/refusal.js';
import { BATCH_KINDS } from '../../domain/transfer.js';
import { nothingManual, onlyTheReceiver, rollbackSentence } from '../../messages/handoverReplies.js';
import { approveBatch, consentToBatch, declineBatch, sendBatchNow } from '../../operations/batches.js';
import { intervene } from '../../operations/interventions.js';
import { rollBackBatch } from '../../operations/rollback.js';
import type { Services } from '../../operations/services.js';
import { transferBack } from '../../operations/transferBack.js';
import { listBatchRows, listBatchShares, type BatchRow } from '../../store/batchLists.js';
import { manualTransferIds } from '../../store/transferLists.js';
import { flag, idParams, numericId, oneOrMore, userid } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route, type Route, type RouteRequest } from '../route.js';
import { requireInScope } from '../scope.js';
import {
  batchDetail,
  batchDetailSchema,
  batchSchema,
  gateSchema,
  presentBatches,
  visibleBatch,
} from '../views/batches.js';
import { retryBody, retryIntervention } from './transfers.js';

type Permission = (caller: Caller, batch: BatchRow) => void;

const asGiver: Permission = (caller, { giverId }) => requireInScope(caller, giverId);

const asReceiver: Permission = (caller, { receiverId }) =>
  requireInScope(caller, receiverId, onlyTheReceiver);

const asApproverOrReceiver: Permission = (caller, batch) => {
  if (caller.role === 'member' || !inScope(caller, batch.giverId)) asReceiver(caller, batch);
};

async function permittedBatch(request: RouteRequest<{ id: number }>, permit: Permission): Promise<BatchRow> {
  const batch = await visibleBatch(request, request.params.id);
  permit(request.caller, batch);
  return batch;
}

/** An action that takes no input and answers with the batch. */
const action = (
  name: string,
  declaration: Pick<Route, 'summary' | 'role'>,
  permit: Permission,
  act: (services: Services, caller: Caller, batchId: number) => Promise<unknown>,
) =>
  route({
    method: 'post',
    path: `/v1/batches/{id}/${name}`,
    ...declaration,
    params: idParams,
    reply: batchDetailSchema,
    async handle(request) {
      const { id } = await permittedBatch(request, permit);
      await act(request.services, request.caller, id);
      return batchDetail(request, id);
    },
  });

export const batchRoutes = [
  route({
    method: 'get',
    path: '/v1/batches',
    summary: 'List batches, newest first',
    role: 'member',
    query: z.object({
      from: userid.optional(),
      to: userid.optional(),
      kind: oneOrMore(z.enum(BATCH_KINDS)).optional(),
      open: flag.optional(),
      gate: gateSchema.optional(),
      ...paging(numericId),
    }),
    reply: page(batchSchema),
    async handle(request) {
      const { services, caller, query } = request;
      const rows = await listBatchRows(services.db, caller.scope, { ...query, limit: query.limit + 1 });
      const { items, nextCursor } = pageOf(rows, query.limit, ({ id }) => id);
      return { items: await presentBatches(request, items), nextCursor };
    },
  }),
  route({
    method: 'get',
    path: '/v1/batches/{id}',
    summary: 'Read a batch: its progress, its waits and who gets how many',
    role: 'member',
    params: idParams,
    reply: batchDetailSchema,
    handle: (request) => batchDetail(request, request.params.id),
  }),
  action('approve', { summary: 'Approve a batch', role: 'manager' }, asGiver, approveBatch),
  action('consent', { summary: 'Agree to receive a hand-over', role: 'member' }, asReceiver, consentToBatch),
  action(
    'decline',
    { summary: 'Decline a hand-over, as its approver or its receiver', role: 'member' },
    asApproverOrReceiver,
    declineBatch,
  ),
  action('send-now', { summary: 'End the undo window of a batch', role: 'member' }, asGiver, sendBatchNow),
  route({
    method: 'post',
    path: '/v1/batches/{id}/rollback',
    summary: 'Take back all of a batch that is not sent yet',
    role: 'member',
    params: idParams,
    reply: batchDetailSchema
      .extend({ undone: z.int(), alreadySent: z.int(), sentence: z.string() })
      .meta({ id: 'Rollback' }),
    async handle(request) {
      const batch = await permittedBatch(request, asGiver);
      const rollback = await rollBackBatch(request.services, request.caller, batch.id);
      const sentence = rollbackSentence(rollback, batch.route === 'resigned')[request.language];
      return { ...(await batchDetail(request, batch.id)), ...rollback, sentence };
    },
  }),
  route({
    method: 'post',
    path: '/v1/batches/{id}/transfer-back',
    summary: 'Return what a batch has moved, by a new batch from each receiver',
    role: 'manager',
    idempotent: true,
    status: 201,
    params: idParams,
    body: z.strictObject({
      acknowledged: z
        .boolean()
        .default(false)
        .describe('Without it, the reply is a 409 that carries the warning.'),
    }),
    reply: z.object({ batches: z.array(batchSchema) }),
    async handle(request) {
      const { services, caller, body, idempotencyKey } = request;
      const { id } = await permittedBatch(request, asGiver);
      // The receivers are the givers of the new batches.
      for (const { memberId, completed } of await listBatchShares(services.db, null, id)) {
        if (completed > 0) requireInScope(caller, memberId);
      }
      const ids = await transferBack(services, caller, id, body, idempotencyKey);
      const rows = await listBatchRows(services.db, caller.scope, { ids, limit: ids.length });
      return { batches: await presentBatches(request, rows) };
    },
  }),
  route({
    method: 'post',
    path: '/v1/batches/{id}/retry',
    summary: 'Retry every transfer of a batch that needs a person',
    role: 'manager',
    params: idParams,
    body: retryBody,
    reply: z.object({
      done: z.array(z.int()),
      refused: z.array(z.object({ transfer: z.int(), code: z.string(), detail: z.string() })),
    }),
    async handle(request) {
      const { services, caller, body, language } = request;
      const { id } = await permittedBatch(request, asGiver);
      const ids = await manualTransferIds(services.db, id);
      if (ids.length === 0) throw new Refusal('conflict', 'nothing_to_retry', nothingManual);
      const { done, refused } = await intervene(services, caller, ids, retryIntervention(body));
      return {
        done,
        refused: refused.map(({ transferId, refusal: { code, text } }) => ({
          transfer: transferId,
          code,
          detail: text[language],
        })),
      };
    },
  }),
];
