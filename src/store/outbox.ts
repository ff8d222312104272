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

/** These are woken in floods, so each has a lane in which it holds up no other. */
const OWN_LANES = ['transfer', 'inbox', 'notices'] as const;
export const LANES = [...OWN_LANES, 'others'] as const;
export type Lane = (typeof LANES)[number];

export const laneFor = (target: WakeTarget): Lane => OWN_LANES.find((lane) => lane === target) ?? 'others';

const inLane = (lane: Lane) =>
  lane === 'others' ? sql`target <> all(${OWN_LANES}::text[])` : sql`target = ${lane}`;

/** A leased row comes back by itself if its relay dies before deleting it. */
export const leaseWakes = (db: Queryable, lane: Lane, limit: number, leaseMs: number) =>
  db.rows<Wake>(sql`
    update outbox set available_at = now() + ${leaseMs}::float8 * interval '1 millisecond'
     where id = any(array(
       select id from outbox
        where ${inLane(lane)} and available_at <= now()
        order by available_at limit ${limit} for update skip locked))
    returning id, target, subject_id`);

export const deleteWakes = (db: Queryable, ids: number[]) =>
  db.run(sql`delete from outbox where id = any(${ids}::bigint[])`);

export const postponeWakes = (db: Queryable, ids: number[], delayMs: number) =>
  db.run(sql`
    update outbox set available_at = now() + ${delayMs}::float8 * interval '1 millisecond'
     where id = any(${ids}::bigint[])`);
