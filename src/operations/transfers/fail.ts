/** What becomes of transfers that WeCom has certainly not carried out. */
import { after, DAY, msBetween } from '../../domain/clock.js';
import type { SuspensionCause } from '../../domain/member.js';
import { durationMs, type Policy } from '../../domain/policy.js';
import { groupBy, idsOf } from '../../domain/sets.js';
import type { OwnWait, PlainProblem, Transfer } from '../../domain/transfer.js';
import { DEPARTURE_LAG_MS } from '../../domain/wecomRules.js';
import { markNotSent } from '../../store/attempts.js';
import type { Transaction } from '../../store/database.js';
import { cueInbox } from '../../store/inbox.js';
import { getMember, suspendMember } from '../../store/members.js';
import { markTransfersCued } from '../../store/transfers.js';
import type { Action, ItemOutcome } from '../../wecom/api.js';
import { nextLook } from '../backoff.js';
import { recordFault } from '../pause.js';
import { cancelTransfers, lookAgainAt, moveTransfers } from './move.js';

/** Transfers of one giver to one receiver, both of whom are locked. */
export interface Failure {
  tx: Transaction;
  giverId: number;
  receiverId: number;
  transfers: Transfer[];
  policy: Policy;
  now: Date;
}

export type Rejection = Omit<ItemOutcome, 'id' | 'action'> & { action: Exclude<Action, 'unknown'> };

const SUSPENSION_MS = DAY;

export async function applyRejection(failure: Failure, rejection: Rejection): Promise<void> {
  const { action, errcode } = rejection;
  const because = (code: PlainProblem) => ({ code, errcode: errcode ?? undefined });
  switch (action) {
    case 'config':
      await recordFault(failure.tx, { endpoint: 'transfer', errcode }, failure.now);
      await markNotSent(failure.tx, idsOf(failure.transfers));
      await moveTransfers(failure.tx, idsOf(failure.transfers), { to: 'pending' }, failure.now);
      return;
    case 'retry':
      return defer(failure, because('not_accepted'), { atLeastMs: rejection.retryAfterMs });
    case 'in_progress':
      return defer(failure, because('other_transfer'), { waitingFor: 'other_transfer' });
    case 'not_resigned':
      return defer(failure, because('giver_not_resigned'), { patienceMs: DEPARTURE_LAG_MS });
    // The next send checks the receiver again, and a giver who has left is found by then.
    case 'check_parties':
    case 'resigned':
      await cueInbox(failure.tx, [{ type: 'member.changed', member: await giverOf(failure) }], failure.now);
      return defer(failure, because('giver_unavailable'), { patienceMs: DEPARTURE_LAG_MS });
    case 'receiver_full':
      return suspendReceiver(failure, 'full', because(action));
    case 'receiver_unverified':
      return suspendReceiver(failure, 'unverified', because(action));
    case 'receiver_not_activated':
      return suspendReceiver(failure, 'not_activated', because(action));
    case 'redecide':
      return tryAnotherReceiver(failure, because('receiver_rejected'), failure.policy.maxAttempts);
    case 'redecide_once':
      return tryAnotherReceiver(
        failure,
        because('receiver_rejected'),
        Math.min(2, failure.policy.maxAttempts),
      );
    case 'on_job_limit':
      return handToAPerson(failure, because(action));
    case 'human':
      return handToAPerson(failure, because('wecom_error'));
    // The same codes can mean a member out of sight, so the transfer ends only once a read agrees.
    case 'gone':
      await defer(failure, because('reported_gone'), { patienceMs: DEPARTURE_LAG_MS });
      await markTransfersCued(failure.tx, idsOf(failure.transfers));
      return lookAgainAt(failure.tx, failure.transfers, failure.now);
  }
}

interface Cause {
  code: PlainProblem;
  errcode?: number;
}

const giverOf = async ({ tx, giverId }: Pick<Failure, 'tx' | 'giverId'>) =>
  (await getMember(tx, giverId)).userid;

export async function handToAPerson({ tx, transfers, now }: Failure, problem: Cause): Promise<void> {
  await moveTransfers(tx, idsOf(transfers), { to: 'manual', problem, reservation: 'failed' }, now);
}

/** The fault is the receiver's, so it costs the customers no attempt. */
export async function suspendReceiver(
  failure: Failure,
  cause: SuspensionCause,
  problem: Cause,
): Promise<void> {
  await suspendMember(failure.tx, failure.receiverId, cause, after(failure.now, SUSPENSION_MS));
  await tryAnotherReceiver(failure, problem, null);
}

async function tryAnotherReceiver(
  failure: Failure,
  problem: Cause,
  maxAttempts: number | null,
): Promise<void> {
  const { tx, transfers, now } = failure;
  const nextStep = ({ state, namedReceiverId, attemptsSpent }: Transfer) => {
    if (state === 'manual' || namedReceiverId !== null) return 'manual';
    return maxAttempts !== null && attemptsSpent + 1 >= maxAttempts ? 'used_up' : 'retrying';
  };
  for (const [step, alike] of groupBy(transfers, nextStep)) {
    await moveTransfers(
      tx,
      idsOf(alike),
      {
        to: step === 'retrying' ? 'retrying' : 'manual',
        problem: step === 'used_up' ? { ...problem, code: 'attempts_used_up' } : problem,
        reservation: 'failed',
        blame: true,
        spendAttempt: maxAttempts !== null,
      },
      now,
    );
  }
}

/** The same receiver is tried again later, at no cost in attempts, but not for ever. */
async function defer(
  failure: Failure,
  problem: Cause,
  options: { waitingFor?: OwnWait; atLeastMs?: number; patienceMs?: number },
): Promise<void> {
  const { tx, transfers, policy, now } = failure;
  const { waitingFor = 'slot', atLeastMs = 0 } = options;
  const patienceMs = Math.min(options.patienceMs ?? Infinity, durationMs(policy.timing.confirmation));
  await markNotSent(tx, idsOf(transfers));
  for (const alike of groupBy(transfers, ({ deferredSince }) => deferredSince?.getTime()).values()) {
    const since = alike[0].deferredSince ?? now;
    if (msBetween(since, now) >= patienceMs) {
      await handToAPerson({ ...failure, transfers: alike }, problem);
    } else {
      const until = after(nextLook(since, now, durationMs(policy.timing.poll)), atLeastMs);
      await moveTransfers(tx, idsOf(alike), { to: 'pending', problem, deferral: { waitingFor, until } }, now);
    }
  }
}

/** Who owns them now is for a fresh read to say. */
export async function cancelAsGone(
  failure: Omit<Failure, 'receiverId' | 'policy'>,
  problem: Cause,
): Promise<void> {
  const { tx, transfers, now } = failure;
  const cancelled = await cancelTransfers(tx, idsOf(transfers), problem, now);
  await lookAgainAt(tx, cancelled, now, {
    notFollowedBy: await giverOf(failure),
    byTransfer: problem.code === 'moved_elsewhere',
  });
}
