import type { Actor } from '../../domain/actor.js';
import { Refusal, type RefusalKind } from '../../domain/refusal.js';
import { REVIEW_REFUSALS } from '../../messages/reviews.js';
import { audit } from '../../store/audit.js';
import type { Review } from '../../store/corp/reviewQueue.js';
import type { Transaction } from '../../store/database.js';
import { closeReviews } from '../../store/reviews.js';

/** What a person decides about review items. Without `to`, the policy chooses for a member's customers. */
export type Verdict =
  | { action: 'accept' | 'retry' | 'pool' }
  | { action: 'assign'; to: string | null; overrideCaps: boolean }
  | { action: 'dismiss'; note: string };

export interface RefusedReview {
  id: number;
  refusal: Refusal;
}

type Code = keyof typeof REVIEW_REFUSALS;

const KINDS: Partial<Record<Code, RefusalKind>> = {
  no_such_review: 'not_found',
  no_such_reconciliation: 'not_found',
  receiver_required: 'invalid',
  wecom_unread: 'unavailable',
};

export const reviewRefusal = (code: Code) =>
  new Refusal(KINDS[code] ?? 'conflict', code, REVIEW_REFUSALS[code]);

export const refuseAll = (reviews: { id: number }[], code: Code): RefusedReview[] => {
  const refusal = reviewRefusal(code);
  return reviews.map(({ id }) => ({ id, refusal }));
};

/** Closes items that are not a transfer's, and records who did it. */
export async function closeByHand(
  tx: Transaction,
  actor: Actor,
  reviews: Review[],
  verdict: Verdict,
  now: Date,
) {
  const note = verdict.action === 'dismiss' ? verdict.note : undefined;
  await closeReviews(
    tx,
    reviews.map(({ key }) => key),
    { by: actor, action: verdict.action, note },
    now,
  );
  const { action, ...detail } = verdict;
  await audit(
    tx,
    actor,
    { action: `review.${action}`, subjects: reviews.map(({ id }) => `review:${id}`), detail },
    now,
  );
}
