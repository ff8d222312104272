import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import sql from 'sql-template-tag';
import { migrate, NewerSchemaError } from '../../src/store/migrate.js';
import { createTestDatabase, type TestDatabase } from '../support/servers.js';

describe('migrate', () => {
  let database: TestDatabase;
  beforeEach(async () => (database = await createTestDatabase()));
  afterEach(() => database.drop());

  async function empty() {
    await database.db.run(sql`drop schema public, reports cascade`);
    await database.db.run(sql`create schema public`);
  }

  it('applies each migration once when several processes start together', async () => {
    await empty();
    const applied = await Promise.all([1, 2, 3].map(() => migrate(database.url)));
    const files = await readdir(new URL('../../migrations', import.meta.url));
    assert.deepEqual(
      applied.flat().map((name) => `${name}.sql`),
      files.sort(),
    );
    assert.deepEqual(await database.db.column(sql`select count(*) from installation`), [1]);
  });

  it('leaves nothing behind when a migration fails', async () => {
    await empty();
    await database.db.run(sql`create table transfers (id int)`);
    await assert.rejects(migrate(database.url), /"transfers" already exists/);
    const tables = await database.db.column(sql`select tablename from pg_tables where schemaname = 'public'`);
    assert.deepEqual(tables, ['transfers']);
  });

  it('refuses the schema of a newer release', async () => {
    await database.db.run(sql`insert into migrations (name, run_on) values ('999_future', now())`);
    await assert.rejects(migrate(database.url), NewerSchemaError);
    await assert.rejects(migrate(database.url), /newer release.*999_future/);
  });
});
