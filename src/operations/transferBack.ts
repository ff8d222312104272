/** Not an undo: a new in-service transfer from each receiver, which the customer sees. */
import type { Actor } from '../domain/actor.js';
import { distinct, groupBy } from '../domain/sets.js';
import { holdingKindOf, type Batch, type Skipped, type Transfer } from '../domain/transfer.js';
import { addSkipped, batchesCreatedWith, findBatch } from '../store/batches.js';
import type { Transaction } from '../store/database.js';
import type { IdempotencyKey } from '../store/idempotency.js';
import { getMember, lockMembers } from '../store/members.js';
import { transfersInState } from '../store/transfers.js';
import { createOnce } from './idempotency.js';
import { nothingLeft, startWhatCanMove } from './inService.js';
import { conflict, notFound } from './refuse.js';
import type { Services } from './services.js';

/** Returns the new batches' ids. */
export const transferBack = (
  { db, clock }: Services,
  actor: Actor,
  batchId: number,
  { acknowledged }: { acknowledged: boolean },
  key: IdempotencyKey | null,
): Promise<number[]> =>
  db.transaction(async (tx) => {
    const firstId = await createOnce(tx, key, async () => {
      const batch = await findBatch(tx, batchId);
      if (!batch) throw notFound('no_such_batch');
      const completed = (await transfersInState(tx, batchId, 'completed')).filter(
        ({ route }) => route === 'on_job',
      );
      if (completed.length === 0) throw conflict('nothing_to_transfer_back');
      if (!acknowledged) throw conflict('transfer_back_unacknowledged');
      await lockMembers(tx, distinct([batch.giverId, ...completed.map(({ receiverId }) => receiverId)]));
      return startReturns(tx, actor, batch, completed, clock.now());
    });
    return batchesCreatedWith(tx, firstId);
  });

/** Returns the first new batch, which also lists what is skipped of receivers who have nothing to return. */
async function startReturns(tx: Transaction, actor: Actor, batch: Batch, completed: Transfer[], now: Date) {
  const kind = holdingKindOf(batch);
  const formerOwner = await getMember(tx, batch.giverId);
  let firstId: number | null = null;
  let unreturned: Skipped[] = [];
  for (const [receiverId, transfers] of groupBy(completed, (transfer) => transfer.receiverId ?? 0)) {
    const handover = {
      kind,
      giver: await getMember(tx, receiverId),
      receiver: formerOwner,
      selection: { by: 'ids' as const, ids: transfers.map(({ subject }) => subject) },
      ...{ message: null, note: null, startAt: null, consent: false, overrideCaps: false },
    };
    const { batchId, skipped } = await startWhatCanMove(tx, actor, handover, now);
    firstId ??= batchId;
    if (batchId === null) unreturned = unreturned.concat(skipped);
  }
  if (firstId === null) throw nothingLeft(kind, unreturned);
  await addSkipped(tx, firstId, unreturned);
  return firstId;
}
