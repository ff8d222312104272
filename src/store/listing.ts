/** Fragments that the lists of batches and transfers share. They call a transfer `t` and its batch `b`. */
import sql, { raw, type Sql } from 'sql-template-tag';
import type { Caller } from '../domain/actor.js';
import { useridKey } from '../domain/wecomRules.js';

export type Scope = Caller['scope'];

export const within = (scope: Scope, memberId: Sql): Sql =>
  scope === null ? sql`true` : sql`${memberId} = any(${scope}::int[])`;

export const memberNamed = (userid: string): Sql =>
  sql`(select id from members where lower(userid) = ${useridKey(userid)})`;

/** Whom a transfer is for: its target, or before that the receiver whom a person named. */
export const ADDRESSEE = raw('coalesce(t.receiver_id, t.named_receiver_id)');

export const transferWithin = (scope: Scope): Sql =>
  sql`(${within(scope, sql`t.giver_id`)} or ${within(scope, ADDRESSEE)})`;

export const waitingFor = (now: Date): Sql => sql`
  case when t.state <> 'pending' then null
       when t.waiting_for in ('claim', 'daily_limit', 'other_transfer') then t.waiting_for
       when b.gate is not null then b.gate
       when b.start_at > ${now} then 'start'
       when b.send_at > ${now} then 'undo'
       when (select paused_at is not null or fault is not null from installation) then 'paused'
       else 'slot' end`;

export const waitingUntil = (now: Date): Sql => sql`
  case ${waitingFor(now)}
       when 'claim' then t.claim_until
       when 'daily_limit' then t.not_before
       when 'other_transfer' then t.not_before
       when 'approval' then b.answer_by
       when 'consent' then b.answer_by
       when 'start' then b.start_at
       when 'undo' then b.send_at end`;
