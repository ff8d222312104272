/** What WeCom's answer to a transfer call does to each transfer of the shard. */
import { after } from '../../domain/clock.js';
import { durationMs } from '../../domain/policy.js';
import { groupBy, idsOf } from '../../domain/sets.js';
import type { Transfer } from '../../domain/transfer.js';
import {
  liveAttemptsOfTransfers,
  markAccepted,
  markForResend,
  rivalAttempts,
  saveLateAnswer,
} from '../../store/attempts.js';
import type { Transaction } from '../../store/database.js';
import { lockMembers } from '../../store/members.js';
import { oweNotice } from '../../store/notices.js';
import { endTurn, holdUntil } from '../../store/queues.js';
import type { ItemOutcome } from '../../wecom/api.js';
import { nextLook } from '../backoff.js';
import { recordFault } from '../pause.js';
import { applyRejection, handToAPerson, type Failure } from '../transfers/fail.js';
import type { Sending, Shard } from './shards.js';

export async function recordAnswers(
  tx: Transaction,
  sent: Sending & Shard,
  outcomes: ItemOutcome[],
  now: Date,
) {
  const { batch, queue, policy, turn } = sent;
  const { giverId, receiverId } = turn;
  await lockMembers(tx, [giverId, receiverId]);
  const tookAny = outcomes.some(({ action }) => action === 'accepted' || action === 'unknown');
  await endTurn(tx, turn, tookAny);
  if (tookAny) await oweNotice(tx, { kind: 'digest', batchId: batch.id, memberId: receiverId }, now);

  // A confirmation may have overtaken the reply, and a later call may have taken the attempt over.
  const stillOurs = new Map(
    (await liveAttemptsOfTransfers(tx, idsOf(sent.transfers)))
      .filter(({ calledAt, accepted }) => calledAt.getTime() === turn.startedAt.getTime() && !accepted)
      .map(({ subject, state }) => [subject, state]),
  );
  for (const alike of groupBy(outcomes, ({ action, errcode }) => `${action}/${String(errcode)}`).values()) {
    const answered = new Set(idsOf(alike));
    const transfers = sent.transfers.flatMap((transfer): Transfer | [] => {
      const state = answered.has(transfer.subject) && stillOurs.get(transfer.subject);
      return state ? { ...transfer, state } : [];
    });
    if (transfers.length === 0) continue;
    const failure = { tx, giverId, receiverId, transfers, policy, now };
    await (queue.resend
      ? recordRepeatAnswer(failure, alike[0], turn.startedAt)
      : recordAnswer(failure, alike[0]));
  }
}

export async function recordAnswer(answered: Failure, { action, ...outcome }: ItemOutcome): Promise<void> {
  const { tx, transfers, now } = answered;
  // Whether an unanswered call took effect is for the confirmation to find out.
  if (action === 'unknown') return;
  if (action === 'accepted') {
    await markAccepted(tx, idsOf(transfers), now);
    return;
  }
  for (const [state, alike] of groupBy(transfers, (transfer) => transfer.state)) {
    // What a person has been asked about stays with that person.
    if (state === 'manual') await handToAPerson({ ...answered, transfers: alike }, { code: 'not_accepted' });
    else await applyRejection({ ...answered, transfers: alike }, { action, ...outcome });
  }
}

/** The first call may have taken effect, so a repeat's rejection proves nothing yet. */
async function recordRepeatAnswer(
  { tx, transfers, policy, now }: Failure,
  outcome: ItemOutcome,
  calledAt: Date,
) {
  const ids = idsOf(transfers);
  switch (outcome.action) {
    case 'unknown':
      return;
    case 'accepted':
      await markAccepted(tx, ids, now);
      return;
    // What is under way is the first call, unless another giver of the same customer can be meant.
    case 'in_progress': {
      const rivals = (await rivalAttempts(tx, ids)).filter(({ endedAt }) => !endedAt || endedAt >= calledAt);
      const contested = new Set(rivals.map(({ transferId }) => transferId));
      await markAccepted(
        tx,
        ids.filter((id) => !contested.has(id)),
        now,
      );
      return;
    }
    case 'config':
      await recordFault(tx, { endpoint: 'transfer', errcode: outcome.errcode }, now);
      await markForResend(tx, ids);
      return;
    case 'retry': {
      const until = after(nextLook(calledAt, now, durationMs(policy.timing.poll)), outcome.retryAfterMs ?? 0);
      await markForResend(tx, ids);
      await holdUntil(tx, ids, until, null);
      return;
    }
    default:
      await saveLateAnswer(tx, ids, outcome);
  }
}
