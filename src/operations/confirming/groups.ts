/** Groups have no result call: the owner that WeCom shows is the only confirmation. */
import pMap from 'p-map';
import { after, earliest } from '../../domain/clock.js';
import type { Member } from '../../domain/member.js';
import { durationMs } from '../../domain/policy.js';
import { byId, distinct, groupBy, idsOf } from '../../domain/sets.js';
import type { Transfer } from '../../domain/transfer.js';
import { PARALLEL_READS, useridKey } from '../../domain/wecomRules.js';
import type { BatchInput } from '../../domain/workflows.js';
import { liveAttemptsOfBatch, liveAttemptsOfTransfers, type Attempt } from '../../store/attempts.js';
import { findBatch } from '../../store/batches.js';
import { getMember, getMembers, lockMembers } from '../../store/members.js';
import { currentPolicy } from '../../store/policies.js';
import { holdUntil } from '../../store/queues.js';
import { getTransfers } from '../../store/transfers.js';
import { isUnreadable } from '../../wecom/api.js';
import { nextLook } from '../backoff.js';
import { leaseMs } from '../sending/shards.js';
import type { Services } from '../services.js';
import { completeAttempts } from '../transfers/complete.js';
import { cancelAsGone, handToAPerson } from '../transfers/fail.js';
import { settleSilence, transferIdsOf, unchangedSince } from './silence.js';

type Owner = 'giver' | 'receiver' | 'somebody_else' | 'nobody' | 'unreadable';

async function readOwner(
  { wecom }: Services,
  groupId: string,
  giver: Member,
  receiver?: Member,
): Promise<Owner> {
  try {
    const group = await wecom.getGroup(groupId);
    if (!group) return 'nobody';
    const owner = useridKey(group.owner);
    // WeCom may leave a resigned owner out.
    if (owner === useridKey(giver.userid) || owner === '') return 'giver';
    return receiver && owner === useridKey(receiver.userid) ? 'receiver' : 'somebody_else';
  } catch (error) {
    if (isUnreadable(error)) return 'unreadable';
    throw error;
  }
}

/** Reads the owners and ends the transfers that this settles. Returns those whose group is still the giver's. */
export async function settleByOwner(
  services: Services,
  giver: Member,
  transfers: Transfer[],
): Promise<Transfer[]> {
  const { db, clock } = services;
  const receiverIds = distinct(transfers.map(({ receiverId }) => receiverId));
  const receivers = byId(await getMembers(db, receiverIds));
  const read = await pMap(
    transfers,
    async (transfer) => {
      const owner = await readOwner(
        services,
        transfer.subject,
        giver,
        receivers.get(transfer.receiverId ?? 0),
      );
      return { ...transfer, owner };
    },
    { concurrency: PARALLEL_READS },
  );
  const settled = read.filter(({ owner }) => owner !== 'giver');
  if (settled.length > 0) {
    await db.transaction(async (tx) => {
      await lockMembers(tx, [giver.id, ...receiverIds]);
      const [policy, now] = [await currentPolicy(tx), clock.now()];
      const current = byId(await getTransfers(tx, idsOf(settled)));
      const unchanged = settled.filter(({ id, version }) => current.get(id)?.version === version);
      const sent = await liveAttemptsOfTransfers(tx, idsOf(unchanged));
      const wasSent = new Set(transferIdsOf(sent));
      const kindOf = ({ id, owner, receiverId }: (typeof read)[number]) =>
        [owner, receiverId, wasSent.has(id)].join();
      for (const alike of groupBy(unchanged, kindOf).values()) {
        const { id, owner, receiverId } = alike[0];
        const failure = { tx, policy, now, giverId: giver.id, receiverId: receiverId ?? 0, transfers: alike };
        if (owner === 'receiver' && wasSent.has(id)) {
          const ids = new Set(idsOf(alike));
          await completeAttempts(
            tx,
            sent.filter(({ transferId }) => ids.has(transferId)),
            failure.receiverId,
            now,
          );
        } else if (owner !== 'unreadable') {
          await cancelAsGone(failure, { code: owner === 'nobody' ? 'gone' : 'moved_elsewhere' });
        } else if (!wasSent.has(id)) {
          await handToAPerson(failure, { code: 'giver_unavailable' });
        }
      }
    });
  }
  const isRepeat = ({ owner, state }: (typeof read)[number]) =>
    owner === 'unreadable' && state === 'initiated';
  return read.filter((each) => each.owner === 'giver' || isRepeat(each));
}

const isWatched = ({ resend, state }: Attempt) => !(resend && state === 'initiated');

/** Looks at the sent groups that are due for it: soon after the call, then less and less often. */
export async function confirmGroups(services: Services, { batchId }: BatchInput): Promise<void> {
  const { db, clock } = services;
  const readAt = clock.now();
  const batch = await findBatch(db, batchId);
  const due = (await liveAttemptsOfBatch(db, batchId)).filter(
    (attempt) => isWatched(attempt) && (!attempt.notBefore || attempt.notBefore <= readAt),
  );
  if (!batch || due.length === 0) return;
  await settleByOwner(
    services,
    await getMember(db, batch.giverId),
    await getTransfers(db, transferIdsOf(due)),
  );

  await db.transaction(async (tx) => {
    await lockMembers(tx, [batch.giverId, ...due.map(({ receiverId }) => receiverId)]);
    const [policy, now] = [await currentPolicy(tx), clock.now()];
    const pollMs = durationMs(policy.timing.poll);
    const unconfirmed = unchangedSince(due, await liveAttemptsOfBatch(tx, batchId));
    for (const [receiverId, attempts] of groupBy(unconfirmed, (attempt) => attempt.receiverId)) {
      const receiver = await getMember(tx, receiverId);
      const look = { tx, policy, readAt, now, receiver, giverId: batch.giverId, leaseMs: leaseMs(services) };
      await settleSilence(look, [], attempts);
    }
    // The time of the next look would hold up one that is now to be sent again.
    const watched = unchangedSince(due, await liveAttemptsOfBatch(tx, batchId)).filter(isWatched);
    for (const shard of groupBy(watched, ({ calledAt }) => calledAt.getTime()).values()) {
      const { calledAt, deadline } = shard[0];
      const next = earliest([nextLook(calledAt, now, pollMs), deadline && deadline > now ? deadline : null]);
      await holdUntil(tx, transferIdsOf(shard), next ?? after(now, pollMs), null);
    }
  });
}
