/** What the workflows need to know of the stored state, and which of them should be running. */
import sql, { type Sql } from 'sql-template-tag';
import type { State } from '../domain/states.js';
import type { BatchKind } from '../domain/transfer.js';
import type { WakeTarget } from '../domain/workflows.js';
import { json, type Queryable, type Transaction } from './database.js';
import { LIVE_CONFIRMATIONS } from './pairs.js';
import { undecided } from './transfers.js';

export interface ChildRow {
  transferId: number;
  batchWorkflowId: string;
  customer: string;
  giver: string;
  receiver: string | null;
  state: State;
  version: number;
  problem: string | null;
  deadline: Date | null;
}

const childrenWhere = (condition: Sql) => sql`
  select t.id as transfer_id, b.workflow_id as batch_workflow_id, t.customer_id as customer, giver.userid as giver,
         receiver.userid as receiver, t.state, t.version, t.problem->>'code' as problem, t.deadline
    from transfers t join batches b on b.id = t.batch_id join members giver on giver.id = t.giver_id
    left join members receiver on receiver.id = t.receiver_id
   where t.customer_id is not null and ${condition}`;

export const childrenOf = (db: Queryable, transferIds: number[]) =>
  db.rows<ChildRow>(childrenWhere(sql`t.id = any(${transferIds}::bigint[])`));

/** Those that a person is needed for come first, then those still open. */
export const wantedChildren = (db: Queryable, batchId: number, limit: number) =>
  db.rows<ChildRow>(sql`
    ${childrenWhere(sql`t.batch_id = ${batchId} and t.child = 'wanted'`)}
    order by t.state <> 'manual', t.closed_at is not null, t.id limit ${limit}`);

/** Returns those that have changed since their child's input was read. */
export const markChildrenStarted = (tx: Transaction, started: { transferId: number; version: number }[]) =>
  tx.column<number>(sql`
    with marked as (
      update transfers t set child = 'started'
        from jsonb_to_recordset(${json(started)}::jsonb) as started ("transferId" bigint, version int)
       where t.id = started."transferId" returning t.id, t.version <> started.version as has_changed
    )
    select id from marked where has_changed`);

/** Returns their batches. */
export const wantChildrenAgain = (tx: Transaction, transferIds: number[]) =>
  tx.column<number>(sql`
    update transfers set child = 'wanted'
     where id = any(${transferIds}::bigint[]) and child = 'started' and closed_at is null returning batch_id`);

export interface BatchWork {
  hasUndecided: boolean;
  wantsChildren: boolean;
  claimingEndsAt: Date | null;
  /** When a sent group's owner is next to be read. */
  groupCheckAt: Date | null;
}

export const workOf = (db: Queryable, batchId: number, now: Date) =>
  db.one<BatchWork>(sql`
    select coalesce(bool_or(${undecided(now)}), false) as has_undecided,
           coalesce(bool_or(t.child = 'wanted'), false) as wants_children,
           min(t.claim_until) filter (where t.waiting_for = 'claim' and t.pooled_at is null) as claiming_ends_at,
           min(coalesce(t.not_before, ${now})) filter (
             where t.group_id is not null and exists (
               select from attempts where transfer_id = t.id and ended_at is null and sent_at is not null
                  and not (resend and t.state = 'initiated'))) as group_check_at
      from transfers t where t.batch_id = ${batchId}`);

export interface BatchAddress {
  id: number;
  kind: BatchKind;
  workflowId: string;
  giver: string;
  receiver: string | null;
  shouldRun: boolean;
}

const BATCH_SHOULD_RUN = sql`
  (b.finished_at is null or exists (select from transfers where batch_id = b.id and child = 'wanted'))`;

export const batchAddresses = (db: Queryable, ids: number[]) =>
  db.rows<BatchAddress>(sql`
    select b.id, b.kind, b.workflow_id, giver.userid as giver, receiver.userid as receiver,
           ${BATCH_SHOULD_RUN} as should_run
      from batches b join members giver on giver.id = b.giver_id left join members receiver on receiver.id = b.receiver_id
     where b.id = any(${ids}::bigint[])`);

export const confirmationAddresses = (db: Queryable, giverIds: number[]) =>
  db.rows<{ id: number; giver: string; shouldRun: boolean }>(sql`
    select m.id, m.userid as giver,
           exists (select from pairs p join attempts a on a.pair_id = p.id join transfers t on t.id = a.transfer_id
                    where p.giver_id = m.id and a.outcome is distinct from 'completed' and t.closed_at is null) as should_run
      from members m where m.id = any(${giverIds}::int[])`);

/** What has work to do and no wake-up on its way. */
export const expectedExecutions = (db: Queryable) =>
  db.rows<{ target: Exclude<WakeTarget, 'schedules'>; subjectId: number }>(sql`
    select 'batch' as target, id as subject_id from batches where finished_at is null
    union select 'batch', batch_id from transfers where child = 'wanted'
    union select 'transfer', id from transfers where closed_at is null and child = 'started'
    union ${LIVE_CONFIRMATIONS}
    union select 'inbox', lane from inbox where processed_at is null
    union select 'notices', 0 where exists (select from notices where settled_at is null)
    except select target, subject_id from outbox`);

export const closedTransfersAmong = (db: Queryable, children: { batchId: number; customer: string }[]) =>
  db.column<number>(sql`
    select t.id from jsonb_to_recordset(${json(children)}::jsonb) as child ("batchId" bigint, customer text)
      join transfers t on t.customer_id = child.customer and t.batch_id = child."batchId"
     where t.closed_at is not null and t.child = 'started'
    except select subject_id from outbox where target = 'transfer'`);
