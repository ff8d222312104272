/** Carries out a person's verdict on one review item or on many. Each is done or refused on its own. */
import type { Caller } from '../../domain/actor.js';
import type { Intervention } from '../../domain/handover.js';
import { chunks, groupBy, idsOf } from '../../domain/sets.js';
import {
  listReviews,
  reviewIds,
  type Review,
  type ReviewFilter,
  type TransferReview,
} from '../../store/corp/reviewQueue.js';
import { WeComError } from '../../wecom/api.js';
import { intervene } from '../interventions.js';
import { knownMember } from '../knownMember.js';
import type { Services } from '../services.js';
import { describeReview, isOfDifference, isOfMember, isOfTransfer } from './describe.js';
import { acceptDifferences } from './differences.js';
import { assignHoldings } from './members.js';
import { closeByHand, refuseAll, type RefusedReview, type Verdict } from './verdicts.js';

const ITEMS_AT_A_TIME = 500;

export interface ReviewOutcome {
  done: number[];
  refused: RefusedReview[];
  /** The hand-overs that were started. */
  batchIds: number[];
}

type Effect = Pick<ReviewOutcome, 'refused'> & Partial<Pick<ReviewOutcome, 'batchIds'>>;

function interventionOf(verdict: Verdict): Intervention | null {
  if (verdict.action !== 'assign') return verdict;
  return verdict.to === null ? null : { ...verdict, to: verdict.to };
}

async function actOnTransfers(
  services: Services,
  caller: Caller,
  reviews: TransferReview[],
  verdict: Verdict,
) {
  const intervention = interventionOf(verdict);
  if (!intervention) return refuseAll(reviews, 'receiver_required');
  const { refused } = await intervene(
    services,
    caller,
    idsOf(reviews.map(({ transfer }) => transfer)),
    intervention,
  );
  const refusals = new Map(refused.map(({ transferId, refusal }) => [transferId, refusal]));
  return reviews.flatMap(({ id, transfer }) => {
    const refusal = refusals.get(transfer.id);
    return refusal ? { id, refusal } : [];
  });
}

/** For items of one kind, to all of which the action applies. */
async function actOnKind(
  services: Services,
  caller: Caller,
  reviews: Review[],
  verdict: Verdict,
): Promise<Effect> {
  if (reviews.every(isOfTransfer))
    return { refused: await actOnTransfers(services, caller, reviews, verdict) };
  if (verdict.action === 'assign')
    return assignHoldings(services, caller, reviews.filter(isOfMember), verdict);
  const [difference, ...others] = reviews.filter(isOfDifference);
  if (verdict.action === 'accept' && difference) {
    return { refused: await acceptDifferences(services, caller, [difference, ...others]) };
  }
  await services.db.transaction((tx) => closeByHand(tx, caller, reviews, verdict, services.clock.now()));
  return { refused: [] };
}

async function actOnIds(
  services: Services,
  caller: Caller,
  ids: number[],
  verdict: Verdict,
): Promise<Effect[]> {
  const reviews = await listReviews(services.db, caller.scope, { ids, limit: ids.length });
  const known = new Set(idsOf(reviews));
  const applies = (review: Review) => describeReview(review).actions.includes(verdict.action);
  const refused = [
    ...refuseAll(
      ids.filter((id) => !known.has(id)).map((id) => ({ id })),
      'no_such_review',
    ),
    ...reviews
      .filter((review) => !applies(review))
      .flatMap((review) => refuseAll([review], review.closedAt ? 'review_closed' : 'action_not_applicable')),
  ];

  const effects: Effect[] = [{ refused }];
  for (const alike of groupBy(reviews.filter(applies), ({ kind }) => kind).values()) {
    const effect = await actOnKind(services, caller, alike, verdict).catch((error: unknown) => {
      if (error instanceof WeComError) return { refused: refuseAll(alike, 'wecom_unread') };
      throw error;
    });
    effects.push(effect);
  }
  return effects;
}

/** Ids alone name items whether they are open or not; a filter takes those that are open when it is given. */
export async function actOnReviews(
  services: Services,
  caller: Caller,
  selection: number[] | ReviewFilter,
  verdict: Verdict,
): Promise<ReviewOutcome> {
  const { db } = services;
  if (verdict.action === 'assign' && verdict.to !== null) await knownMember(db, verdict.to, 'to');
  const ids = Array.isArray(selection)
    ? [...new Set(selection)]
    : await reviewIds(db, caller.scope, { ...selection, status: 'open' });

  const effects: Effect[] = [];
  for (const some of chunks(ids, ITEMS_AT_A_TIME))
    effects.push(...(await actOnIds(services, caller, some, verdict)));
  const refused = effects.flatMap((effect) => effect.refused).sort((a, b) => a.id - b.id);
  const undone = new Set(idsOf(refused));
  return {
    done: ids.filter((id) => !undone.has(id)),
    refused,
    batchIds: effects.flatMap(({ batchIds = [] }) => batchIds),
  };
}
