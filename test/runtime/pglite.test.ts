import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import pg from 'pg';
import sql from 'sql-template-tag';
import { type EmbeddedPostgres, startPostgres } from '../../src/runtime/embedded/postgres.js';
import { type Database, openDatabase } from '../../src/store/database.js';
import { migrate } from '../../src/store/migrate.js';
import { stoppedAtEnd, temporaryFolder } from '../support/servers.js';

describe('PGlite, where PostgreSQL cannot be had', () => {
  let dataDir: string;
  let server: EmbeddedPostgres;
  let db: Database;

  async function start(options = {}) {
    server = await stoppedAtEnd(startPostgres({ dataDir, ...options }));
    db = openDatabase({ url: server.url, onError: () => undefined });
  }
  async function stop() {
    await db.close();
    await server.stop();
  }
  const socketFolder = () => decodeURIComponent(new URL(server.url).hostname);

  before(async () => {
    dataDir = await temporaryFolder();
    await start({ preferPglite: true });
    await db.run(sql`create table numbers (value int primary key)`);
  });
  beforeEach(() => db.run(sql`delete from numbers`));
  after(stop);

  it('is closed to other users', async () => {
    assert.equal((await stat(socketFolder())).mode & 0o077, 0);
  });

  it('is migrated once by two who start together', async () => {
    const applied = await Promise.all([migrate(server.url), migrate(server.url)]);
    assert.equal(applied.filter((names) => names.length > 0).length, 1);
  });

  it('gives each of many connections its own answer, amid errors and transactions', async () => {
    const insert = (n: number) => sql`insert into numbers values (${n}) returning value`;
    const kinds = [
      async (n) => assert.deepEqual(await db.column(insert(n)), [n]),
      async (n) => assert.deepEqual(await db.transaction((tx) => tx.column(insert(n))), [n]),
      async (n) => assert.deepEqual(await db.column(sql`select length(${'x'.repeat(n * 500)})`), [n * 500]),
      (n) => assert.rejects(db.run(sql`select ${n}::int / 0`), /division by zero/),
      (n) =>
        assert.rejects(
          db.transaction((tx) => tx.run(insert(n)).then(() => tx.run(insert(n)))),
          /duplicate key/,
        ),
    ];
    const numbers = Array.from({ length: 300 }, (_, n) => n);
    await Promise.all(numbers.map((n) => kinds[n % kinds.length](n)));
    assert.deepEqual(
      await db.column(sql`select value from numbers order by value`),
      numbers.filter((n) => n % kinds.length < 2),
    );
  });

  it('rolls back the transaction of a client that leaves', async () => {
    const client = new pg.Client(server.url);
    await client.connect();
    await client.query('begin; insert into numbers values (1)');
    await client.end();
    assert.deepEqual(await db.column(sql`select value from numbers`), []);
  });

  it('stays the engine of its folder, and keeps the data', async () => {
    await db.run(sql`insert into numbers values (7)`);
    await stop();
    assert.equal(existsSync(socketFolder()), false);
    await start();
    assert.equal(server.engine, 'pglite');
    assert.deepEqual(await db.column(sql`select value from numbers`), [7]);
  });
});
