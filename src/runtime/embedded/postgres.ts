import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pg from 'pg';
import { z } from 'zod';
import type { Progress } from './conda.js';
import { planPglite, removePgliteSocket } from './pglite.js';
import { createCluster, planCluster } from './postgresCluster.js';
import { findPostgres } from './postgresProgram.js';
import { useServer } from './sharedServer.js';

const address = z.object({ url: z.string(), engine: z.enum(['postgres', 'pglite']) });
export type Engine = z.infer<typeof address>['engine'];

export interface EmbeddedPostgres {
  /** Holds the password: never log it. */
  url: string;
  engine: Engine;
  stop: () => Promise<void>;
}

export interface PostgresOptions {
  dataDir: string;
  log?: Progress;
  /** Makes a new data folder with PGlite although PostgreSQL could be had. */
  preferPglite?: boolean;
  /** False trades safety in a power cut for speed, for data that will be thrown away. */
  durable?: boolean;
}

async function connects(url: string): Promise<void> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000, ssl: false });
  await client.connect();
  await client.end();
}

/** Starts the database of a data folder, or joins it if it runs. */
export function startPostgres(options: PostgresOptions): Promise<EmbeddedPostgres> {
  const { log, preferPglite = false, durable = true } = options;
  const folder = resolve(options.dataDir, 'postgres');
  const cluster = join(folder, 'cluster');
  const pglite = join(folder, 'pglite');

  async function settleEngine(): Promise<Engine> {
    if (existsSync(cluster)) return 'postgres';
    if (existsSync(pglite) || preferPglite) return 'pglite';
    const bin = await findPostgres(log);
    if (!bin) {
      log?.('PostgreSQL is not installed, so PGlite stands in. It is for trials: one transaction at a time.');
      return 'pglite';
    }
    await createCluster(bin, cluster, durable);
    return 'postgres';
  }

  return useServer({
    name: 'PostgreSQL',
    folder,
    address,
    async plan(previous) {
      const engine = await settleEngine();
      const { command, url } =
        engine === 'pglite'
          ? await planPglite(pglite)
          : await planCluster(cluster, { durable, previousUrl: previous?.url, log });
      return { command, address: { url, engine } };
    },
    probe: ({ url }) => connects(url),
    async tidy({ url, engine }) {
      if (engine === 'pglite') await removePgliteSocket(url);
    },
  });
}
