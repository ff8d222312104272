import { idsOf } from '../../domain/sets.js';
import { crossedAttempts, markCompleted } from '../../store/attempts.js';
import type { Transaction } from '../../store/database.js';
import { inheritedAnew } from '../../store/departures.js';
import { publish } from '../../store/feed.js';
import { cueInbox } from '../../store/inbox.js';
import { inheritRelations, recordOwnerChanges, removeRelations, setGroupOwner } from '../../store/owners.js';
import { getTransfers, namelessCustomers } from '../../store/transfers.js';
import { isFinal } from '../../domain/states.js';
import { moveTransfers, subjectOf } from './move.js';

/**
 * The only path to `completed`, for attempts that WeCom has confirmed: the owner changes and the target clears
 * in one transaction. The caller holds the locks of the givers and the receiver.
 */
export async function completeAttempts(
  tx: Transaction,
  attempts: { id: number; transferId: number }[],
  receiverId: number,
  now: Date,
): Promise<void> {
  if (attempts.length === 0) return;
  const transfers = (
    await getTransfers(
      tx,
      attempts.map(({ transferId }) => transferId),
    )
  ).filter(({ state }) => !isFinal(state));
  const changes = transfers.map((transfer) => ({
    ...subjectOf(transfer),
    fromId: transfer.giverId,
    toId: receiverId,
    batchId: transfer.batchId,
    transferId: transfer.id,
  }));
  // Before the move, so that the feed tells of the owners before it tells that their batch has finished.
  publish(
    tx,
    changes.map((change) => ({
      type: change.group ? 'group.owner_changed' : 'customer.owner_changed',
      ...change,
    })),
    now,
  );

  const open = new Set(idsOf(transfers));
  await markCompleted(tx, idsOf(attempts.filter(({ transferId }) => open.has(transferId))), now);
  await moveTransfers(tx, [...open], { to: 'completed', receiverId, reservation: 'released' }, now);
  await recordOwnerChanges(tx, changes, 'transfer', now);

  const groups = changes.flatMap(({ group }) => group ?? []);
  if (groups.length > 0) await setGroupOwner(tx, groups, receiverId, now);
  const given = changes.flatMap(({ customer, fromId, transferId }) =>
    customer ? { customer, memberId: fromId, transferId } : [],
  );
  if (given.length === 0) return;
  // WeCom keeps a relation for each spell of a member, where we have one for both.
  const stillHeld = new Set(await inheritedAnew(tx, [...open]));
  await removeRelations(
    tx,
    given.filter(({ transferId }) => !stillHeld.has(transferId)),
  );
  const crossed = await crossedAttempts(tx, idsOf(attempts));
  const passedOn = new Set(crossed.flatMap(({ transferId, wasPassedOn }) => (wasPassedOn ? transferId : [])));
  await inheritRelations(
    tx,
    given.flatMap(({ customer, transferId }) =>
      passedOn.has(transferId) ? [] : { customer, memberId: receiverId },
    ),
    now,
  );

  // A leaver's customer who was never copied can be read now that somebody serves them.
  // Where transfers crossed, only a read tells who is left.
  const nameless = await namelessCustomers(
    tx,
    given.map(({ customer }) => customer),
  );
  await cueInbox(
    tx,
    [...nameless, ...crossed.map(({ customer }) => customer)].map((customer) => ({
      type: 'customer.check',
      customer,
    })),
    now,
  );
}
