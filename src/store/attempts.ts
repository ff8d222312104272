import sql, { type Sql } from 'sql-template-tag';
import type { ResultSummary, SentAttempt } from '../domain/attempt.js';
import type { Route } from '../domain/transfer.js';
import type { ItemOutcome } from '../wecom/api.js';
import { json, type Queryable, type Transaction } from './database.js';

export type Attempt = SentAttempt<ItemOutcome>;

const openAttemptsOf = (transferIds: number[]) =>
  sql`transfer_id = any(${transferIds}::bigint[]) and ended_at is null`;

export const endOpenAttempts = (
  tx: Transaction,
  transferIds: number[],
  outcome: 'failed' | 'released',
  now: Date,
) =>
  tx.run(
    sql`update attempts set ended_at = ${now}, outcome = ${outcome} where ${openAttemptsOf(transferIds)}`,
  );

export const markCompleted = (tx: Transaction, ids: number[], now: Date) =>
  tx.run(sql`
    update attempts set ended_at = ${now}, outcome = 'completed', accepted_at = coalesce(accepted_at, sent_at)
     where id = any(${ids}::bigint[])`);

/** Comes before the call. A repeat keeps the first call's time, since either call may be the one that counts. */
export const markCalled = (
  tx: Transaction,
  transferIds: number[],
  route: Route,
  pairId: number | null,
  now: Date,
) =>
  tx.run(sql`
    update attempts
       set route = ${route}, pair_id = ${pairId}, sent_at = coalesce(sent_at, ${now}), called_at = ${now},
           resend = false
     where ${openAttemptsOf(transferIds)}`);

export const markAccepted = (tx: Transaction, transferIds: number[], now: Date) =>
  tx.run(sql`
    update attempts set accepted_at = coalesce(accepted_at, ${now}), resend = false, late_answer = null
     where ${openAttemptsOf(transferIds)}`);

/** WeCom certainly did not take it, so it is a plain reservation again. */
export const markNotSent = (tx: Transaction, transferIds: number[]) =>
  tx.run(sql`
    update attempts
       set route = null, pair_id = null, sent_at = null, called_at = null, resend = false, late_answer = null,
           old_results = null, cued_at = null, failure_cued = false
     where ${openAttemptsOf(transferIds)}`);

export const markForResend = (tx: Transaction, transferIds: number[]) =>
  tx.run(sql`update attempts set resend = true where ${openAttemptsOf(transferIds)} and accepted_at is null`);

export const saveLateAnswer = (tx: Transaction, transferIds: number[], answer: ItemOutcome) =>
  tx.run(sql`
    update attempts set late_answer = ${json(answer)}, resend = false
     where ${openAttemptsOf(transferIds)} and accepted_at is null`);

/** WeCom shows these as waiting: it has them, and whatever failures stand beside them are old. */
export const markWaiting = (
  tx: Transaction,
  waiting: { id: number; old: ResultSummary; expectedAt: Date | null }[],
  now: Date,
) =>
  tx.run(sql`
    update attempts a
       set accepted_at = coalesce(accepted_at, ${now}), resend = false, late_answer = null,
           old_results = seen.old, expected_at = seen."expectedAt"
      from jsonb_to_recordset(${json(waiting)}::jsonb) as seen (id bigint, old jsonb, "expectedAt" timestamptz)
     where a.id = seen.id
       and (a.accepted_at is null or (a.old_results, a.expected_at) is distinct from (seen.old, seen."expectedAt"))`);

/** The latest that fits for each open transfer and receiver. */
const sentAttemptsWhere = (condition: Sql) => sql`
  select distinct on (t.id, a.receiver_id)
         a.id, a.transfer_id, t.batch_id, coalesce(t.customer_id, t.group_id) as subject, t.state, a.receiver_id,
         a.ended_at is null as live, a.sent_at, a.called_at, a.accepted_at is not null as accepted, a.resend,
         a.late_answer, a.old_results, a.cued_at, a.failure_cued, t.deadline, t.not_before
    from attempts a join transfers t on t.id = a.transfer_id
   where t.closed_at is null and a.sent_at is not null and a.outcome is distinct from 'completed' and ${condition}
   order by t.id, a.receiver_id, a.number desc`;

export const sentAttemptsOfPair = (db: Queryable, pairId: number) =>
  db.rows<Attempt>(sentAttemptsWhere(sql`a.pair_id = ${pairId}`));

export const liveAttemptsOfBatch = (db: Queryable, batchId: number) =>
  db.rows<Attempt>(sentAttemptsWhere(sql`t.batch_id = ${batchId} and a.ended_at is null`));

export const liveAttemptsOfTransfers = (db: Queryable, transferIds: number[]) =>
  db.rows<Attempt>(sentAttemptsWhere(sql`t.id = any(${transferIds}::bigint[]) and a.ended_at is null`));

/** Attempts that made `receiverId` an owner of these customers, if WeCom says that they were one when they left. */
export const attemptsInheritedBy = (
  db: Queryable,
  receiverId: number,
  customers: string[],
  sentBefore: Date,
) =>
  db.rows<Attempt>(
    sentAttemptsWhere(sql`
      a.receiver_id = ${receiverId} and a.ended_at is null and a.sent_at < ${sentBefore}
      and t.customer_id = any(${customers}::text[])
      and not exists (select from relations where customer_id = t.customer_id and member_id = ${receiverId})`),
  );

/** Other givers' attempts for the same customers that WeCom may have been at work on since these were sent. */
export const rivalAttempts = (db: Queryable, transferIds: number[]) =>
  db.rows<{ transferId: number; receiverId: number; endedAt: Date | null }>(sql`
    select t.id as transfer_id, rival.receiver_id, rival.ended_at
      from transfers t
      join attempts own on own.transfer_id = t.id and own.ended_at is null
      join transfers other on other.customer_id = t.customer_id and other.id <> t.id
      join attempts rival on rival.transfer_id = other.id and rival.sent_at is not null
     where t.id = any(${transferIds}::bigint[]) and coalesce(rival.ended_at >= own.sent_at, true)`);

export interface TransferCue {
  customer: string | null;
  /** Either party. It narrows the cue only where no customer is named. */
  member: string | null;
  /** When WeCom reported a failure, if that is what the event was. */
  failedAt: Date | null;
}

const cuedAttempts = (cues: TransferCue[]) => sql`
  with cues as (
    select * from jsonb_to_recordset(${json(cues)}::jsonb) as (customer text, member text, "failedAt" timestamptz)
  )
  select a.id, t.giver_id, bool_or(cues."failedAt" >= date_trunc('second', a.sent_at)) as failed
    from cues
    join transfers t on t.customer_id = cues.customer and t.closed_at is null
    join attempts a on a.transfer_id = t.id and a.pair_id is not null
   group by a.id, t.giver_id
  union all
  select a.id, p.giver_id, false
    from (select distinct member from cues where customer is null) cues
    left join members m on lower(m.userid) = lower(cues.member)
    join pairs p on cues.member is null or m.id in (p.giver_id, p.receiver_id)
    join attempts a on a.pair_id = p.id and a.ended_at is null`;

export const attemptsCuedBy = (db: Queryable, cues: TransferCue[]) =>
  db.rows<{ id: number; giverId: number; failed: boolean | null }>(cuedAttempts(cues));

export const markCued = (tx: Transaction, ids: number[], failedIds: number[], now: Date) =>
  tx.run(sql`
    update attempts set cued_at = ${now}, failure_cued = failure_cued or id = any(${failedIds}::bigint[])
     where id = any(${ids}::bigint[]) and pair_id is not null and outcome is distinct from 'completed'`);

export async function countClaims(
  db: Queryable,
  memberId: number,
  within: { since: Date } | { batchId: number },
) {
  const condition =
    'since' in within ? sql`a.reserved_at >= ${within.since}` : sql`t.batch_id = ${within.batchId}`;
  const { total } = await db.one<{ total: number }>(sql`
    select count(*) as total from attempts a join transfers t on t.id = a.transfer_id
     where a.receiver_id = ${memberId} and a.claimed and coalesce(a.outcome, 'completed') = 'completed'
       and ${condition}`);
  return total;
}

/**
 * Those whose receiver has passed the same customer on since they were sent, or whose giver has received them.
 * WeCom may have carried the two transfers out in either order.
 */
export const crossedAttempts = (db: Queryable, ids: number[]) =>
  db.rows<{ customer: string; transferId: number; wasPassedOn: boolean }>(sql`
    select t.customer_id as customer, t.id as transfer_id, bool_or(other.giver_id = a.receiver_id) as was_passed_on
      from attempts a join transfers t on t.id = a.transfer_id
      join transfers other on other.customer_id = t.customer_id and other.id <> t.id
     where a.id = any(${ids}::bigint[]) and other.state = 'completed' and other.closed_at > a.sent_at
       and (other.giver_id = a.receiver_id or other.receiver_id = t.giver_id)
     group by t.id`);
