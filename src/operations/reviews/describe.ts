/** What an item says to a person, and what they can do about it. No I/O. */
import type { ReviewAction } from '../../domain/review.js';
import type { Text } from '../../domain/text.js';
import type { HoldingKind, Problem } from '../../domain/transfer.js';
import { memberUnavailable, neededAPerson, overdueInPool, ownersDiffer } from '../../messages/reviews.js';
import { problemText } from '../../messages/transfer.js';
import type { DifferenceReview, MemberReview, Review, TransferReview } from '../../store/corp/reviewQueue.js';

export interface Description {
  sentence: Text;
  remedy: Text | null;
  /** Null where the remedy lies in WeCom. */
  suggested: ReviewAction | null;
  actions: ReviewAction[];
}

export const isOfTransfer = (review: Review): review is TransferReview =>
  review.kind === 'manual_transfer' || review.kind === 'pool_overdue';

export const isOfMember = (review: Review): review is MemberReview => review.kind === 'member_unavailable';

export const isOfDifference = (review: Review): review is DifferenceReview =>
  !isOfTransfer(review) && !isOfMember(review);

export const ownersOn = ({ evidence, owners }: DifferenceReview, side: 'ours' | 'wecom') =>
  owners.filter(({ id }) => evidence[side].includes(id));

const holdingKind = ({ group }: Review): HoldingKind => (group === null ? 'customer' : 'group');

/** For any other problem it is `retry`. */
const SUGGESTIONS: Partial<Record<Problem['code'], ReviewAction>> = {
  attempts_used_up: 'assign',
  receiver_blocked: 'assign',
  receiver_full: 'assign',
  receiver_unverified: 'assign',
  receiver_not_activated: 'assign',
  receiver_unavailable: 'assign',
  receiver_rejected: 'assign',
  receiver_left_after_sending: 'assign',
  other_transfer: 'accept',
  on_job_limit: 'dismiss',
};

function describeTransfer(review: TransferReview): Description {
  if (review.kind === 'pool_overdue') {
    const sentence = overdueInPool(holdingKind(review));
    return { sentence, remedy: null, suggested: 'assign', actions: ['retry', 'assign', 'dismiss'] };
  }
  const { problem, route } = review.transfer;
  // A customer who refuses stays with a giver who is still here, but a leaver's customer needs somebody.
  const afterRefusal = route === 'on_job' ? 'dismiss' : 'assign';
  const suggested =
    problem?.code === 'customer_refused' ? afterRefusal : problem && SUGGESTIONS[problem.code];
  return {
    sentence: problem ? problemText(problem, holdingKind(review)) : neededAPerson,
    remedy: null,
    suggested: suggested ?? 'retry',
    actions: ['accept', 'retry', 'assign', 'pool', 'dismiss'],
  };
}

/** WeCom takes an in-service transfer only from a member whom the app can see. */
function describeMember({ memberName, evidence }: MemberReview): Description {
  const isInSight = evidence.cause !== 'missing' && evidence.cause !== 'departed';
  return {
    ...memberUnavailable(memberName, evidence),
    suggested: isInSight && evidence.cause !== 'quit' ? 'assign' : null,
    actions: isInSight ? ['assign', 'dismiss'] : ['dismiss'],
  };
}

function describeDifference(review: DifferenceReview): Description {
  const names = (side: 'ours' | 'wecom') => ownersOn(review, side).map(({ name }) => name);
  const sentence = ownersDiffer(holdingKind(review), names('ours'), names('wecom'));
  return { sentence, remedy: null, suggested: 'accept', actions: ['accept', 'dismiss'] };
}

function describeOpen(review: Review): Description {
  if (isOfTransfer(review)) return describeTransfer(review);
  return isOfMember(review) ? describeMember(review) : describeDifference(review);
}

export const describeReview = (review: Review): Description =>
  review.closedAt ? { ...describeOpen(review), suggested: null, actions: [] } : describeOpen(review);
