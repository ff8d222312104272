/** What the `watch` schedule does about the corp, so that nothing depends on an event arriving. */
import { getInstallation, markWatched } from '../store/installation.js';
import { currentPolicy } from '../store/policies.js';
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
