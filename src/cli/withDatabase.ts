import { readStorageConfig } from '../runtime/config.js';
import { createLogger } from '../runtime/logger.js';
import { originOf } from '../runtime/origin.js';
import { openStorage, Teardown } from '../runtime/storage.js';
import type { Database } from '../store/database.js';

/** For commands that need neither WeCom nor Temporal. A running server's relay delivers their wake-ups. */
export async function withDatabase(use: (db: Database, publicUrl: string) => Promise<void>): Promise<void> {
  const config = readStorageConfig(process.env);
  const teardown = new Teardown();
  try {
    const db = await openStorage(config, createLogger('warn', process.stderr), teardown);
    await use(db, config.publicUrl ?? originOf(config.host, config.port));
  } finally {
    await teardown.run();
  }
}
