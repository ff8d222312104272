/** What the `watch` schedule does about the corp, so that nothing depends on an event arriving, and its chores. */
import { after, DAY } from '../domain/clock.js';
import { getInstallation, markWatched } from '../store/installation.js';
import { currentPolicy } from '../store/policies.js';
import { pruneIdempotencyKeys, pruneInbox } from '../store/retention.js';
import { refreshDirectory } from './corp/directory.js';
import { reviewUnavailableMembers } from './corp/unavailable.js';
import { refreshActiveChats } from './deciding/activeChats.js';
import { findDepartures } from './departures/index.js';
import { clearFault } from './pause.js';
import { ensureFirstCopy } from './reconciliation/index.js';
import type { Services } from './services.js';
import { cancelOvertaken } from './transfers/overtaken.js';

export async function watchCorp(services: Services): Promise<void> {
  const { db, clock } = services;
  const startedAt = clock.now();
  if (!(await getInstallation(db)).copiedAt) {
    await ensureFirstCopy(services);
    return;
  }
  await refreshDirectory(services);
  await findDepartures(services);
  await clearFault(services, startedAt);
  await cancelOvertaken(services, null);
  await reviewUnavailableMembers(services);
  await markWatched(db, startedAt);
  await refreshActiveChats(services, await currentPolicy(db));
}

/** WeCom repeats an event within minutes. */
const EVENTS_KEPT_MS = 7 * DAY;

/** Longer than Temporal keeps a history, whose `retry` signals a reset can bring back. */
const KEYS_KEPT_MS = 100 * DAY;

export async function pruneWorkingTables({ db, clock }: Services): Promise<void> {
  await pruneInbox(db, after(clock.now(), -EVENTS_KEPT_MS));
  await pruneIdempotencyKeys(db, after(clock.now(), -KEYS_KEPT_MS));
}
