/** What waits to be sent. A queue is one batch's transfers to one receiver; a shard is one call's worth of it. */
import sql from 'sql-template-tag';
import type { ResultSummary } from '../domain/attempt.js';
import type { Period } from '../domain/calendar.js';
import type { HoldingKind, Route, Transfer } from '../domain/transfer.js';
import { json, type Queryable, type Transaction } from './database.js';
import { TRANSFER_COLUMNS } from './transfers.js';

export interface Queue {
  batchId: number;
  receiverId: number;
  route: Route;
  /** Unanswered calls that are to be made again. */
  resend: boolean;
  /** Null if some may go at once. */
  notBefore: Date | null;
}

const WAITING = sql`
  transfers t join attempts a on a.transfer_id = t.id and a.ended_at is null
   and t.closed_at is null and (t.state = 'pending' or (t.state = 'initiated' and a.resend))`;

const within = ({ batchId, receiverId, route, resend }: Queue) => sql`
  t.batch_id = ${batchId} and t.receiver_id = ${receiverId}
  and coalesce(a.route, t.route) = ${route} and a.resend = ${resend}`;

/**
 * Whoever has waited longest for a shard comes first. A pending transfer's attempt is unsent and says nothing
 * that its own row does not, so a large batch is spared the join.
 */
export const queuesOf = (db: Queryable, batchId: number) =>
  db.rows<Queue>(sql`
    select queue.* from (
      select batch_id, receiver_id, route, resend,
             case when bool_and(not_before is not null) then min(not_before) end as not_before
        from (select batch_id, receiver_id, route, false as resend, not_before from transfers
               where batch_id = ${batchId} and state = 'pending' and receiver_id is not null
              union all
              select t.batch_id, t.receiver_id, a.route, true, t.not_before from ${WAITING}
               where t.batch_id = ${batchId} and t.state = 'initiated') waiting
       group by 1, 2, 3, 4
    ) queue join members m on m.id = queue.receiver_id
    order by m.last_received_at nulls first, m.id`);

export interface QueuedTransfer extends Transfer {
  isDue: boolean;
  knowsOldResults: boolean;
}

export const queuedTransfers = (db: Queryable, queue: Queue, now: Date) =>
  db.rows<QueuedTransfer>(sql`
    select ${TRANSFER_COLUMNS}, coalesce(t.not_before <= ${now}, true) as is_due,
           a.old_results is not null as knows_old_results
      from ${WAITING} where ${within(queue)} order by t.id`);

export const saveOldResults = (
  tx: Transaction,
  seen: { transferId: number; old: ResultSummary }[],
  receiverId: number,
) =>
  tx.run(sql`
    update attempts a set old_results = seen.old
      from jsonb_to_recordset(${json(seen)}::jsonb) as seen ("transferId" bigint, old jsonb)
     where a.transfer_id = seen."transferId" and a.receiver_id = ${receiverId}
       and a.ended_at is null and a.sent_at is null`);

export const holdUntil = (
  tx: Transaction,
  transferIds: number[],
  until: Date | null,
  waitingFor: 'daily_limit' | null,
) =>
  tx.run(sql`
    update transfers set not_before = ${until}, waiting_for = ${waitingFor}
     where id = any(${transferIds}::bigint[]) and state in ('pending', 'initiated', 'manual')`);

/** Unsent, with a receiver, and kept back by nothing of their own but a daily limit. */
export const transfersInLine = (db: Queryable, batchId: number) =>
  db.rows<Pick<Transfer, 'id' | 'receiverId' | 'overrideCaps'> & { notBefore: Date | null }>(sql`
    select id, receiver_id, override_caps, not_before from transfers
     where batch_id = ${batchId} and state = 'pending' and receiver_id is not null
       and coalesce(waiting_for, 'daily_limit') = 'daily_limit' order by id`);

/**
 * What these members gave or got during a day. What WeCom turned away at once does not count. A call of the day
 * before counts too if it was answered or repeated on this one, or may yet be.
 */
export async function sentDuring(
  db: Queryable,
  day: Period,
  kind: HoldingKind,
  side: 'giver' | 'receiver',
  memberIds: number[],
): Promise<Map<number, number>> {
  const member = side === 'giver' ? sql`t.giver_id` : sql`a.receiver_id`;
  const rows = await db.rows<{ id: number; total: number }>(sql`
    select ${member} as id, count(*) as total from attempts a join transfers t on t.id = a.transfer_id
     where a.sent_at >= ${day.from}::timestamptz - interval '1 day' and a.sent_at < ${day.to} and a.kind = ${kind}
       and (greatest(a.called_at, a.accepted_at) >= ${day.from} or (a.accepted_at is null and a.ended_at is null))
       and ${member} = any(${memberIds}::int[]) and coalesce(a.outcome, 'completed') = 'completed'
     group by 1`);
  return new Map(rows.map(({ id, total }) => [id, total]));
}

export interface Pace {
  id: number;
  lastGaveAt: Date | null;
  lastReceivedAt: Date | null;
  /** A call that names this member is in flight, at most until then. */
  busyUntil: Date | null;
}

export const pacesOf = (db: Queryable, memberIds: number[]) =>
  db.rows<Pace>(
    sql`select id, last_gave_at, last_received_at, busy_until from members where id = any(${memberIds}::int[])`,
  );

export interface Turn {
  giverId: number;
  receiverId: number;
  startedAt: Date;
  endsBy: Date;
}

export const beginTurn = (tx: Transaction, { giverId, receiverId, startedAt, endsBy }: Turn) =>
  tx.run(sql`
    update members
       set busy_until = ${endsBy},
           last_gave_at = case when id = ${giverId} then ${startedAt} else last_gave_at end,
           last_received_at = case when id = ${receiverId} then ${startedAt} else last_received_at end
     where id in (${giverId}, ${receiverId})`);

/** A call of which WeCom took nothing does not use up the receiver's pace. */
export const endTurn = (tx: Transaction, { giverId, receiverId, endsBy }: Turn, tookAny: boolean) =>
  tx.run(sql`
    update members
       set busy_until = null,
           last_received_at = case when ${tookAny} or id <> ${receiverId} then last_received_at end
     where id in (${giverId}, ${receiverId}) and busy_until = ${endsBy}`);
