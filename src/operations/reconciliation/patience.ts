import type { Due } from '../../domain/workflows.js';
import { fewestFailures } from '../../store/corp/checkpoint.js';
import type { Queryable } from '../../store/database.js';

/** A read that fails this often in a row is given up, and the run goes on with the rest. */
export const MAX_FAILURES = 6;

const FIRST_PAUSE_MS = 250;

/** When to go on: at once, after a pause if all that is left has failed, or never if it has been given up. */
export async function dueAgain(
  db: Queryable,
  id: number,
  among: 'lists' | 'checks',
  blockedMs: number,
): Promise<Due> {
  const failures = await fewestFailures(db, id, among);
  if (failures === null || failures >= MAX_FAILURES) return { inMs: null };
  return { inMs: Math.max(blockedMs, failures === 0 ? 0 : FIRST_PAUSE_MS * 2 ** failures) };
}
