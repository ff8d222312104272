import sql, { raw, type Sql } from 'sql-template-tag';
import type { State } from '../domain/states.js';
import { holdingKindOf, type Batch, type OwnWait, type Problem, type Transfer } from '../domain/transfer.js';
import { json, type Queryable, type Transaction } from './database.js';
import { noteNewRows } from './statistics.js';

export const TRANSFER_COLUMNS = raw(`
  t.id, t.batch_id, t.giver_id, coalesce(t.customer_id, t.group_id) as subject,
  case when t.group_id is null then 'customer' else 'group' end as kind, t.route, t.state, t.receiver_id,
  t.named_receiver_id, t.override_caps, t.failed_receivers, t.attempts_spent, t.basis, t.problem, t.deadline,
  t.pooled_at, t.claim_until, t.waiting_for, t.deferred_since, t.version`);

const transfersWhere = (condition: Sql) =>
  sql`select ${TRANSFER_COLUMNS} from transfers t where ${condition} order by subject`;

export const findTransfer = (db: Queryable, id: number) =>
  db.first<Transfer>(transfersWhere(sql`id = ${id}`));

export const getTransfers = (db: Queryable, ids: number[]) =>
  db.rows<Transfer>(transfersWhere(sql`id = any(${ids}::bigint[])`));

export const transfersInState = (db: Queryable, batchId: number, state: State) =>
  db.rows<Transfer>(transfersWhere(sql`batch_id = ${batchId} and state = ${state}`));

/** Those that need a decision: new, failed, let go by their receiver, or unclaimed when the claiming ended. */
export const undecided = (now: Date) => sql`
  t.closed_at is null and t.receiver_id is null and t.state <> 'manual'
  and (t.waiting_for is null or (t.pooled_at is null and t.claim_until <= ${now}))`;

export const undecidedTransfers = (db: Queryable, batchId: number, now: Date) =>
  db.rows<Transfer>(transfersWhere(sql`batch_id = ${batchId} and ${undecided(now)}`));

/** WeCom accepted an attempt, or may have. A call that it turned away does not count. */
const REACHED_WECOM = sql`
  exists (select from attempts where transfer_id = t.id
             and (accepted_at is not null or (sent_at is not null and ended_at is null)))`;

/** Those that wait to be sent, for the first time or again, and those that WeCom never took. */
export const unsentTransfers = (db: Queryable, batchId: number) =>
  db.rows<Transfer>(
    transfersWhere(sql`
      batch_id = ${batchId} and closed_at is null
      and (state in ('pending', 'retrying')
           or not ${REACHED_WECOM})`),
  );

export async function countByState(db: Queryable, batchId: number): Promise<Partial<Record<State, number>>> {
  const rows = await db.rows<{ state: State; total: number }>(
    sql`select state, count(*) as total from transfers where batch_id = ${batchId} group by state`,
  );
  return Object.fromEntries(rows.map(({ state, total }) => [state, total]));
}

export async function insertTransfers(
  tx: Transaction,
  batch: Batch,
  subjects: string[],
  overrideCaps: boolean,
  now: Date,
) {
  const inserted = await tx.rows<Transfer>(sql`
    with t as (
      insert into transfers (batch_id, giver_id, ${raw(`${holdingKindOf(batch)}_id`)}, route, named_receiver_id,
                             override_caps, created_at)
      select ${batch.id}, ${batch.giverId}, subject, ${batch.route}, ${batch.receiverId}, ${overrideCaps}, ${now}
        from unnest(${subjects}::text[]) subject order by subject collate "C"
      returning *
    )
    select ${TRANSFER_COLUMNS} from t order by subject`);
  await noteNewRows(tx, 'transfers', inserted.length);
  return inserted;
}

export interface StateChange {
  to: State;
  problem?: Problem;
  /** A new target, or null to clear it. It stays if this is left out. */
  receiverId?: number | null;
  /** The target is not to be tried again. */
  blame?: boolean;
  spendAttempt?: boolean;
  /** Set when a transfer is first sent. It stays for as long as WeCom may act. */
  deadline?: Date;
  /** WeCom has put the transfer off. */
  deferral?: { waitingFor: OwnWait; until: Date };
}

export interface MovedTransfer extends Transfer {
  previousState: State;
  wasPooled: boolean;
  child: 'none' | 'wanted' | 'started';
  /** An event about either side was held back while it was open. */
  cued: boolean;
}

export function setStateIfIn(tx: Transaction, ids: number[], from: State[], change: StateChange, now: Date) {
  const { to, problem, receiverId, deferral } = change;
  const keepsTarget = receiverId === undefined;
  return tx.rows<MovedTransfer>(sql`
    with moved as (
      update transfers t
         set state = ${to}, version = t.version + 1, problem = ${problem ? json(problem) : null},
             receiver_id = case when ${keepsTarget} then t.receiver_id else ${receiverId ?? null} end,
             failed_receivers = case when ${change.blame === true} and t.receiver_id is not null
                                     then t.failed_receivers || t.receiver_id else t.failed_receivers end,
             attempts_spent = t.attempts_spent + ${change.spendAttempt ? 1 : 0},
             deadline = case when ${keepsTarget && to !== 'pending'}
                             then coalesce(t.deadline, ${change.deadline ?? null}) end,
             waiting_for = ${deferral?.waitingFor ?? null}, not_before = ${deferral?.until ?? null}, pooled_at = null,
             deferred_since = case when ${keepsTarget} then coalesce(t.deferred_since, ${deferral ? now : null}) end,
             child = case when t.child = 'none' and t.group_id is null and ${to === 'initiated' || to === 'manual'}
                          then 'wanted' else t.child end,
             closed_at = ${to === 'completed' || to === 'cancelled' ? now : null}
        from transfers before
       where t.id = any(${ids}::bigint[]) and t.state = any(${from}::text[]) and before.id = t.id
      returning t.*, before.state as previous_state, before.pooled_at is not null as was_pooled,
                before.receiver_id as previous_receiver_id
    ), steps as (
      insert into transfer_steps (transfer_id, state, receiver_id, problem, occurred_at)
      select id, state, coalesce(receiver_id, previous_receiver_id), problem, ${now} from moved
    )
    select ${TRANSFER_COLUMNS}, previous_state, was_pooled, child, cued from moved t order by id`);
}

/** A person's decision gives a transfer a fresh start. Without a new receiver, a named one stays. */
export const startAfresh = (
  tx: Transaction,
  ids: number[],
  named: { memberId: number | null; overrideCaps: boolean } | null,
) =>
  tx.run(sql`
    update transfers
       set failed_receivers = '{}', attempts_spent = 0, basis = null,
           named_receiver_id = case when ${named === null} then named_receiver_id else ${named?.memberId ?? null} end,
           override_caps = coalesce(${named?.overrideCaps ?? null}, override_caps)
     where id = any(${ids}::bigint[])`);

export const putInPool = (tx: Transaction, ids: number[], now: Date) =>
  tx.run(sql`
    with forgotten as (delete from decided where transfer_id = any(${ids}::bigint[]))
    update transfers set waiting_for = 'claim', pooled_at = ${now}, basis = ${json({ by: 'sent_to_pool' })}
     where id = any(${ids}::bigint[])`);

/** What was offered for claiming and then rolled back may be offered again. */
export const forgetDecisions = (tx: Transaction, ids: number[]) =>
  tx.run(sql`
    with forgotten as (delete from decided where transfer_id = any(${ids}::bigint[]))
    update transfers set basis = null, claim_until = null where id = any(${ids}::bigint[])`);

export const switchToResignedRoute = (tx: Transaction, batchId: number) =>
  tx.run(sql`
    with stale as (
      update attempts a set old_results = null from transfers t
       where t.id = a.transfer_id and t.batch_id = ${batchId} and t.route = 'on_job' and a.sent_at is null
    )
    update transfers
       set route = 'resigned', deferred_since = null,
           not_before = case when waiting_for = 'slot' then null else not_before end
     where batch_id = ${batchId} and closed_at is null and route = 'on_job'`);

export const pooledBefore = (db: Queryable, before: Date) =>
  db.rows<Transfer>(
    transfersWhere(sql`
      waiting_for = 'claim' and pooled_at <= ${before}
      and not exists (select from reviews where transfer_id = t.id and kind = 'pool_overdue' and closed_at is null)`),
  );

export const namelessCustomers = (db: Queryable, ids: string[]) =>
  db.column<string>(
    sql`select id from customers where id = any(${ids}::text[]) and name is null and erased_at is null`,
  );

/** Those that went to WeCom and were not called off afterwards. */
export async function countSentTransfers(db: Queryable, batchId: number): Promise<number> {
  const { total } = await db.one<{ total: number }>(sql`
    select count(*) as total from transfers t
     where batch_id = ${batchId} and state in ('initiated', 'manual', 'completed') and ${REACHED_WECOM}`);
  return total;
}

/** WeCom is not carrying out the transfer `t`, or had no trace of it by its deadline. */
export const IDLE = sql`
  (not exists (select from attempts where transfer_id = t.id and ended_at is null and sent_at is not null)
   or (t.customer_id is not null and t.problem->>'code' = 'no_record'))`;

/** Those that something suggests are overtaken, while WeCom is not carrying them out. */
export const cuedAndIdle = (db: Queryable, among: string[] | null) =>
  db.rows<Transfer>(
    transfersWhere(sql`
      cued and closed_at is null
      and (${among === null} or customer_id = any(${among ?? []}::text[]) or group_id = any(${among ?? []}::text[]))
      and ${IDLE}`),
  );

export const markTransfersCued = (tx: Transaction, ids: number[]) =>
  tx.run(sql`update transfers set cued = true where id = any(${ids}::bigint[]) and not cued`);
