/** A restored database has forgotten what WeCom and the feed's readers were told since its backup. */
import { SYSTEM } from '../domain/actor.js';
import { audit } from '../store/audit.js';
import { publish, skipFeedIdsTo } from '../store/feed.js';
import { pauseIfRunning } from '../store/installation.js';
import type { Services } from './services.js';

/** Before any worker starts. docs/backup.md has the steps around it. */
export const markRestored = ({ db, clock }: Pick<Services, 'db' | 'clock'>) =>
  db.transaction(async (tx) => {
    const now = clock.now();
    await pauseIfRunning(tx, SYSTEM.name, now);
    // Readers hold ids that the backup never saw. The clock is past them all, even after an earlier restore.
    await skipFeedIdsTo(tx, now.getTime());
    publish(tx, [{ type: 'sending.paused', detail: { cause: 'manual' } }], now);
    await audit(tx, SYSTEM, { action: 'database.restored', subjects: ['sending'] }, now);
  });
