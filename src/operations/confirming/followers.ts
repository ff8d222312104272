import pMap from 'p-map';
import type { Pair } from '../../domain/attempt.js';
import type { Member } from '../../domain/member.js';
import { ADD_WAY, PARALLEL_READS, useridKey } from '../../domain/wecomRules.js';
import { rivalAttempts, type Attempt } from '../../store/attempts.js';
import { customersOwnedBy } from '../../store/facts.js';
import { isUnreadable } from '../../wecom/api.js';
import type { Services } from '../services.js';
import { transferIdsOf } from './silence.js';

/**
 * Rows can vanish, or be unreadable. Then the customer's followers confirm an attempt, where they leave no
 * doubt: an active giver must be gone from them, and the receiver must have been assigned, not added by the customer.
 * A leaver shows there in no case, so then nothing else may explain how the receiver came to the customer.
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
  const rivals = await rivalAttempts(db, transferIdsOf(attempts));
  const contested = new Set(
    rivals.flatMap((rival) => (rival.receiverId === receiver.id ? rival.transferId : [])),
  );
  const couldOnlyBeOurs = ({ subject, transferId, accepted, lateAnswer }: Attempt) =>
    !followedBefore.has(subject) && !contested.has(transferId) && (accepted || lateAnswer !== null);
  const confirmed = await pMap(
    attempts.filter((attempt) => giverWouldShow || couldOnlyBeOurs(attempt)),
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
