/** What becomes of sent attempts that WeCom has neither confirmed nor failed. Customers and groups share it. */
import { after, msBetween } from '../../domain/clock.js';
import type { Member } from '../../domain/member.js';
import { durationMs, type Policy } from '../../domain/policy.js';
import { distinct, groupBy } from '../../domain/sets.js';
import type { PlainProblem } from '../../domain/transfer.js';
import { DEPARTURE_LAG_MS } from '../../domain/wecomRules.js';
import { markForResend, type Attempt } from '../../store/attempts.js';
import type { Transaction } from '../../store/database.js';
import { wake } from '../../store/outbox.js';
import { getTransfers } from '../../store/transfers.js';
import { recordAnswer } from '../sending/answers.js';
import { moveTransfers } from '../transfers/move.js';

/** One look at WeCom for one giver and receiver, both of whom are locked. */
export interface Look {
  tx: Transaction;
  giverId: number;
  receiver: Member;
  policy: Policy;
  leaseMs: number;
  readAt: Date;
  now: Date;
}

export const transferIdsOf = (attempts: Attempt[]): number[] => attempts.map(({ transferId }) => transferId);

/** `waiting` are those that WeCom shows as under way; of the `traceless` it shows nothing. */
export async function settleSilence(look: Look, waiting: Attempt[], traceless: Attempt[]): Promise<void> {
  const { tx, receiver, policy, readAt, now } = look;
  const isSent = ({ live, state }: Attempt) => live && state === 'initiated';
  const problemOf = (attempt: Attempt): PlainProblem | null => {
    if (hasStoppedServing(receiver, now)) return 'receiver_left_after_sending';
    if (!attempt.deadline || attempt.deadline > readAt) return null;
    return shownWaiting.has(attempt) ? 'still_waiting' : 'no_record';
  };
  const shownWaiting = new Set(waiting);
  // The reservation stays and the poll goes on, since WeCom may still carry it out.
  for (const [code, alike] of groupBy([...waiting, ...traceless].filter(isSent), problemOf)) {
    if (code) await moveTransfers(tx, transferIdsOf(alike), { to: 'manual', problem: { code } }, now);
  }

  const pollMs = durationMs(policy.timing.poll);
  const unanswered = traceless.filter(
    (attempt) =>
      isSent(attempt) &&
      !problemOf(attempt) &&
      !attempt.accepted &&
      !attempt.resend &&
      msBetween(attempt.calledAt, readAt) >= (attempt.lateAnswer ? Math.max(pollMs, look.leaseMs) : pollMs),
  );
  for (const alike of groupBy(unanswered, ({ lateAnswer }) => lateAnswer?.errcode).values()) {
    const { lateAnswer } = alike[0];
    const transfers = await getTransfers(tx, transferIdsOf(alike));
    if (lateAnswer) await recordAnswer({ ...look, receiverId: receiver.id, transfers }, lateAnswer);
    else await markForResend(tx, transferIdsOf(alike));
    await wake(tx, 'batch', distinct(transfers.map(({ batchId }) => batchId)));
  }
}

/** One who is merely missing may have left just after taking over, which the unassigned list will show. */
const hasStoppedServing = ({ status, statusSince }: Member, now: Date): boolean =>
  status === 'missing' ? after(statusSince, DEPARTURE_LAG_MS) <= now : status !== 'active';

/** Those of `seen`, from before a read, that no call or answer has changed since. */
export function unchangedSince(seen: Attempt[], current: Attempt[]): Attempt[] {
  const calledAt = new Map(seen.map((attempt) => [attempt.id, attempt.calledAt.getTime()]));
  return current.filter((attempt) => calledAt.get(attempt.id) === attempt.calledAt.getTime());
}
