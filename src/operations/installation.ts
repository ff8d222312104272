import { Refusal } from '../domain/refusal.js';
import { otherCorp } from '../messages/requests.js';
import type { Queryable } from '../store/database.js';
import { cueInbox } from '../store/inbox.js';
import { getInstallation, setCorpIfUnset } from '../store/installation.js';
import { SINGLETON, wake, wakeAllOpen } from '../store/outbox.js';
import { ensureFirstCopy } from './reconciliation/index.js';
import type { Services } from './services.js';

export async function refuseOtherCorp(db: Queryable, corpId: string): Promise<void> {
  const stored = (await getInstallation(db)).corpId;
  if (stored !== null && stored !== corpId) throw new Refusal('conflict', 'other_corp', otherCorp(stored));
}

/** At every start. It only writes to the database, so it does not wait for Temporal or WeCom. */
export async function prepareInstallation(services: Services, corpId: string): Promise<void> {
  const { db, clock } = services;
  await db.transaction(async (tx) => {
    await setCorpIfUnset(tx, corpId, clock.now());
    await refuseOtherCorp(tx, corpId);
    await wake(tx, 'schedules', SINGLETON);
    await wakeAllOpen(tx);
    await cueInbox(tx, [{ type: 'departures.check' }], clock.now());
  });
  await ensureFirstCopy(services);
}
