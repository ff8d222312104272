import { systemClock as clock } from '../domain/clock.js';
import { markRestored } from '../operations/restore.js';
import type { Database } from '../store/database.js';

export async function runRestored(db: Database): Promise<void> {
  await markRestored({ db, clock });
  console.log(
    'Sending is paused, and the feed goes on past every id that its readers can have seen.\n' +
      "Start Handover on an empty Temporal namespace, and follow the manual's page on backups before you resume.",
  );
}
