/** Keeps group chats and their owners fresh from events. */
import pMap from 'p-map';
import { SYSTEM } from '../../domain/actor.js';
import { msBetween, SECOND } from '../../domain/clock.js';
import type { Cue, StoredEvent } from '../../domain/cue.js';
import { chunks, groupBy, idsOf } from '../../domain/sets.js';
import {
  addGroupsIfUnknown,
  cueGroupTransfers,
  markDismissed,
  saveGroupDetails,
} from '../../store/corp/groups.js';
import type { Transaction } from '../../store/database.js';
import { publish } from '../../store/feed.js';
import { recordOwnerChanges, setGroupOwner } from '../../store/owners.js';
import { closeReviews } from '../../store/reviews.js';
import type { Services } from '../services.js';
import { actOnGroups, groupOwners, type GroupReading } from './readGroups.js';
import { differenceKey, isWorthAnotherLook, READ_LAG_MS } from './reads.js';

type GroupEvent = StoredEvent<Extract<Cue, { type: 'group.changed' }>>;

const GROUPS_PER_COMMIT = 50;

/** A read may show the old owner for about 2 s after the event, which does not say what changed. */
const OWNER_LAG_MS = 3 * SECOND;

export function groupDiffers(reading: GroupReading): boolean {
  const { ours, wecom } = groupOwners(reading);
  return ours !== wecom;
}

/** Makes our copy say what the readings say. Leave out the groups that an open transfer is moving. */
export async function applyGroups(
  tx: Transaction,
  readings: GroupReading[],
  cause: 'wecom' | 'review',
  now: Date,
) {
  const groups = readings.flatMap(({ seen }) => seen ?? []);
  await addGroupsIfUnknown(tx, groups, now);
  await saveGroupDetails(tx, groups);
  await markDismissed(
    tx,
    readings.map(({ standing, seen }) => ({ id: standing.id, dismissed: !seen })),
    now,
  );

  const changes = readings.flatMap(({ standing: { id, ownerId }, seen }) =>
    seen && ownerId !== null && seen.ownerId !== ownerId
      ? [{ group: id, fromId: ownerId, toId: seen.ownerId }]
      : [],
  );
  for (const [ownerId, theirs] of groupBy(changes, ({ toId }) => toId)) {
    await setGroupOwner(
      tx,
      theirs.map(({ group }) => group),
      ownerId,
      now,
    );
  }
  await recordOwnerChanges(tx, changes, cause, now);
  publish(
    tx,
    changes.map((change) => ({ type: 'group.owner_changed', ...change, detail: { cause } })),
    now,
  );
}

function isAheadOfRead({ cue, receivedAt }: GroupEvent, reading: GroupReading, readAt: Date): boolean {
  const { standing, seen } = reading;
  const waitedMs = msBetween(receivedAt, readAt);
  const contradicted = cue.dismissed ? seen !== null : seen === null && standing.ownerId === null;
  if (contradicted) return waitedMs < READ_LAG_MS;
  return seen !== null && !groupDiffers(reading) && waitedMs < OWNER_LAG_MS;
}

async function sync(services: Services, eventsOf: Map<string, GroupEvent[]>): Promise<number[]> {
  const readAt = services.clock.now();
  const { results, setbacks } = await actOnGroups(services, [...eventsOf.keys()], async (tx, readings) => {
    const now = services.clock.now();
    const free = readings.filter(({ standing }) => !standing.moving);
    await applyGroups(tx, free, 'wecom', now);
    const mended = free.map(({ standing }) => differenceKey('group', standing.id));
    await closeReviews(tx, mended, { by: SYSTEM, action: 'obsolete' }, now);
    // A transfer that opened during the read takes the events when they come round again.
    return readings.flatMap((reading) =>
      (eventsOf.get(reading.standing.id) ?? []).filter(
        (event) => reading.standing.moving || isAheadOfRead(event, reading, readAt),
      ),
    );
  });
  const unsettled = [...setbacks].flatMap(([group, setback]) =>
    (eventsOf.get(group) ?? []).filter((event) => isWorthAnotherLook(event, setback, readAt)),
  );
  return idsOf([...results, ...unsettled]);
}

/** Returns the ids of the events to look at again: their read failed, or may not yet show what they say. */
export async function syncGroups(services: Services, events: StoredEvent[]): Promise<number[]> {
  const ours = events.filter((event): event is GroupEvent => event.cue.type === 'group.changed');
  if (ours.length === 0) return [];
  const byGroup = groupBy(ours, ({ cue }) => cue.group);
  for (const moving of await services.db.transaction((tx) => cueGroupTransfers(tx, [...byGroup.keys()]))) {
    byGroup.delete(moving);
  }
  const again = await pMap(chunks([...byGroup], GROUPS_PER_COMMIT), (some) => sync(services, new Map(some)), {
    concurrency: 2,
  });
  return again.flat();
}
