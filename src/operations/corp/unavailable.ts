/** A member who cannot serve, yet has not departed, keeps their customers until a person acts. */
import { isDeepStrictEqual } from 'node:util';
import { SYSTEM } from '../../domain/actor.js';
import { idsOf } from '../../domain/sets.js';
import { audit } from '../../store/audit.js';
import { markReportedDeparted } from '../../store/corp/directory.js';
import {
  openReviewKeys,
  standingReviews,
  unavailableHolders,
  type Unavailability,
} from '../../store/corp/findings.js';
import { findMembers, lockMembers } from '../../store/members.js';
import { closeReviews, fileReviews } from '../../store/reviews.js';
import type { Services } from '../services.js';

const kind = 'member_unavailable' as const;

export async function reviewUnavailableMembers({ db, clock }: Services): Promise<void> {
  const open = await openReviewKeys(db, kind);
  const reviews = (await unavailableHolders(db)).map(({ memberId, since, ...held }) => ({
    kind,
    key: `${kind}:${memberId}`,
    memberId,
    evidence: { ...held, since: since.toISOString() },
  }));
  const keys = reviews.map(({ key }) => key);
  const standing = await standingReviews<Unavailability>(db, keys);

  const news = reviews.filter(({ key, evidence }) => {
    const last = standing.get(key);
    if (!last?.dismissed) return !isDeepStrictEqual(last?.evidence, evidence);
    return last.evidence.cause !== evidence.cause || last.evidence.since !== evidence.since;
  });
  if (news.length > 0) await fileReviews(db, news, clock.now());

  const obsolete = open.filter((key) => !keys.includes(key));
  if (obsolete.length > 0) await closeReviews(db, obsolete, { by: SYSTEM, action: 'obsolete' }, clock.now());
}

/** An HR system says that they have left. That proves no departure, but they receive nobody from now on. */
export const reportDeparted = ({ db, clock }: Services, userids: string[]): Promise<void> =>
  db.transaction(async (tx) => {
    const ids = idsOf([...(await findMembers(tx, userids)).values()]);
    await lockMembers(tx, ids);
    const subjects = (await markReportedDeparted(tx, ids, clock.now())).map((userid) => `member:${userid}`);
    await audit(tx, SYSTEM, { action: 'member.reported_departed', subjects }, clock.now());
  });
