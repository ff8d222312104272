/** Works through the stored events, in sets. An event is only a cue to read WeCom. */
import { after, DAY, MINUTE, SECOND } from '../../domain/clock.js';
import { INBOX_GATHERS_MS, type Cue, type StoredEvent } from '../../domain/cue.js';
import { distinct, groupBy, idsOf } from '../../domain/sets.js';
import type { Due } from '../../domain/workflows.js';
import { deferEvents, dueEvents, markProcessed, nextEventAt } from '../../store/inbox.js';
import { getInstallation } from '../../store/installation.js';
import { msUntil, nextLook } from '../backoff.js';
import { syncCustomers } from '../corp/customers.js';
import { syncGroups } from '../corp/groups.js';
import { noteFailure } from '../failures.js';
import type { Services } from '../services.js';
import { cancelOvertaken } from '../transfers/overtaken.js';
import { syncMembers } from './members.js';
import { cueConfirmations } from './transfers.js';

/** Returns the ids of the events to look at again later. */
type Handler = (services: Services, events: StoredEvent[]) => Promise<number[]>;

function subjectOf({ cue }: StoredEvent): string | undefined {
  if ('group' in cue) return cue.group;
  return 'customer' in cue ? cue.customer : undefined;
}

const mindingTransfers =
  (sync: Handler): Handler =>
  async (services, events) => {
    const again = await sync(services, events);
    await cancelOvertaken(services, distinct(events.map(subjectOf)));
    return again;
  };
const customers = mindingTransfers(syncCustomers);

const HANDLERS: Record<Cue['type'], Handler | null> = {
  'member.changed': syncMembers,
  'member.deleted': syncMembers,
  'member.departed': syncMembers,
  'departures.check': syncMembers,
  'directory.changed': syncMembers,
  'relation.added': customers,
  'relation.edited': customers,
  'relation.removed': customers,
  'customer.left': customers,
  'customer.check': customers,
  'group.changed': mindingTransfers(syncGroups),
  'transfer.initiated': null,
  'transfer.completed': null,
  'transfer.failed': null,
};

const EVENTS_PER_STEP = 1000;
const LONGEST_GAP_MS = MINUTE;

/** By then the polls and the reconciliation have seen whatever the event was about. */
const GIVE_UP_AFTER_MS = DAY;

export async function processInbox(services: Services, { lane }: { lane: number }): Promise<Due> {
  const { db, clock } = services;
  const { copiedAt, installedAt } = await getInstallation(db);
  // Before the first copy ends, an old customer could not be told from a new one.
  if (!copiedAt) return { inMs: msUntil(nextLook(installedAt, clock.now(), 5 * SECOND), clock.now()) };

  const events = await dueEvents(db, lane, clock.now(), EVENTS_PER_STEP);
  await cueConfirmations(services, events);
  const sets = [...groupBy(events, ({ cue }) => HANDLERS[cue.type])];
  await Promise.all(sets.map(([handler, own]) => handle(services, handler, own)));
  const inMs = msUntil(await nextEventAt(db, lane), clock.now());
  return { inMs: inMs === 0 && events.length < EVENTS_PER_STEP ? INBOX_GATHERS_MS : inMs };
}

/** A set that fails is put off, so that it holds up no other. */
async function handle(services: Services, handler: Handler | null, events: StoredEvent[]): Promise<void> {
  const { db, clock } = services;
  const again = new Set(
    await handler?.(services, events).catch(async (error: unknown) => {
      await noteFailure(services, error, 'Events were put off');
      return idsOf(events);
    }),
  );
  const now = clock.now();
  const isDeferred = ({ id, receivedAt }: StoredEvent) =>
    again.has(id) && after(receivedAt, GIVE_UP_AFTER_MS) > now;
  const deferred = events.filter(isDeferred).map(({ id, receivedAt }) => ({
    id,
    until: nextLook(receivedAt, now, LONGEST_GAP_MS),
  }));
  if (deferred.length > 0) await deferEvents(db, deferred);
  await markProcessed(db, idsOf(events.filter((event) => !isDeferred(event))), now);
}
