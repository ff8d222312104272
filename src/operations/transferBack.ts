/** Not an undo: a new in-service transfer from each receiver, which the customer sees. */
import type { Actor } from '../domain/actor.js';
import { distinct, groupBy } from '../domain/sets.js';
import { holdingKindOf } from '../domain/transfer.js';
import { findBatch } from '../store/batches.js';
import type { IdempotencyKey } from '../store/idempotency.js';
import { getMember, lockMembers } from '../store/members.js';
import { transfersInState } from '../store/transfers.js';
import { createOnce } from './idempotency.js';
import { startHandover } from './inService.js';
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
    const batch = await findBatch(tx, batchId);
    if (!batch) throw notFound('no_such_batch');
    const completed = (await transfersInState(tx, batchId, 'completed')).filter(
      ({ route }) => route === 'on_job',
    );
    if (completed.length === 0) throw conflict('nothing_to_transfer_back');
    if (!acknowledged) throw conflict('transfer_back_unacknowledged');

    await lockMembers(tx, distinct([batch.giverId, ...completed.map(({ receiverId }) => receiverId)]));
    const formerOwner = await getMember(tx, batch.giverId);
    const batchIds: number[] = [];
    for (const [receiverId, transfers] of groupBy(completed, (transfer) => transfer.receiverId ?? 0)) {
      const request = {
        kind: holdingKindOf(batch),
        from: (await getMember(tx, receiverId)).userid,
        to: formerOwner.userid,
        selection: { by: 'ids' as const, ids: transfers.map(({ subject }) => subject) },
        ...{ message: null, note: null, startAt: null, consent: false, overrideCaps: false },
      };
      const ownKey = key && (batchIds.length === 0 ? key : { ...key, key: `${key.key}/${receiverId}` });
      batchIds.push(await createOnce(tx, ownKey, () => startHandover(tx, actor, request, clock.now())));
    }
    return batchIds;
  });
