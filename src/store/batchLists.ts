/** Batches as people read them. Whoever sees a batch only as a receiver sees only their own share of it. */
import sql, { type Sql } from 'sql-template-tag';
import type { State, WaitingFor } from '../domain/states.js';
import type { Batch, BatchKind, HoldingKind, Skipped } from '../domain/transfer.js';
import { allOf, byIdIn, ifGiven } from './conditions.js';
import type { Queryable } from './database.js';
import {
  ADDRESSEE,
  memberNamed,
  transferWithin,
  waitingFor,
  waitingUntil,
  within,
  type Scope,
} from './listing.js';

export interface BatchRow extends Omit<Batch, 'skipped'> {
  from: string;
  fromName: string;
  to: string | null;
  toName: string | null;
  createdByName: string | null;
  counts: Partial<Record<State, number>>;
}

export interface BatchFilter {
  ids?: number[];
  from?: string;
  to?: string;
  kind?: BatchKind[];
  open?: boolean;
  gate?: NonNullable<Batch['gate']>;
  /** The id below which the page begins. */
  cursor?: number;
  limit: number;
}

const givesTo = (memberIds: Sql): Sql => sql`
  (b.receiver_id = any(${memberIds})
   or b.id in (select batch_id from transfers t where ${ADDRESSEE} = any(${memberIds})))`;

/** Newest first. */
export function listBatchRows(db: Queryable, scope: Scope, { limit, ...filter }: BatchFilter) {
  const conditions = allOf([
    ifGiven(scope, (ids) => sql`(b.giver_id = any(${ids}::int[]) or ${givesTo(sql`${ids}::int[]`)})`),
    ifGiven(filter.ids, (ids) => sql`b.id = any(${ids}::bigint[])`),
    ifGiven(filter.from, (from) => sql`b.giver_id = ${memberNamed(from)}`),
    ifGiven(filter.to, (to) => givesTo(sql`array[${memberNamed(to)}]`)),
    ifGiven(filter.kind, (kinds) => sql`b.kind = any(${kinds}::text[])`),
    ifGiven(filter.open, (open) => (open ? sql`b.finished_at is null` : sql`b.finished_at is not null`)),
    ifGiven(filter.gate, (gate) => sql`b.gate = ${gate} and b.finished_at is null`),
    ifGiven(filter.cursor, (id) => sql`b.id < ${id}`),
  ]);
  return db.rows<BatchRow>(sql`
    select b.id, b.kind, b.route, b.giver_id, b.receiver_id, b.workflow_id, b.departed_at, b.gate, b.gate_cause,
           b.answer_by, b.needs_consent, b.start_at, b.send_at, b.message, b.note, b.created_by, b.created_at,
           b.finished_at, giver.userid as "from", giver.name as from_name, receiver.userid as "to",
           receiver.name as to_name, creator.name as created_by_name,
           (select coalesce(jsonb_object_agg(state, total), '{}')
              from (select state, count(*) as total from transfers t
                     where t.batch_id = b.id and ${transferWithin(scope)} group by 1) states) as counts
      from (select * from batches b where ${conditions} order by b.id desc limit ${limit}) b
      join members giver on giver.id = b.giver_id
      left join members receiver on receiver.id = b.receiver_id
      left join members creator
             on lower(creator.userid) = lower(b.created_by) and b.created_by not in ('system', 'temporal')
     order by b.id desc`);
}

export interface WaitRow {
  batchId: number;
  for: WaitingFor;
  count: number;
  until: Date | null;
}

/** The commonest wait first. */
export const listBatchWaits = (db: Queryable, scope: Scope, batchIds: number[], now: Date) =>
  db.rows<WaitRow>(sql`
    select b.id as batch_id, ${waitingFor(now)} as "for", sum(t.total)::int as count, min(${waitingUntil(now)}) as until
      from (select batch_id, state, waiting_for, count(*) as total, min(claim_until) as claim_until,
                   min(not_before) as not_before
              from transfers t
             where t.batch_id = any(${batchIds}::bigint[]) and t.state = 'pending' and ${transferWithin(scope)}
             group by 1, 2, 3) t
      join batches b on b.id = t.batch_id
     group by 1, 2 order by 3 desc, 2`);

export const listBatchShares = (db: Queryable, scope: Scope, batchId: number) =>
  db.rows<{ memberId: number; member: string; name: string; count: number; completed: number }>(sql`
    select member_id, m.userid as member, m.name, count, completed
      from (select ${ADDRESSEE} as member_id, count(*), count(*) filter (where t.state = 'completed') as completed
              from transfers t
             where t.batch_id = ${batchId} and t.state <> 'cancelled' and ${transferWithin(scope)} group by 1) shares
      join members m on m.id = member_id
     order by count desc, m.id`);

export async function skippedOf(db: Queryable, scope: Scope, batchId: number): Promise<Skipped[]> {
  const lists = await db.column<Skipped[]>(
    sql`select skipped from batches where id = ${batchId} and ${within(scope, sql`giver_id`)}`,
  );
  return lists.flat();
}

export async function holdingNames(db: Queryable, kind: HoldingKind, ids: string[]) {
  const rows = await db.rows<{ id: string; name: string | null }>(
    sql`select id, name from ${byIdIn(`${kind}s`, ids)}`,
  );
  return new Map(rows.map(({ id, name }) => [id, name]));
}
