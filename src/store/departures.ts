/** Which of WeCom's rows about leavers are accounted for. */
import sql, { raw } from 'sql-template-tag';
import type { Member } from '../domain/member.js';
import type { HoldingKind } from '../domain/transfer.js';
import type { WeComGroup } from '../wecom/api.js';
import { json, type Queryable, type Transaction } from './database.js';
import { IDLE } from './transfers.js';

/**
 * Those of a leaver's customers or groups that still need a transfer. One that has ended since the departure
 * accounts for its row, so that a list which lags, or a person's dismissal, starts nothing again. An in-service
 * transfer that was called off does not: the customer still needs someone.
 */
export const unaccountedFor = (
  db: Queryable,
  leaver: { id: number; departedAt: Date },
  kind: HoldingKind,
  subjects: string[],
) =>
  db.column<string>(sql`
    select distinct subject from unnest(${subjects}::text[]) subject
     where not exists (
       select from transfers t join batches b on b.id = t.batch_id
        where t.${raw(`${kind}_id`)} = subject collate "C"
          and (t.closed_at is null and (t.giver_id = ${leaver.id} or t.group_id is not null)
               or t.giver_id = ${leaver.id}
                  and (b.departed_at = ${leaver.departedAt}
                       or t.closed_at >= ${leaver.departedAt}
                          and coalesce(t.problem->>'code', '')
                              not in ('rolled_back', 'declined', 'unanswered', 'joined_departure')
                          and not (t.state = 'completed' and exists (
                            select from relations
                             where customer_id = t.customer_id and member_id = t.giver_id and since > t.closed_at)))))`);

/** Leavers' customers that wait here, with no suspicion raised yet, although WeCom's list does not have them. */
export const idleAndUnlisted = (db: Queryable, listed: { giverId: number; customer: string }[]) =>
  db.rows<{ id: number; giverId: number }>(sql`
    select t.id, t.giver_id from transfers t
      join (select giver_id, customer_id from transfers
             where closed_at is null and not cued and route = 'resigned' and customer_id is not null
            except
            select * from unnest(${listed.map(({ giverId }) => giverId)}::int[], ${listed.map(({ customer }) => customer)}::text[])
           ) unlisted using (giver_id, customer_id)
     where t.closed_at is null and ${IDLE}`);

export type AbsentMember = Pick<Member, 'id' | 'userid' | 'status' | 'statusSince'>;

export const absentMembers = (db: Queryable, since: Date) =>
  db.rows<AbsentMember>(sql`
    select id, userid, status, status_since from members
     where status in ('missing', 'quit', 'departed') and status_since >= ${since} order by id`);

/** WeCom's word that a group awaits inheritance from a leaver also says whose it is. */
export const saveLeaversGroups = (tx: Transaction, ownerId: number, groups: WeComGroup[], now: Date) =>
  tx.run(sql`
    insert into groups (id, name, owner_id, since, member_ids, customer_ids)
    select id, nullif(name, ''), ${ownerId}, ${now},
           array(select m.id from unnest(members) userid_in_group
                   join members m on lower(m.userid) = lower(userid_in_group) order by 1),
           customers
      from jsonb_to_recordset(${json(groups)}::jsonb) as (id text, name text, members text[], customers text[])
    on conflict (id) do update
      set name = coalesce(excluded.name, groups.name), member_ids = excluded.member_ids, customer_ids = excluded.customer_ids,
          owner_id = excluded.owner_id,
          since = case when groups.owner_id = excluded.owner_id then groups.since else excluded.since end`);

export const customersWhoLeft = (db: Queryable, memberId: number) =>
  db.column<string>(
    sql`select customer_id from relations where member_id = ${memberId} and left_at is not null`,
  );

/** Those whose departure is not proven, or who own something that no transfer is moving yet. */
export const unsettledAmong = (db: Queryable, memberIds: number[]) =>
  db.column<number>(sql`
    select id from members m
     where id = any(${memberIds}::int[])
       and (status <> 'departed'
            or exists (select from relations r where member_id = m.id and left_at is null and not exists (
                 select from transfers where customer_id = r.customer_id and giver_id = m.id and closed_at is null))
            or exists (select from groups g where owner_id = m.id and dismissed_at is null and not exists (
                 select from transfers where group_id = g.id and closed_at is null)))`);

/** Those of these transfers whose leaver has been rehired and has inherited the same customer anew. */
export const inheritedAnew = (db: Queryable, transferIds: number[]) =>
  db.column<number>(sql`
    select t.id from transfers t join batches b on b.id = t.batch_id
     where t.id = any(${transferIds}::bigint[]) and exists (
       select from transfers other join attempts a on a.transfer_id = other.id
        where other.customer_id = t.customer_id and a.receiver_id = t.giver_id and a.outcome = 'completed'
          and a.sent_at > b.created_at and b.departed_at is not null)`);
