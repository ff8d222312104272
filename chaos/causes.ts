/** Which planted causes may keep a transfer open. A fault that passes by itself is none of them. */
import type { Problem } from '../src/domain/transfer.js';
import { RECEIVER_MISHAPS } from './ambushes.js';
import type { Campaign } from './campaign.js';
import type { Stored } from './records.js';

const NEW_OWNER_NOT_IN_GROUP = 99903;

/** Until their day comes, the leavers of the story can be chosen as receivers. */
const LEAVING = ['receiver left', 'departure'];

const atWeCom = ({ sim }: Campaign, { subject }: Stored) =>
  sim.transfers().filter(({ customer }) => customer === subject);

const weComSaid = ({ sim }: Campaign, { subject }: Stored, errcode?: number) =>
  sim.calls().some(({ itemErrcodes }) => errcode !== undefined && itemErrcodes[subject] === errcode);

/** WeCom will never finish it, or never tell how it ended, because a party to it or its result row is gone. */
export function isLeftHanging(campaign: Campaign, transfer: Stored): boolean {
  const { subject, giver, receivers } = transfer;
  const { unknowns, resultRetentionMs } = campaign.sim.settings();
  const { hangsWhenCustomerDeletedGiver, hangsWhenPartyLeaves, resultsExpire } = unknowns;
  const outcomes = atWeCom(campaign, transfer).map(({ outcome }) => outcome);
  const hangs =
    (hangsWhenCustomerDeletedGiver && campaign.planted(['customer deleted the giver'], subject)) ||
    (hangsWhenPartyLeaves && campaign.planted(['receiver left'], giver));
  const hasFailed = outcomes.includes('refused') || outcomes.includes('receiver_full');
  // The followers prove nothing where the receiver may have had the customer already.
  const isPastProof =
    campaign.corp.shared.includes(subject) &&
    atWeCom(campaign, transfer).some(
      (each) => each.giver === giver && each.settledAt && each.settledAt + resultRetentionMs < Date.now(),
    );
  return (
    (hangs && outcomes.includes('waiting')) ||
    (resultsExpire && (hasFailed || isPastProof)) ||
    campaign.planted(LEAVING, ...receivers)
  );
}

export function explainsManual(campaign: Campaign, transfer: Stored, problem: Problem): boolean {
  const { subject, receivers } = transfer;
  const struck = (...kinds: string[]) => campaign.planted(kinds, ...receivers);
  switch (problem.code) {
    case 'customer_refused':
      return campaign.planted(['customer refused'], subject);
    case 'receiver_full':
      return struck('receiver full');
    case 'receiver_left_after_sending':
    case 'receiver_not_activated':
      return struck('receiver disabled', 'receiver renamed', ...LEAVING);
    case 'receiver_blocked':
      return problem.obstacle.code === 'cap' || struck(...RECEIVER_MISHAPS, ...LEAVING);
    case 'still_waiting':
    case 'no_record':
      return isLeftHanging(campaign, transfer);
    case 'on_job_limit':
      return weComSaid(campaign, transfer, problem.errcode);
    case 'wecom_error':
      return problem.errcode === NEW_OWNER_NOT_IN_GROUP && weComSaid(campaign, transfer, problem.errcode);
    default:
      return false;
  }
}

/** Whether an open transfer is where it should stay: with a person, in the pool, or rightly waiting. */
export function isAtRest(campaign: Campaign, transfer: Stored): boolean {
  const { state, waitingFor, receiver, problem } = transfer;
  if (state === 'manual') return true;
  if (state !== 'pending') return false;
  if (waitingFor === 'claim') return true;
  if (waitingFor === 'daily_limit') return campaign.corp.caps[receiver!]?.daily !== undefined;
  const isBehindAnother = problem?.code === 'other_transfer';
  return isBehindAnother && atWeCom(campaign, transfer).some(({ outcome }) => outcome === 'waiting');
}
