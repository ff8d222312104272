import sql, { raw } from 'sql-template-tag';
import type { Queryable } from './database.js';

export const KEY_ACCESS = ['read', 'write'] as const;
export type KeyAccess = (typeof KEY_ACCESS)[number];

export interface ApiKey {
  id: number;
  name: string;
  access: KeyAccess;
  prefix: string;
  createdBy: string;
  createdAt: Date;
  lastUsedAt: Date | null;
  revokedAt: Date | null;
}

const COLUMNS = raw('id, name, access, prefix, created_by, created_at, last_used_at, revoked_at');

type NewKey = Omit<ApiKey, 'id' | 'lastUsedAt' | 'revokedAt'> & { hash: Buffer };

export const addKeyIfNameFree = (db: Queryable, key: NewKey) =>
  db.first<ApiKey>(sql`
    insert into api_keys (name, access, hash, prefix, created_by, created_at)
    values (${key.name}, ${key.access}, ${key.hash}, ${key.prefix}, ${key.createdBy}, ${key.createdAt})
    on conflict do nothing returning ${COLUMNS}`);

export const getKey = (db: Queryable, id: number) =>
  db.one<ApiKey>(sql`select ${COLUMNS} from api_keys where id = ${id}`);

export const findKey = (db: Queryable, id: number) =>
  db.first<ApiKey>(sql`select ${COLUMNS} from api_keys where id = ${id}`);

/** Of the keys that have had this name, only the newest can still be live. */
export const findNewestKeyNamed = (db: Queryable, name: string) =>
  db.first<ApiKey>(sql`select ${COLUMNS} from api_keys where name = ${name} order by id desc limit 1`);

export const findLiveKey = (db: Queryable, hash: Buffer) =>
  db.first<ApiKey>(sql`select ${COLUMNS} from api_keys where hash = ${hash} and revoked_at is null`);

export const keysAfter = (db: Queryable, afterId: number, limit: number | null) =>
  db.rows<ApiKey>(sql`select ${COLUMNS} from api_keys where id > ${afterId} order by id limit ${limit}`);

export const markKeyUsed = (db: Queryable, id: number, now: Date) =>
  db.run(sql`update api_keys set last_used_at = ${now} where id = ${id}`);

export const revokeKeyIfLive = (db: Queryable, id: number, now: Date) =>
  db.run(sql`update api_keys set revoked_at = ${now} where id = ${id} and revoked_at is null`);
