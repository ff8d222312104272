import { SYSTEM } from '../../domain/actor.js';
import { distinct, idsOf } from '../../domain/sets.js';
import { isFinal, statesLeadingTo } from '../../domain/states.js';
import type { Transfer } from '../../domain/transfer.js';
import { endOpenAttempts } from '../../store/attempts.js';
import { finishBatchesIfNoneOpen } from '../../store/batches.js';
import type { Transaction } from '../../store/database.js';
import { publish } from '../../store/feed.js';
import { cueInbox } from '../../store/inbox.js';
import { oweNotice } from '../../store/notices.js';
import { wake } from '../../store/outbox.js';
import { closeReviews, fileReviews, type NewReview } from '../../store/reviews.js';
import { setStateIfIn, type MovedTransfer, type StateChange } from '../../store/transfers.js';

/** Telling a child costs far more than recording an owner, so the rest of a burst is recorded first. */
const BURST = { size: 20, headStartMs: 2500 };

export interface Move extends StateChange {
  /** How the reservation ends. It stays if this is left out. */
  reservation?: 'failed' | 'released';
}

/**
 * The one way by which transfers change state, with all that follows from it. Those that the state table does
 * not let through stay as they are; an open one may also stay in its state with a new problem or target.
 * The caller holds the lock of their giver.
 */
export async function moveTransfers(
  tx: Transaction,
  ids: number[],
  move: Move,
  now: Date,
): Promise<Transfer[]> {
  if (ids.length === 0) return [];
  const { to, reservation } = move;
  const from = isFinal(to) ? statesLeadingTo(to) : [to, ...statesLeadingTo(to)];
  const moved = await setStateIfIn(tx, ids, from, reservation ? { receiverId: null, ...move } : move, now);
  if (moved.length === 0) return [];

  if (reservation) await endOpenAttempts(tx, idsOf(moved), reservation, now);
  const children = idsOf(moved.filter(({ child }) => child === 'started'));
  await wake(tx, 'transfer', children, children.length >= BURST.size ? BURST.headStartMs : 0);
  await closeStaleReviews(tx, moved, now);
  if (to === 'manual') await askForAPerson(tx, moved, now);
  // Events about either side were held back for the transfer's sake, and it has not accounted for them.
  if (reservation && to !== 'completed')
    await lookAgainAt(
      tx,
      moved.filter(({ cued }) => cued),
      now,
    );

  const batchIds = distinct(moved.map(({ batchId }) => batchId));
  if (isFinal(to)) await finishBatches(tx, batchIds, now);
  else if (reservation ?? to === 'manual') await wake(tx, 'batch', batchIds);
  return moved;
}

/** Only for transfers that WeCom is not carrying out. */
export const cancelTransfers = (
  tx: Transaction,
  ids: number[],
  problem: NonNullable<Move['problem']>,
  now: Date,
) => moveTransfers(tx, ids, { to: 'cancelled', problem, reservation: 'released' }, now);

/** A transfer has one review item at a time, whether it is `manual` or overdue in the pool. */
export const reviewKey = ({ id }: { id: number }): string => `transfer:${id}`;

export const subjectOf = ({ kind, subject }: Pick<Transfer, 'kind' | 'subject'>) =>
  kind === 'customer' ? { customer: subject } : { group: subject };

const reviewOf = (kind: NewReview['kind'], transfer: Transfer): NewReview => ({
  kind,
  key: reviewKey(transfer),
  transferId: transfer.id,
  memberId: transfer.giverId,
  ...subjectOf(transfer),
});

async function closeStaleReviews(tx: Transaction, moved: MovedTransfer[], now: Date): Promise<void> {
  const stale = moved.filter(
    (each) => each.wasPooled || (each.previousState === 'manual' && each.state !== 'manual'),
  );
  if (stale.length > 0) await closeReviews(tx, stale.map(reviewKey), { by: SYSTEM, action: 'obsolete' }, now);
}

async function askForAPerson(tx: Transaction, moved: MovedTransfer[], now: Date): Promise<void> {
  const newlyManual = moved.filter(({ previousState }) => previousState !== 'manual');
  await raiseForReview(tx, 'manual_transfer', newlyManual, now);
}

export async function raiseForReview(
  tx: Transaction,
  kind: NewReview['kind'],
  transfers: Transfer[],
  now: Date,
) {
  await fileReviews(
    tx,
    transfers.map((transfer) => reviewOf(kind, transfer)),
    now,
  );
  const entries = transfers.map((transfer) => ({
    type: 'transfer.needs_attention' as const,
    ...subjectOf(transfer),
    fromId: transfer.giverId,
    toId: transfer.receiverId,
    batchId: transfer.batchId,
    transferId: transfer.id,
    detail: { cause: transfer.problem?.code ?? kind },
  }));
  publish(tx, entries, now);
  for (const batchId of distinct(transfers.map((transfer) => transfer.batchId))) {
    await oweNotice(tx, { kind: 'attention', batchId }, now);
  }
}

/** Has the inbox read who owns them in WeCom. */
export async function lookAgainAt(
  tx: Transaction,
  transfers: Transfer[],
  now: Date,
  known: { notFollowedBy?: string; byTransfer?: boolean } = {},
) {
  const cues = transfers.map(({ kind, subject }) =>
    kind === 'customer'
      ? { type: 'customer.check' as const, customer: subject, ...known }
      : { type: 'group.changed' as const, group: subject, dismissed: false },
  );
  await cueInbox(tx, cues, now);
}

async function finishBatches(tx: Transaction, batchIds: number[], now: Date): Promise<void> {
  const finished = await finishBatchesIfNoneOpen(tx, batchIds, now);
  publish(
    tx,
    finished.map(({ id, giverId }) => ({ type: 'batch.finished', batchId: id, fromId: giverId })),
    now,
  );
  await wake(tx, 'batch', idsOf(finished));
}
