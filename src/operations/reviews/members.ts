import type { Actor } from '../../domain/actor.js';
import type { HandoverRequest } from '../../domain/handover.js';
import { Refusal } from '../../domain/refusal.js';
import type { HoldingKind } from '../../domain/transfer.js';
import { listReviews, type MemberReview } from '../../store/corp/reviewQueue.js';
import type { Transaction } from '../../store/database.js';
import { readMembers } from '../corp/directory.js';
import { reviewUnavailableMembers } from '../corp/unavailable.js';
import { startHandover } from '../inService.js';
import type { Services } from '../services.js';
import { isOfMember } from './describe.js';
import { closeByHand, reviewRefusal, type RefusedReview, type Verdict } from './verdicts.js';

type Assignment = Extract<Verdict, { action: 'assign' }>;

const refusalOf = (error: unknown): Refusal => {
  if (error instanceof Refusal) return error;
  throw error;
};

/** Customers and groups are a batch each. That none of one kind can move does not keep the other back. */
async function handOverAll(tx: Transaction, actor: Actor, id: number, verdict: Assignment, now: Date) {
  const [review] = (await listReviews(tx, null, { ids: [id], status: 'open', limit: 1 })).filter(isOfMember);
  if (!review) throw reviewRefusal('member_available');
  const { member: from, evidence } = review;
  const { to, overrideCaps } = verdict;
  const terms = { from, to, overrideCaps, message: null, note: null, startAt: null, consent: false };

  const held: Record<HoldingKind, number> = { customer: evidence.customers, group: evidence.groups };
  const outcomes: (number | Refusal)[] = [];
  for (const kind of (['customer', 'group'] as const).filter((each) => held[each] > 0)) {
    const request: HandoverRequest = { ...terms, kind, selection: { by: 'all' } };
    outcomes.push(await startHandover(tx, actor, request, { now: () => now }).catch(refusalOf));
  }
  const batchIds = outcomes.filter((outcome) => typeof outcome === 'number');
  if (batchIds.length === 0) throw refusalOf(outcomes[0]);
  await closeByHand(tx, actor, [review], verdict, now);
  return batchIds;
}

/** Starts an in-service hand-over of all that each member holds. What cannot move is filed again. */
export async function assignHoldings(
  services: Services,
  actor: Actor,
  reviews: MemberReview[],
  verdict: Assignment,
) {
  await readMembers(
    services,
    reviews.map(({ member }) => member),
  );
  await reviewUnavailableMembers(services);
  const batchIds: number[] = [];
  const refused: RefusedReview[] = [];
  for (const { id } of reviews) {
    const outcome = await services.db
      .transaction((tx) => handOverAll(tx, actor, id, verdict, services.clock.now()))
      .catch(refusalOf);
    if (outcome instanceof Refusal) refused.push({ id, refusal: outcome });
    else batchIds.push(...outcome);
  }
  await reviewUnavailableMembers(services);
  return { batchIds, refused };
}
