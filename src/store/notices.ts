import sql from 'sql-template-tag';
import type { Notice } from '../domain/notice.js';
import type { Transaction } from './database.js';
import { SINGLETON, wake } from './outbox.js';

/** A notice is sent after the commit, by a workflow of its own, so its failure holds up nothing. */
const GATHERING_MS = 1000;

export async function oweNotice(
  tx: Transaction,
  { kind, batchId, memberId }: Notice,
  now: Date,
): Promise<void> {
  const owed = await tx.run(sql`
    insert into notices (kind, batch_id, member_id, created_at)
    values (${kind}, ${batchId}, ${memberId ?? null}, ${now}) on conflict do nothing`);
  if (owed > 0) await wake(tx, 'notices', SINGLETON, GATHERING_MS);
}
