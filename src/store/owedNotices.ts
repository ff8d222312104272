import sql from 'sql-template-tag';
import type { Notice } from '../domain/notice.js';
import type { Queryable } from './database.js';

export interface OwedNotice {
  id: number;
  kind: Notice['kind'];
  batchId: number;
  giverId: number;
  memberId: number | null;
  failures: number;
  dueAt: Date;
}

/** The soonest first. An `attention` notice keeps `attentionGapMs` from its batch's last one. */
export const owedNotices = (db: Queryable, attentionGapMs: number, limit: number) =>
  db.rows<OwedNotice>(sql`
    select n.id, n.kind, n.batch_id, b.giver_id, n.member_id, n.failures,
           greatest(n.created_at, n.retry_at, (
             select max(earlier.settled_at) + ${attentionGapMs}::float8 * interval '1 millisecond'
               from notices earlier
              where n.kind = 'attention' and earlier.kind = 'attention' and earlier.batch_id = n.batch_id
           )) as due_at
      from notices n join batches b on b.id = n.batch_id
     where n.settled_at is null
     order by due_at, n.id limit ${limit}`);

export const settleNotice = (
  db: Queryable,
  id: number,
  outcome: 'sent' | 'failed' | 'no_recipient',
  now: Date,
) => db.run(sql`update notices set settled_at = ${now}, outcome = ${outcome} where id = ${id}`);

export const postponeNotice = (db: Queryable, id: number, retryAt: Date) =>
  db.run(sql`update notices set failures = failures + 1, retry_at = ${retryAt} where id = ${id}`);

/** It leaves no row, so that a receiver's one digest can still be owed later. */
export const withdrawNotice = (db: Queryable, id: number) =>
  db.run(sql`delete from notices where id = ${id}`);

export interface Tally {
  /** All that were not cancelled. */
  total: number;
  unsent: number;
  needingPerson: number;
  /** Meant for the member, on their way to them, or theirs already. */
  given: number;
  /** Of those, the ones that are theirs already. */
  arrived: number;
}

export const tallyBatch = (db: Queryable, batchId: number, memberId: number | null) =>
  db.one<Tally>(sql`
    select count(*) as total,
           count(*) filter (where state = 'pending') as unsent,
           count(*) filter (where state = 'manual' or id in (
             select transfer_id from reviews where kind = 'pool_overdue' and closed_at is null)) as needing_person,
           count(*) filter (where receiver_id = ${memberId} and state in ('pending', 'initiated', 'completed')) as given,
           count(*) filter (where receiver_id = ${memberId} and state = 'completed') as arrived
      from transfers where batch_id = ${batchId} and state <> 'cancelled'`);
