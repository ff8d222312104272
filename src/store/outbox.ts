import sql from 'sql-template-tag';
import type { WakeTarget } from '../domain/workflows.js';
import type { Queryable, Transaction } from './database.js';
import { LIVE_CONFIRMATIONS } from './pairs.js';

/** The subject of a target that exists once. */
export const SINGLETON = [0];

/** Has the workflows woken, and started if need be, once the transaction commits. */
export async function wake(
  tx: Transaction,
  target: WakeTarget,
  subjectIds: number[],
  delayMs = 0,
): Promise<void> {
  if (subjectIds.length === 0) return;
  tx.wroteOutbox(target);
  await tx.run(sql`
    insert into outbox (target, subject_id, available_at)
    select distinct ${target}::text, subject_id, now() + ${delayMs}::float8 * interval '1 millisecond'
      from unnest(${subjectIds}::bigint[]) subject_id`);
}

/** After a change that any running workflow may have been waiting for, such as a new policy. */
export async function wakeAllOpen(tx: Transaction): Promise<void> {
  tx.wroteOutbox('batch');
  await tx.run(sql`
    insert into outbox (target, subject_id)
    select 'batch', id from batches where finished_at is null
    union all ${LIVE_CONFIRMATIONS}`);
}

export interface Wake {
  id: number;
  target: WakeTarget;
  subjectId: number;
}

/** Wake-ups of children and of the inbox come in floods, so each has a lane in which it holds up no other. */
const LANE_CONDITIONS = {
  transfer: sql`target = 'transfer'`,
  inbox: sql`target = 'inbox'`,
  others: sql`target not in ('transfer', 'inbox')`,
};
export type Lane = keyof typeof LANE_CONDITIONS;

export const laneFor = (target: WakeTarget): Lane =>
  target === 'transfer' || target === 'inbox' ? target : 'others';

/** A leased row comes back by itself if its relay dies before deleting it. */
export const leaseWakes = (db: Queryable, lane: Lane, limit: number, leaseMs: number) =>
  db.rows<Wake>(sql`
    update outbox set available_at = now() + ${leaseMs}::float8 * interval '1 millisecond'
     where id = any(array(
       select id from outbox
        where ${LANE_CONDITIONS[lane]} and available_at <= now()
        order by available_at limit ${limit} for update skip locked))
    returning id, target, subject_id`);

export const deleteWakes = (db: Queryable, ids: number[]) =>
  db.run(sql`delete from outbox where id = any(${ids}::bigint[])`);

export const postponeWakes = (db: Queryable, ids: number[], delayMs: number) =>
  db.run(sql`
    update outbox set available_at = now() + ${delayMs}::float8 * interval '1 millisecond'
     where id = any(${ids}::bigint[])`);
