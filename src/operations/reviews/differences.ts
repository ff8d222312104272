/** Accepting a difference applies what WeCom says now, and not what the item remembers, as an event would. */
import type { Actor } from '../../domain/actor.js';
import { idsOf } from '../../domain/sets.js';
import type { DifferenceReview } from '../../store/corp/reviewQueue.js';
import type { Transaction } from '../../store/database.js';
import { getInstallation } from '../../store/installation.js';
import { planCustomer, type Occasion } from '../corp/customerPlan.js';
import { applyPlans } from '../corp/customers.js';
import { applyGroups } from '../corp/groups.js';
import { actOnCustomers } from '../corp/readCustomers.js';
import { actOnGroups } from '../corp/readGroups.js';
import type { Settled } from '../corp/reads.js';
import type { Services } from '../services.js';
import { closeByHand, refuseAll, type RefusedReview } from './verdicts.js';

/** Gives the subjects that were applied. `close` closes their items in the same transaction. */
type Accept = (
  services: Services,
  subjects: string[],
  close: (tx: Transaction, applied: string[]) => Promise<string[]>,
) => Promise<Settled<string>>;

const ACCEPT: Record<DifferenceReview['kind'], Accept> = {
  customer_difference: (services, subjects, close) =>
    actOnCustomers(services, subjects, async (tx, readings) => {
      const occasion: Occasion = {
        cause: 'review',
        now: services.clock.now(),
        installedAt: (await getInstallation(tx)).installedAt,
      };
      const plans = readings
        .flatMap((reading) => planCustomer(reading, [], occasion) ?? [])
        .filter(({ moves, cue }) => moves.length > 0 || cue.length === 0);
      await applyPlans(tx, plans, occasion);
      return close(tx, idsOf(plans));
    }),

  group_difference: (services, subjects, close) =>
    actOnGroups(services, subjects, async (tx, readings) => {
      const free = readings.filter(({ standing }) => !standing.moving);
      await applyGroups(tx, free, 'review', services.clock.now());
      return close(tx, idsOf(free.map(({ standing }) => standing)));
    }),
};

/** For items of one kind. */
export async function acceptDifferences(
  services: Services,
  actor: Actor,
  reviews: [DifferenceReview, ...DifferenceReview[]],
): Promise<RefusedReview[]> {
  const subjects = reviews.map(({ evidence }) => evidence.subject);
  const { results, setbacks } = await ACCEPT[reviews[0].kind](services, subjects, async (tx, applied) => {
    const accepted = reviews.filter(({ evidence }) => applied.includes(evidence.subject));
    await closeByHand(tx, actor, accepted, { action: 'accept' }, services.clock.now());
    return applied;
  });
  return reviews
    .filter(({ evidence }) => !results.includes(evidence.subject))
    .flatMap((review) =>
      refuseAll([review], setbacks.has(review.evidence.subject) ? 'wecom_unread' : 'transfer_under_way'),
    );
}
