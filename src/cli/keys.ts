import { SYSTEM } from '../domain/actor.js';
import { systemClock as clock } from '../domain/clock.js';
import { allKeys, issueKey, revokeApiKey } from '../operations/access/keys.js';
import type { Database } from '../store/database.js';

export async function listKeys(db: Database): Promise<void> {
  const keys = await allKeys(db);
  const rows = keys.map(({ id, name, access, prefix, lastUsedAt, revokedAt }) => [
    id,
    {
      name,
      access,
      key: `${prefix}…`,
      'last used': lastUsedAt?.toISOString() ?? 'never',
      revoked: revokedAt?.toISOString() ?? 'no',
    },
  ]);
  if (rows.length === 0) console.log('There are no API keys.');
  else console.table(Object.fromEntries(rows));
}

/** Only the key goes to standard output, so that a script can capture it. */
export async function createKey(db: Database, name: string, { readOnly = false } = {}): Promise<void> {
  const made = await issueKey({ db, clock }, SYSTEM, { name, access: readOnly ? 'read' : 'write' }, null);
  console.error(`Made the ${made.access} key "${made.name}". It is shown only this once:`);
  console.log(made.key);
}

export async function revokeKey(db: Database, name: string): Promise<void> {
  await revokeApiKey({ db, clock }, SYSTEM, { name });
  console.log(`The key "${name}" is revoked.`);
}
