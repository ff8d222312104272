/** A pair is a giver, a receiver and a route, because that is how WeCom reports results. */
import sql from 'sql-template-tag';
import type { Pair } from '../domain/attempt.js';
import type { Queryable, Transaction } from './database.js';

export async function ensurePair(tx: Transaction, { giverId, receiverId, route }: Omit<Pair, 'id'>) {
  const pair = sql`giver_id = ${giverId} and receiver_id = ${receiverId} and route = ${route}`;
  const { id } = await tx.one<{ id: number }>(sql`
    with made as (
      insert into pairs (giver_id, receiver_id, route) select ${giverId}, ${receiverId}, ${route}
       where not exists (select from pairs where ${pair}) returning id
    )
    select id from made union all select id from pairs where ${pair}`);
  return id;
}

export const findPair = (db: Queryable, id: number) =>
  db.first<Pair>(sql`select id, giver_id, receiver_id, route from pairs where id = ${id}`);

export const markPairRead = (tx: Transaction, id: number, readAt: Date) =>
  tx.run(
    sql`update pairs set read_at = greatest(read_at, ${readAt}), failures = 0, retry_at = null where id = ${id}`,
  );

export const pairsOfTransfers = (db: Queryable, transferIds: number[]) =>
  db.column<number>(sql`
    select distinct pair_id from attempts where transfer_id = any(${transferIds}::bigint[]) and pair_id is not null`);

export const postponePair = (tx: Transaction, id: number, retryAt: Date) =>
  tx.run(sql`update pairs set failures = failures + 1, retry_at = ${retryAt} where id = ${id}`);

/** What decides when sent attempts are next read. Those of one call are mostly alike, and share a row. */
export interface PairWait {
  pairId: number;
  readAt: Date | null;
  failures: number;
  retryAt: Date | null;
  live: boolean;
  calledAt: Date;
  cuedAt: Date | null;
  /** Null unless it is still to be kept. */
  deadline: Date | null;
}

export const pairWaits = (db: Queryable, giverId: number) =>
  db.rows<PairWait>(sql`
    select distinct p.id as pair_id, p.read_at, p.failures, p.retry_at, a.ended_at is null as live, a.called_at,
           a.cued_at, case when t.state = 'initiated' then t.deadline end as deadline
      from pairs p join attempts a on a.pair_id = p.id join transfers t on t.id = a.transfer_id
     where p.giver_id = ${giverId} and t.closed_at is null and a.sent_at is not null
       and a.outcome is distinct from 'completed'`);

export const hasLiveAttempts = async (db: Queryable, giverId: number): Promise<boolean> =>
  (await db.first(sql`
    select from pairs p join attempts a on a.pair_id = p.id
     where p.giver_id = ${giverId} and a.ended_at is null and a.outcome is distinct from 'completed' limit 1`)) !==
  undefined;

/** As rows of the outbox: the givers whose transfers WeCom may still carry out. */
export const LIVE_CONFIRMATIONS = sql`
  select distinct 'confirmation', giver_id from attempts a join pairs p on p.id = a.pair_id where a.ended_at is null`;
