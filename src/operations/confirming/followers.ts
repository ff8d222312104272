import pMap from 'p-map';
import type { Pair } from '../../domain/attempt.js';
import type { Member } from '../../domain/member.js';
import { ADD_WAY, PARALLEL_READS, useridKey } from '../../domain/wecomRules.js';
import type { Attempt } from '../../store/attempts.js';
import { customersOwnedBy } from '../../store/facts.js';
import { isUnreadable } from '../../wecom/api.js';
import type { Services } from '../services.js';

/**
 * Rows can vanish, or be unreadable. Then the customer's followers confirm an attempt, where they leave no
 * doubt: an active giver must be gone from them, and the receiver must have been assigned, not added by the customer.
 */
export async function takenOverByFollowers(
  { db, wecom }: Services,
  { route, giver, receiver }: Pair & { giver: Member; receiver: Member },
  attempts: Attempt[],
): Promise<Set<number>> {
  if (attempts.length === 0) return new Set();
  const followedBefore = new Set(
    await customersOwnedBy(
      db,
      receiver.id,
      attempts.map(({ subject }) => subject),
    ),
  );
  const giverWouldShow = route === 'on_job' && giver.status === 'active';
  const confirmed = await pMap(
    attempts.filter(({ subject }) => giverWouldShow || !followedBefore.has(subject)),
    async ({ id, subject }) => {
      const customer = await wecom.getCustomer(subject).catch((error: unknown) => {
        if (isUnreadable(error)) return null;
        throw error;
      });
      const relationOf = ({ userid }: Member) =>
        customer?.followers.find((follower) => useridKey(follower.userid) === useridKey(userid));
      const relation = relationOf(receiver);
      const hasInherited = relation && (followedBefore.has(subject) || relation.addWay === ADD_WAY.assigned);
      return hasInherited && !(route === 'on_job' && relationOf(giver)) ? [id] : [];
    },
    { concurrency: PARALLEL_READS },
  );
  return new Set(confirmed.flat());
}
