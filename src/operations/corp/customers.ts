/** Keeps customers and their owners fresh from events. An event only says what to read; the read decides. */
import pMap from 'p-map';
import { SYSTEM } from '../../domain/actor.js';
import { msBetween } from '../../domain/clock.js';
import type { StoredEvent } from '../../domain/cue.js';
import { byId, chunks, distinct, groupBy, idsOf } from '../../domain/sets.js';
import { useridKey } from '../../domain/wecomRules.js';
import { hasUnknownTags } from '../../store/corp/directory.js';
import { saveProfiles, saveRelationTags } from '../../store/corp/profiles.js';
import {
  cueTransfersOf,
  getStandings,
  markLost,
  markRelations,
  type Standing,
} from '../../store/corp/standings.js';
import type { Transaction } from '../../store/database.js';
import { publish } from '../../store/feed.js';
import { getInstallation } from '../../store/installation.js';
import { findMembers } from '../../store/members.js';
import { addRelations, recordOwnerChanges, removeRelations } from '../../store/owners.js';
import { closeReviews } from '../../store/reviews.js';
import { markTransfersCued } from '../../store/transfers.js';
import type { Services } from '../services.js';
import { isOnlyCopied } from './arrival.js';
import {
  memberOf,
  planCustomer,
  type CustomerCue,
  type CustomerEvent,
  type CustomerPlan,
  type Occasion,
} from './customerPlan.js';
import { refreshTags } from './directory.js';
import { actOnCustomers, type CustomerReading } from './readCustomers.js';
import { differenceKey, isWorthAnotherLook, orFailure, READ_LAG_MS } from './reads.js';

/** Few enough that a welcome code is published before it has aged much. */
const CUSTOMERS_PER_COMMIT = 25;

export async function applyPlans(tx: Transaction, plans: CustomerPlan[], { cause, now }: Occasion) {
  if (plans.length === 0) return;
  const moves = plans.flatMap(({ id, moves }) => moves.map((move) => ({ ...move, customer: id })));
  const relations = (side: 'fromId' | 'toId') =>
    moves.flatMap(({ customer, [side]: memberId }) => (memberId === null ? [] : [{ customer, memberId }]));
  const all = <Item>(part: (plan: CustomerPlan) => Item | Item[]) => plans.flatMap(part);

  await saveProfiles(
    tx,
    all(({ profile }) => profile ?? []),
  );
  await removeRelations(tx, relations('fromId'));
  await addRelations(tx, relations('toId'), now);
  await markRelations(
    tx,
    all(({ id, owners }) => owners.map((owner) => ({ ...owner, customer: id }))),
  );
  await saveRelationTags(
    tx,
    all(({ relationTags }) => relationTags),
  );
  await markLost(
    tx,
    all(({ id, lost }) => ({ id, lost })),
    now,
  );
  await recordOwnerChanges(tx, moves, cause, now);
  await markTransfersCued(
    tx,
    all(({ cue }) => cue),
  );
  publish(
    tx,
    all(({ feed }) => feed),
    now,
  );
}

const isAboutCustomer = (event: StoredEvent): event is CustomerEvent =>
  /^(relation|customer)\./.test(event.cue.type);

/** Whether the event says anything that we do not have. `moving`: its member is a side of an open transfer. */
function isNews(
  cue: CustomerCue,
  standing: Standing,
  memberId: number | undefined,
  moving: boolean,
): boolean {
  const owner = standing.owners.find((each) => each.memberId === memberId);
  const hasLeft = owner !== undefined && owner.leftAt !== null;
  switch (cue.type) {
    case 'relation.added':
      return hasLeft || (!moving && (standing.nameless || !owner || isOnlyCopied(standing, memberId)));
    case 'relation.removed':
      return !moving && (owner !== undefined || standing.nameless);
    case 'customer.left':
      return !hasLeft;
    default:
      return true;
  }
}

/** Hands to open transfers what is theirs, and returns the events of each customer who must be read. */
async function worthReading({ db }: Services, events: CustomerEvent[]) {
  const members = await findMembers(db, distinct(events.map(({ cue }) => memberOf(cue))));
  const idOf = (cue: CustomerCue) => members.get(memberOf(cue))?.id;
  const relations = events.flatMap(({ cue }) => {
    const memberId = idOf(cue);
    return memberId === undefined || cue.type === 'relation.edited'
      ? []
      : [{ customer: cue.customer, memberId }];
  });
  const sides = groupBy(
    await db.transaction((tx) => cueTransfersOf(tx, relations)),
    ({ customer }) => customer,
  );
  const isMoving = (cue: CustomerCue) =>
    sides.get(cue.customer)?.some(({ memberId }) => memberId === idOf(cue));

  const byCustomer = groupBy(events, ({ cue }) => cue.customer);
  const standings = byId(await getStandings(db, [...byCustomer.keys()]));
  return [...byCustomer].filter(([customer, theirs]) => {
    const standing = standings.get(customer);
    return standing && theirs.some(({ cue }) => isNews(cue, standing, idOf(cue), isMoving(cue) ?? false));
  });
}

function isAheadOfRead(
  { cue, receivedAt }: CustomerEvent,
  { relations }: CustomerReading,
  now: Date,
): boolean {
  if (msBetween(receivedAt, now) >= READ_LAG_MS) return false;
  const follows = relations.some(({ userid }) => useridKey(userid) === memberOf(cue));
  return follows ? cue.type === 'relation.removed' : cue.type === 'relation.added';
}

async function sync(services: Services, eventsOf: Map<string, CustomerEvent[]>): Promise<number[]> {
  const { db, clock } = services;
  const { installedAt } = await getInstallation(db);
  const { results, setbacks } = await actOnCustomers(services, [...eventsOf.keys()], async (tx, readings) => {
    const occasion: Occasion = { cause: 'wecom', now: clock.now(), installedAt };
    const outcomes = readings.map((reading) => {
      const events = eventsOf.get(reading.standing.id) ?? [];
      const plan = planCustomer(reading, events, occasion);
      return { plan, again: events.filter((event) => !plan || isAheadOfRead(event, reading, occasion.now)) };
    });
    const plans = outcomes.flatMap(({ plan }) => plan ?? []);
    await applyPlans(tx, plans, occasion);
    const mended = plans
      .filter(({ moves }) => moves.length > 0)
      .map(({ id }) => differenceKey('customer', id));
    await closeReviews(tx, mended, { by: SYSTEM, action: 'obsolete' }, occasion.now);
    return outcomes;
  });

  const tagIds = distinct(results.flatMap(({ plan }) => plan?.profile?.tagIds ?? []));
  if (await hasUnknownTags(db, tagIds)) await orFailure(refreshTags(services));
  const unsettled = [...setbacks].flatMap(([customer, setback]) =>
    (eventsOf.get(customer) ?? []).filter((event) => isWorthAnotherLook(event, setback, clock.now())),
  );
  return idsOf([...results.flatMap(({ again }) => again), ...unsettled]);
}

const hasWelcomeCode = (events: CustomerEvent[]) =>
  events.some(({ cue }) => cue.type === 'relation.added' && cue.welcomeCode !== undefined);

/** Returns the ids of the events to look at again: their read failed, or does not yet show what they say. */
export async function syncCustomers(services: Services, events: StoredEvent[]): Promise<number[]> {
  const ours = events.filter(isAboutCustomer);
  if (ours.length === 0) return [];
  const customers = (await worthReading(services, ours)).sort(
    ([, a], [, b]) => Number(hasWelcomeCode(b)) - Number(hasWelcomeCode(a)),
  );
  // Two at a time, so that one reads while the other writes.
  const again = await pMap(chunks(customers, CUSTOMERS_PER_COMMIT), (some) => sync(services, new Map(some)), {
    concurrency: 2,
  });
  return again.flat();
}
