import { readdir } from 'node:fs/promises';
import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PG_MIGRATE_LOCK_ID, runner } from 'node-pg-migrate';
import pg from 'pg';

const MIGRATIONS = fileURLToPath(new URL('../../migrations', import.meta.url));
const LEDGER = 'migrations';

export class NewerSchemaError extends Error {
  override name = 'NewerSchemaError';

  constructor(unknown: string[]) {
    super(
      `The database was migrated by a newer release of Handover (this one does not know ${unknown.join(', ')}). ` +
        'Run that release, or restore a backup from before the upgrade.',
    );
  }
}

async function connect(url: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  await client.connect().catch((cause: unknown) => {
    throw new Error(`Cannot connect to PostgreSQL at ${client.host}:${client.port} (DATABASE_URL).`, {
      cause,
    });
  });
  return client;
}

/** Tells whether there is a schema at all. */
async function refuseNewerSchema(client: pg.Client): Promise<boolean> {
  const ledger = await client.query('select where to_regclass($1) is not null', [`public.${LEDGER}`]);
  if (ledger.rowCount === 0) return false;
  const known = (await readdir(MIGRATIONS)).map((file) => parse(file).name);
  const { rows } = await client.query<{ name: string }>(
    `select name from public.${LEDGER} where name <> all($1) order by name`,
    [known],
  );
  if (rows.length > 0) throw new NewerSchemaError(rows.map(({ name }) => name));
  return true;
}

/** Changes nothing. Throws what `migrate` would if the database cannot be reached or is too new. */
export async function isMigrated(url: string): Promise<boolean> {
  const client = await connect(url);
  return refuseNewerSchema(client).finally(() => client.end());
}

/** Brings the schema up to date, wholly or not at all, and returns the names of the migrations applied. */
export async function migrate(url: string): Promise<string[]> {
  const client = await connect(url);
  try {
    // The runner's own lock belongs to the session, and on PGlite all connections share one session.
    // A transaction keeps a second process out on both engines. The runner commits it.
    await client.query('begin');
    await client.query('select pg_advisory_xact_lock($1)', [PG_MIGRATE_LOCK_ID]);
    await refuseNewerSchema(client);
    const applied = await runner({
      dbClient: client,
      dir: MIGRATIONS,
      migrationsTable: LEDGER,
      direction: 'up',
      noLock: true,
      singleTransaction: true,
      log: () => undefined,
    });
    return applied.map(({ name }) => name);
  } finally {
    await client.query('rollback').finally(() => client.end());
  }
}
