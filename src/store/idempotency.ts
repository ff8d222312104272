import sql from 'sql-template-tag';
import type { Queryable, Transaction } from './database.js';

export interface IdempotencyKey {
  actor: string;
  key: string;
  /** A hash of the route and the request. */
  fingerprint: string;
}

/** Takes the key, or waits for whoever has it to commit and returns what they made with it. */
export async function takeKey(tx: Transaction, { actor, key, fingerprint }: IdempotencyKey) {
  const taken = await tx.run(sql`
    insert into idempotency_keys (actor, key, fingerprint) values (${actor}, ${key}, ${fingerprint})
    on conflict do nothing`);
  if (taken > 0) return null;
  return tx.one<{ fingerprint: string; createdId: number }>(
    sql`select fingerprint, created_id from idempotency_keys where actor = ${actor} and key = ${key}`,
  );
}

export const recordCreated = (tx: Transaction, { actor, key }: IdempotencyKey, id: number) =>
  tx.run(sql`update idempotency_keys set created_id = ${id} where actor = ${actor} and key = ${key}`);

export const isKeyTaken = async (db: Queryable, { actor, key }: IdempotencyKey) =>
  (await db.run(sql`select from idempotency_keys where actor = ${actor} and key = ${key}`)) > 0;
