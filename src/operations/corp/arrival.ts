/** Whether a customer is new to the corp. `customer.added` and the question of a welcome bot share one rule. */
import { useridKey } from '../../domain/wecomRules.js';
import { getStandings, type Standing } from '../../store/corp/standings.js';
import { findMember } from '../../store/members.js';
import { WeComError, type WeComRelation } from '../../wecom/api.js';
import type { Services } from '../services.js';
import { oldestFirst, wasHandedOn } from './profile.js';

export const ARRIVALS = ['new', 'inherited', 'unknown'] as const;
export type Arrival = (typeof ARRIVALS)[number];

const hasPast = (standing: Standing) => standing.everTransferred || standing.lastChange !== null;

/** No transfer, no other or former owner, no earlier relation, and the customer's own doing. */
export const isNew = (standing: Standing, relations: WeComRelation[], relation: WeComRelation): boolean =>
  !hasPast(standing) &&
  standing.owners.length === 0 &&
  oldestFirst(relations)[0] === relation &&
  !wasHandedOn(relation);

/** The first copy stores a customer who arrives while it runs, and must not make them look like an old one. */
export const isOnlyCopied = (standing: Standing, memberId: number | undefined): boolean =>
  standing.addedSinceInstallation &&
  !hasPast(standing) &&
  standing.owners.length === 1 &&
  standing.owners.every((owner) => owner.memberId === memberId && owner.leftAt === null);

/** What we held before the customer added this member. */
export const beforeAdding = (standing: Standing, memberId: number | undefined): Standing =>
  isOnlyCopied(standing, memberId) ? { ...standing, owners: [] } : standing;

/** What our own records settle; null if only WeCom can say. */
function recorded(standing: Standing, memberId: number | undefined): Arrival | null {
  const owner = standing.owners.find((each) => each.memberId === memberId);
  if (owner?.arrivedNew) return 'new';
  return hasPast(standing) || standing.owners.length > 0 ? 'inherited' : null;
}

/** `inherited` is anybody whom the corp knew before, and `unknown` a read that failed or shows no such relation. */
export async function arrival({ db, wecom }: Services, customer: string, userid: string): Promise<Arrival> {
  const memberId = (await findMember(db, userid))?.id;
  const [stored] = await getStandings(db, [customer]);
  if (!stored) return 'unknown';
  const standing = beforeAdding(stored, memberId);
  const settled = recorded(standing, memberId);
  if (settled) return settled;

  const found = await wecom.getCustomer(customer).catch((error: unknown) => {
    if (error instanceof WeComError) return null;
    throw error;
  });
  const relation = found?.followers.find((each) => useridKey(each.userid) === useridKey(userid));
  if (!found || !relation) return 'unknown';
  return isNew(standing, found.followers, relation) ? 'new' : 'inherited';
}
