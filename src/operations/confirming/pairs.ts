/** One read of WeCom's results for a giver, a receiver and a route, and what follows from it. */
import { msBetween } from '../../domain/clock.js';
import { durationMs, type Policy } from '../../domain/policy.js';
import { groupBy } from '../../domain/sets.js';
import { markWaiting, sentAttemptsOfPair, type Attempt } from '../../store/attempts.js';
import { getMember, lockMembers } from '../../store/members.js';
import { findPair, markPairRead } from '../../store/pairs.js';
import { getTransfers } from '../../store/transfers.js';
import type { TransferResult } from '../../wecom/api.js';
import { leaseMs } from '../sending/shards.js';
import type { Services } from '../services.js';
import { completeAttempts } from '../transfers/complete.js';
import { handToAPerson, suspendReceiver } from '../transfers/fail.js';
import { takenOverByFollowers } from './followers.js';
import { findingOf, readResults, summarize, type Finding } from './results.js';
import { settleSilence, transferIdsOf, unchangedSince, type Look } from './silence.js';

/** Transfers of which WeCom's last word is not known. */
export interface Unsettled {
  waiting: number[];
  /** WeCom would not show their pair. */
  unreadable: number[];
}

const NONE: Unsettled = { waiting: [], unreadable: [] };

/** Reads WeCom now and acts on it. */
export async function readPair(services: Services, pairId: number, policy: Policy): Promise<Unsettled> {
  const { db, clock, log } = services;
  const pair = await findPair(db, pairId);
  if (!pair) return NONE;
  const [giver, receiver] = await Promise.all([getMember(db, pair.giverId), getMember(db, pair.receiverId)]);
  const readAt = clock.now();
  const seen = await sentAttemptsOfPair(db, pairId);
  if (seen.length === 0) return NONE;
  const results = await readResults(services, {
    route: pair.route,
    giver: giver.userid,
    receiver: receiver.userid,
  });
  const rowsOf = ({ subject }: Attempt): TransferResult[] => results?.get(subject) ?? [];

  const traceless = seen.filter((attempt) => findingOf(attempt, rowsOf(attempt)) === 'nothing');
  const worthAsking = traceless.filter(
    ({ live, accepted, lateAnswer, cuedAt, calledAt }) =>
      live &&
      (cuedAt !== null ||
        ((accepted || lateAnswer !== null) && msBetween(calledAt, readAt) >= durationMs(policy.timing.poll))),
  );
  const takenOver = await takenOverByFollowers(services, { ...pair, giver, receiver }, worthAsking);
  // An attempt is judged as it stood before the read: an event that came since speaks of later rows.
  const findings = new Map<number, Finding>(
    seen.map((attempt) => [
      attempt.id,
      takenOver.has(attempt.id) ? 'done' : findingOf(attempt, rowsOf(attempt)),
    ]),
  );

  return db.transaction(async (tx) => {
    await lockMembers(tx, [giver.id, receiver.id]);
    const attempts = unchangedSince(seen, await sentAttemptsOfPair(tx, pairId));
    const found = groupBy(attempts, ({ id }) => findings.get(id));
    const look = {
      ...{ tx, policy, readAt, giverId: giver.id, leaseMs: leaseMs(services), now: clock.now() },
      receiver: await getMember(tx, receiver.id),
    };
    await markPairRead(tx, pairId, readAt);
    await applyFindings(look, found, rowsOf);
    for (const result of ['done', 'refused', 'receiver_full'] as const) {
      const ended = (found.get(result) ?? []).filter(({ live }) => live || result === 'done');
      for (const [batchId, alike] of groupBy(ended, (attempt) => attempt.batchId)) {
        log.info({ pairId, batchId, transferIds: transferIdsOf(alike), result }, 'WeCom has a result');
      }
    }
    return {
      waiting: transferIdsOf(found.get('waiting') ?? []),
      unreadable: results ? [] : transferIdsOf(attempts),
    };
  });
}

async function applyFindings(
  look: Look,
  found: Map<Finding | undefined, Attempt[]>,
  rowsOf: (attempt: Attempt) => TransferResult[],
): Promise<void> {
  const { tx, receiver, now } = look;
  const live = (finding: Finding) => (found.get(finding) ?? []).filter((attempt) => attempt.live);
  const failureOf = async (finding: Finding) => ({
    ...look,
    receiverId: receiver.id,
    transfers: await getTransfers(tx, transferIdsOf(live(finding))),
  });

  await completeAttempts(tx, found.get('done') ?? [], receiver.id, now);
  if (live('refused').length > 0)
    await handToAPerson(await failureOf('refused'), { code: 'customer_refused' });
  if (live('receiver_full').length > 0) {
    await suspendReceiver(await failureOf('receiver_full'), 'full', { code: 'receiver_full' });
  }
  const waiting = live('waiting').map((attempt) => ({
    id: attempt.id,
    old: summarize(rowsOf(attempt)),
    expectedAt: rowsOf(attempt).find(({ status }) => status === 'waiting')?.takeoverAt ?? null,
  }));
  if (waiting.length > 0) await markWaiting(tx, waiting, now);
  await settleSilence(look, live('waiting'), live('nothing'));
}
