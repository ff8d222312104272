import { timingSafeEqual } from 'node:crypto';
import { SYSTEM, type Actor, type Caller } from '../../domain/actor.js';
import { MINUTE, msBetween, systemClock } from '../../domain/clock.js';
import { invalidField, Refusal } from '../../domain/refusal.js';
import { badKeyName, keyNameTaken, unknownKey } from '../../messages/access.js';
import {
  addKeyIfNameFree,
  findKey,
  findLiveKey,
  findNewestKeyNamed,
  getKey,
  keysAfter,
  markKeyUsed,
  revokeKeyIfLive,
  type ApiKey,
} from '../../store/apiKeys.js';
import { audit } from '../../store/audit.js';
import type { Database, Transaction } from '../../store/database.js';
import type { IdempotencyKey } from '../../store/idempotency.js';
import { createOnce } from '../idempotency.js';
import type { Services } from '../services.js';
import { hashOf, newSecret } from './secrets.js';

/** The command line has no more than these. */
export type LocalServices = Pick<Services, 'db' | 'clock'>;
export type KeyRequest = Pick<ApiKey, 'name' | 'access'>;

const ADMIN_KEY: KeyRequest = { name: 'admin', access: 'write' };
const KEY_NAME = /^\P{C}{1,64}$/u;
const SHOWN_CHARACTERS = 10;

const newKey = () => `hk_${newSecret()}`;

async function storeKey(tx: Transaction, actor: Actor, { name, access }: KeyRequest, key: string, now: Date) {
  const stored = await addKeyIfNameFree(tx, {
    name,
    access,
    hash: hashOf(key),
    prefix: key.slice(0, SHOWN_CHARACTERS),
    createdBy: actor.name,
    createdAt: now,
  });
  if (stored)
    await audit(tx, actor, { action: 'key.created', subjects: [`key:${name}`], detail: { access } }, now);
  return stored;
}

/** Only the hash is kept, so a repeat under the same idempotency key gets `key: null`. */
export async function issueKey(
  { db, clock }: LocalServices,
  actor: Actor,
  { name: typedName, access }: KeyRequest,
  idempotencyKey: IdempotencyKey | null,
): Promise<ApiKey & { key: string | null }> {
  const name = typedName.trim();
  if (!KEY_NAME.test(name)) throw invalidField('name', 'bad_key_name', badKeyName);
  return db.transaction(async (tx) => {
    let key: string | null = null;
    const id = await createOnce(tx, idempotencyKey, async () => {
      key = newKey();
      const stored =
        name !== ADMIN_KEY.name && (await storeKey(tx, actor, { name, access }, key, clock.now()));
      if (stored) return stored.id;
      const text = keyNameTaken(name);
      throw new Refusal('conflict', 'key_name_taken', text, [{ field: 'name', text }]);
    });
    return { ...(await getKey(tx, id)), key };
  });
}

/** For when `HANDOVER_ADMIN_KEY` is unset. Only the first call makes a key, even if that one is revoked later. */
export const ensureAdminKey = (db: Database): Promise<string | null> =>
  db.transaction(async (tx) => {
    if (await findNewestKeyNamed(tx, ADMIN_KEY.name)) return null;
    const key = newKey();
    return (await storeKey(tx, SYSTEM, ADMIN_KEY, key, systemClock.now())) ? key : null;
  });

export const allKeys = (db: Database) => keysAfter(db, 0, null);

export const revokeApiKey = (
  { db, clock }: LocalServices,
  actor: Actor,
  which: { id: number } | { name: string },
) =>
  db.transaction(async (tx) => {
    const key = await ('id' in which ? findKey(tx, which.id) : findNewestKeyNamed(tx, which.name));
    if (!key) throw new Refusal('not_found', 'unknown_key', unknownKey);
    const now = clock.now();
    if (await revokeKeyIfLive(tx, key.id, now)) {
      await audit(tx, actor, { action: 'key.revoked', subjects: [`key:${key.name}`] }, now);
    }
  });

const keyCaller = ({ name, access }: KeyRequest): Caller => ({
  name: `key:${name}`,
  role: 'admin',
  memberId: null,
  readOnly: access === 'read',
  scope: null,
});

/** Null for a key that is wrong or revoked. */
export async function callerWithKey(
  { db, clock }: LocalServices,
  presented: string,
  adminKey: string | null | undefined,
): Promise<Caller | null> {
  const hash = hashOf(presented);
  if (adminKey && timingSafeEqual(hash, hashOf(adminKey))) return keyCaller(ADMIN_KEY);
  const key = await findLiveKey(db, hash);
  if (!key) return null;
  const now = clock.now();
  if (!key.lastUsedAt || msBetween(key.lastUsedAt, now) > MINUTE) await markKeyUsed(db, key.id, now);
  return keyCaller(key);
}
