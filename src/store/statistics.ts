import sql, { raw } from 'sql-template-tag';
import type { Transaction } from './database.js';

const MANY_ROWS = 1000;

/**
 * Most of the time nothing is open, and a planner that still believes so reads all open rows once for each of
 * them: 40 s for a departure of 20,000. Autovacuum would tell it only a minute later.
 */
export async function noteNewRows(
  tx: Transaction,
  table: 'transfers' | 'attempts',
  rows: number,
): Promise<void> {
  if (rows >= MANY_ROWS) await tx.run(sql`analyze (skip_locked) ${raw(table)}`);
}
