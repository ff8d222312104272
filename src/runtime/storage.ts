/** PostgreSQL and Temporal: the configured ones, or else those embedded in the data folder. */
import type { Logger } from 'pino';
import { openDatabase, type Database } from '../store/database.js';
import { migrate } from '../store/migrate.js';
import type { StorageConfig } from './config.js';
import { startPostgres } from './embedded/postgres.js';
import { startTemporal } from './embedded/temporal.js';
import type { TemporalConnectionOptions } from './temporalSettings.js';

/** Collects what must be stopped, and stops it in the reverse order. */
export class Teardown {
  private readonly steps: (() => Promise<unknown>)[] = [];

  add(step: () => Promise<unknown>): void {
    this.steps.push(step);
  }

  async run(): Promise<void> {
    const step = this.steps.pop();
    if (step) await step().finally(() => this.run());
  }
}

export async function findDatabase(config: StorageConfig, log: Logger, teardown: Teardown): Promise<string> {
  if (config.databaseUrl !== undefined) return config.databaseUrl;
  const server = await startPostgres({ dataDir: config.dataDir, log: (message) => log.info(message) });
  teardown.add(() => server.stop());
  return server.url;
}

/** Migrated and ready. */
export async function openStorage(config: StorageConfig, log: Logger, teardown: Teardown): Promise<Database> {
  const url = await findDatabase(config, log, teardown);
  await migrate(url);
  const db = openDatabase({
    url,
    onError: (error) => log.warn({ err: error }, 'A database connection broke'),
  });
  teardown.add(() => db.close());
  return db;
}

export async function findTemporal(
  { temporal, temporalUiUrl, dataDir }: StorageConfig,
  log: Logger,
  teardown: Teardown,
): Promise<{ connection: TemporalConnectionOptions; uiUrl?: string }> {
  if (temporal.connection) return { connection: temporal.connection, uiUrl: temporalUiUrl };
  const server = await startTemporal({ dataDir, log: (message) => log.info(message) });
  teardown.add(() => server.stop());
  return { connection: { address: server.address }, uiUrl: temporalUiUrl ?? server.uiUrl };
}
