import { cp, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { raw } from 'sql-template-tag';
import type { Engine } from '../../src/runtime/embedded/postgres.js';
import { type Database, openDatabase } from '../../src/store/database.js';

// Each process of a run has one PostgreSQL and one Temporal, each loaded and started when a test first asks for it.
// With TEST_ENGINE=pglite the run uses the database of a machine that has only Node.

export interface TestDatabase {
  url: string;
  db: Database;
  drop(): Promise<void>;
}

const log = (message: string) => console.error(message);
const open = (url: string) => openDatabase({ url, onError: () => undefined });

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}

// Mocha loads files through `require`, and an `import()` gets a second copy of this module.
const servers: Promise<{ stop(): Promise<void> }>[] = (globalThis[Symbol.for('handover.testServers')] ??= []);

/** An empty folder, removed when the run ends. */
export const temporaryFolder = () => mkdtemp(join(process.env.TEST_RUN_FOLDER!, 'data-'));

/** Has the end of the run stop a server that its test may not get to stop. */
export function stoppedAtEnd<Server extends { stop(): Promise<void> }>(server: Promise<Server>) {
  servers.push(server);
  return server;
}

export const stopServers = once(async () => {
  await Promise.allSettled(servers.map(async (server) => (await server).stop()));
});

async function postgresIn(dataDir: string) {
  const { startPostgres } = await import('../../src/runtime/embedded/postgres.js');
  const preferPglite = process.env.TEST_ENGINE === 'pglite';
  return stoppedAtEnd(startPostgres({ dataDir, log, preferPglite, durable: false }));
}

/** A server whose first database is migrated, and from then on only copied. */
const template = once(async () => {
  const { migrate } = await import('../../src/store/migrate.js');
  const dataDir = await temporaryFolder();
  const server = await postgresIn(dataDir);
  await migrate(server.url);
  if (server.engine === 'pglite') await server.stop();
  return { ...server, dataDir };
});

function withName(url: string, name: string): string {
  return Object.assign(new URL(url), { pathname: name }).href;
}

async function administer(statement: string): Promise<void> {
  const db = open(withName((await template()).url, 'template1'));
  await db.run(raw(statement)).finally(() => db.close());
}

let databases = 0;

async function copyOfTemplate(): Promise<{ url: string; stop(): Promise<void> }> {
  const { engine, url, dataDir } = await template();
  if (engine === 'pglite') {
    // A PGlite server holds a single database.
    const copy = await temporaryFolder();
    await cp(join(dataDir, 'postgres', 'pglite'), join(copy, 'postgres', 'pglite'), { recursive: true });
    return postgresIn(copy);
  }
  const name = `test_${++databases}`;
  await administer(`create database ${name} template postgres`);
  return { url: withName(url, name), stop: () => administer(`drop database ${name} with (force)`) };
}

/** A migrated, empty database of the caller's own. */
export async function createTestDatabase(): Promise<TestDatabase> {
  const { url, stop } = await copyOfTemplate();
  const db = open(url);
  const drop = once(async () => {
    if (!db.pool.ending) await db.close();
    await stop();
  });
  return { url, db, drop };
}

/** Shared by the whole run, in the namespace `default`: keep tests apart by task queue and workflow id. */
export const testTemporal = once(async (): Promise<{ address: string; uiUrl: string }> => {
  const { startTemporal } = await import('../../src/runtime/embedded/temporal.js');
  const dataDir = await temporaryFolder();
  const { address, uiUrl } = await stoppedAtEnd(startTemporal({ dataDir, log, uiPort: 0 }));
  return { address, uiUrl };
});

export async function testEngine(): Promise<Engine> {
  return (await template()).engine;
}

/** For tests of concurrency: `await skipOnPglite(this)` in a test or a `before` hook. */
export async function skipOnPglite(test: { skip(): void }): Promise<void> {
  if ((await testEngine()) !== 'pglite') return;
  log('Skipped: PGlite runs one transaction at a time. Install PostgreSQL to test concurrency.');
  test.skip();
}
