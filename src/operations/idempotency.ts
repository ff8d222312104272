import { Refusal } from '../domain/refusal.js';
import { keyReused } from '../messages/requests.js';
import type { Transaction } from '../store/database.js';
import { recordCreated, takeKey, type IdempotencyKey } from '../store/idempotency.js';

/** Runs `create` once per key, as the first step of its transaction. A repeat gets the first one's id. */
export async function createOnce(
  tx: Transaction,
  key: IdempotencyKey | null,
  create: () => Promise<number>,
): Promise<number> {
  if (!key) return create();
  const earlier = await takeKey(tx, key);
  if (earlier?.fingerprint === key.fingerprint) return earlier.createdId;
  if (earlier) throw new Refusal('conflict', 'idempotency_key_reused', keyReused);
  const id = await create();
  await recordCreated(tx, key, id);
  return id;
}
