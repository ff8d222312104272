/**
 * Temporal works off the starts of children in one queue with every other workflow's tasks. Batches that have
 * many to start therefore take turns, or fifty leavers would keep a hand-over waiting behind thousands.
 */
import sql from 'sql-template-tag';
import type { Queryable, Transaction } from './database.js';

/** Fewer than this, such as the children of one paced shard, wait for no turn. */
const BULK = 100;

const hasBulk = (batchId: number) =>
  sql`(select count(*) from (select from transfers where batch_id = ${batchId} and child = 'wanted' limit ${BULK}) few) = ${BULK}`;

/** When the turn that keeps this batch waiting ends at the latest. Null if it need not wait. */
export const turnAwaitedBy = async (db: Queryable, batchId: number, now: Date): Promise<Date | null> =>
  (
    await db.column<Date>(
      sql`select ends_at from children_turn where batch_id <> ${batchId} and ends_at > ${now} and ${hasBulk(batchId)}`,
    )
  )[0] ?? null;

export const takeTurnIfFree = (db: Queryable, batchId: number, now: Date, endsAt: Date) =>
  db.run(sql`
    update children_turn set batch_id = ${batchId}, ends_at = ${endsAt}
     where (coalesce(batch_id, ${batchId}) = ${batchId} or ends_at <= ${now}) and ${hasBulk(batchId)}`);

/** Returns the batch that has it now, if this one had it and another waits. */
export const handTurnOn = (tx: Transaction, batchId: number, endsAt: Date) =>
  tx.column<number>(sql`
    with handed as (
      update children_turn
         set ends_at = ${endsAt},
             batch_id = (select batch_id from transfers where child = 'wanted' and batch_id <> ${batchId}
                          group by 1 having count(*) >= ${BULK} order by batch_id < ${batchId}, batch_id limit 1)
       where batch_id = ${batchId} returning batch_id
    )
    select batch_id from handed where batch_id is not null`);
