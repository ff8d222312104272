/** Working tables keep a row for as long as it can matter. The record (transfers, owners, feed, audit) is kept. */
import sql from 'sql-template-tag';
import type { Queryable } from './database.js';

/** At one poll, so that a backlog never makes a long transaction. */
const ROWS_AT_A_TIME = 50_000;

/** Ids grow with time, so the oldest rows are found without an index of their own. */
export const pruneInbox = (db: Queryable, before: Date) =>
  db.run(sql`
    delete from inbox
     where id < (select min(id) + ${ROWS_AT_A_TIME} from inbox) and processed_at < ${before}
       and (select received_at from inbox order by id limit 1) < ${before}`);

export const pruneIdempotencyKeys = (db: Queryable, before: Date) =>
  db.run(sql`delete from idempotency_keys where created_at < ${before}`);
