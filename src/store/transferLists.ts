/** Transfers as people read them, with names beside the ids. */
import sql, { raw, type Sql } from 'sql-template-tag';
import type { State, WaitingFor } from '../domain/states.js';
import type { Problem, Route, Transfer } from '../domain/transfer.js';
import { allOf, ifGiven } from './conditions.js';
import { fewCustomersFound } from './customerRecords.js';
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

export interface TransferRow extends Pick<
  Transfer,
  | 'id'
  | 'giverId'
  | 'kind'
  | 'route'
  | 'state'
  | 'basis'
  | 'problem'
  | 'deadline'
  | 'pooledAt'
  | 'attemptsSpent'
> {
  batch: number;
  batchWorkflowId: string;
  note: string | null;
  customer: string | null;
  customerName: string | null;
  group: string | null;
  groupName: string | null;
  from: string;
  fromName: string;
  to: string | null;
  toName: string | null;
  waitingFor: WaitingFor | null;
  waitingUntil: Date | null;
  expectedAt: Date | null;
  createdAt: Date;
  closedAt: Date | null;
}

export interface TransferFilter {
  id?: number;
  batch?: number;
  state?: State[];
  waitingFor?: WaitingFor[];
  customer?: string;
  group?: string;
  from?: string;
  to?: string;
  /** Part of the customer's or the group's name. */
  search?: string;
  order?: 'oldest' | 'newest';
  /** The id after which the page begins. */
  cursor?: number;
  /** Null for all. */
  limit: number | null;
}

const nameHolds = (part: string) => sql`
  position(lower(${part}) in lower(coalesce(
    (select name from customers where id = t.customer_id), (select name from groups where id = t.group_id)))) > 0`;

/** A rare name would otherwise be looked up for every transfer that there has ever been. */
async function searching(db: Queryable, part: string): Promise<Sql> {
  const customers = await fewCustomersFound(db, part);
  if (!customers) return nameHolds(part);
  const groups = sql`array(select id from groups where position(lower(${part}) in lower(name)) > 0)`;
  return sql`(t.customer_id = any(${customers}::text[]) or t.group_id = any(${groups})) and ${nameHolds(part)}`;
}

const matching = (filter: TransferFilter, now: Date): Sql =>
  allOf([
    ifGiven(filter.id, (id) => sql`t.id = ${id}`),
    ifGiven(filter.batch, (batch) => sql`t.batch_id = ${batch}`),
    // Only with plain equality does the index give the rows in the order of their ids.
    ifGiven(filter.state, (states) =>
      states.length === 1 ? sql`t.state = ${states[0]}` : sql`t.state = any(${states}::text[])`,
    ),
    ifGiven(
      filter.waitingFor,
      (waits) => sql`t.state = 'pending' and ${waitingFor(now)} = any(${waits}::text[])`,
    ),
    ifGiven(filter.customer, (customer) => sql`t.customer_id = ${customer}`),
    ifGiven(filter.group, (group) => sql`t.group_id = ${group}`),
    ifGiven(filter.from, (from) => sql`t.giver_id = ${memberNamed(from)}`),
    ifGiven(filter.to, (to) => sql`${ADDRESSEE} = ${memberNamed(to)}`),
    ifGiven(filter.cursor, (id) => (filter.order === 'newest' ? sql`t.id < ${id}` : sql`t.id > ${id}`)),
  ]);

async function listWhere(db: Queryable, visible: Sql, filter: TransferFilter, now: Date) {
  const found = filter.search ? await searching(db, filter.search) : sql`true`;
  const order = raw(filter.order === 'newest' ? 't.id desc' : 't.id');
  return db.rows<TransferRow>(sql`
    select t.id, t.batch_id as batch, b.workflow_id as batch_workflow_id, b.note, t.giver_id, t.route, t.state,
           case when t.group_id is null then 'customer' else 'group' end as kind,
           t.customer_id as customer, c.name as customer_name, t.group_id as "group", g.name as group_name,
           giver.userid as "from", giver.name as from_name, receiver.userid as "to", receiver.name as to_name,
           ${waitingFor(now)} as waiting_for, ${waitingUntil(now)} as waiting_until,
           t.basis, t.problem, t.deadline, t.pooled_at, t.attempts_spent, a.expected_at, t.created_at, t.closed_at
      from (select t.* from transfers t left join batches b on b.id = t.batch_id
             where ${visible} and ${found} and ${matching(filter, now)} order by ${order} limit ${filter.limit}) t
      join batches b on b.id = t.batch_id
      join members giver on giver.id = t.giver_id
      left join members receiver on receiver.id = ${ADDRESSEE}
      left join customers c on c.id = t.customer_id
      left join groups g on g.id = t.group_id
      left join attempts a on a.transfer_id = t.id and a.ended_at is null
     order by ${order}`);
}

export const listTransferRows = (db: Queryable, scope: Scope, filter: TransferFilter, now: Date) =>
  listWhere(db, transferWithin(scope), filter, now);

export interface Viewer {
  scope: Scope;
  memberId: number | null;
}

const departmentsAbove = (memberId: number | null) => sql`
  with recursive above (id) as (
    select unnest(departments) from members where id = ${memberId}
    union select parent_id from departments join above using (id)
  ) select id from above`;

const offeredDepartment = raw(`(t.basis->'field'->>'department')::int`);

/** The pool is open to the whole corp. An offer that was made to one department is shown to that department. */
export const claimableBy = ({ scope, memberId }: Viewer): Sql => sql`
  t.waiting_for = 'claim' and t.state = 'pending'
  and (${within(scope, sql`t.giver_id`)} or t.pooled_at is not null or ${offeredDepartment} is null
       or ${offeredDepartment} in (${departmentsAbove(memberId)}))`;

export const listClaimable = (db: Queryable, viewer: Viewer, filter: TransferFilter, now: Date) =>
  listWhere(db, claimableBy(viewer), filter, now);

const colleaguesOf = (memberId: number | null) => sql`
  array(select id from members where departments && (select departments from members where id = ${memberId}))`;

/** What the viewer may ask "why not me?" about: what they see anyway, and their department's transfers. */
export const listExplainable = (db: Queryable, viewer: Viewer, filter: TransferFilter, now: Date) =>
  listWhere(
    db,
    sql`(${transferWithin(viewer.scope)} or (${claimableBy(viewer)})
         or (t.basis is not null and t.giver_id = any(${colleaguesOf(viewer.memberId)})))`,
    filter,
    now,
  );

export const manualTransferIds = (db: Queryable, batchId: number) =>
  db.column<number>(
    sql`select id from transfers where batch_id = ${batchId} and state = 'manual' order by id`,
  );

export interface AttemptRow {
  number: number;
  to: string;
  toName: string;
  route: Route | null;
  claimed: boolean;
  reservedAt: Date;
  sentAt: Date | null;
  acceptedAt: Date | null;
  endedAt: Date | null;
  outcome: 'completed' | 'failed' | 'released' | null;
}

export const listAttemptRows = (db: Queryable, transferId: number) =>
  db.rows<AttemptRow>(sql`
    select a.number, m.userid as "to", m.name as to_name, a.route, a.claimed, a.reserved_at, a.sent_at,
           a.accepted_at, a.ended_at, a.outcome
      from attempts a join members m on m.id = a.receiver_id
     where a.transfer_id = ${transferId} order by a.number`);

export interface StepRow {
  state: State;
  to: string | null;
  toName: string | null;
  problem: Problem | null;
  occurredAt: Date;
}

export const listStepRows = (db: Queryable, transferId: number) =>
  db.rows<StepRow>(sql`
    select s.state, m.userid as "to", m.name as to_name, s.problem, s.occurred_at
      from transfer_steps s left join members m on m.id = s.receiver_id
     where s.transfer_id = ${transferId} order by s.id`);
