/** What the decision module is told about members, customers and groups. */
import sql, { raw } from 'sql-template-tag';
import type { Period } from '../domain/calendar.js';
import type { Attributes, Tag } from '../domain/customer.js';
import type { Caps } from '../domain/policy.js';
import type { HoldingKind } from '../domain/transfer.js';
import { byIdIn } from './conditions.js';
import type { Queryable } from './database.js';

/**
 * Of those who have any. A customer `holding` here counts reservations only; the member's row has the rest.
 * What is unsent counts against the day on which it is due and the next, when it goes if the window has closed.
 */
export const loadsOf = (db: Queryable, kind: HoldingKind, batchId: number | null, day: Period, now: Date) =>
  db.rows<Caps & { id: number }>(sql`
    select id, sum(holding)::int as holding, sum(per_batch)::int as per_batch, sum(daily)::int as daily
      from (
        select a.receiver_id as id, count(*) as holding, 0 as per_batch,
               count(*) filter (
                 where a.sent_at is null and greatest(${now}, b.send_at, b.start_at) < ${day.to}
                   and greatest(${now}, b.send_at, b.start_at, t.not_before) + interval '1 day' >= ${day.from}) as daily
          from attempts a join transfers t on t.id = a.transfer_id join batches b on b.id = t.batch_id
         where a.ended_at is null and a.kind = ${kind} group by 1
        union all
        select receiver_id, 0, 0, count(*) from attempts
         where sent_at >= ${day.from} and sent_at < ${day.to} and kind = ${kind}
           and coalesce(outcome, 'completed') = 'completed' group by 1
        union all
        select receiver_id, 0, count(*), 0 from transfers
         where batch_id = ${batchId} and receiver_id is not null and state <> 'cancelled' group by 1
        union all
        select owner_id, count(*), 0, 0 from groups where ${kind === 'group'} and dismissed_at is null group by 1
      ) loads group by id`);

export interface SubjectFacts extends Attributes {
  id: string;
  tagIds: string[];
  company: string | null;
  /** The giver may be among these. */
  knownBy: number[];
  relatedTo: number[];
}

/** Who owns each customer or is about to. */
const HOLDERS = sql`(
  select customer_id, member_id from relations
  union all
  select customer_id, receiver_id from transfers where closed_at is null and receiver_id is not null)`;

export const customerFacts = (db: Queryable, ids: string[]) =>
  db.rows<SubjectFacts>(sql`
    with subjects as materialized (
      select id, tag_ids, region, industry, language, tier, coalesce(company, corp_name) as company
        from ${byIdIn('customers', ids)}
    ), company_holders as (
      select coalesce(c.company, c.corp_name) as company, holder.member_id,
             case when count(distinct c.id) = 1 then min(c.id) end as only_contact
        from customers c
        cross join lateral (select member_id from ${HOLDERS} holders where customer_id = c.id) holder
       where coalesce(c.company, c.corp_name) = any(array(select distinct company from subjects where company <> ''))
       group by 1, 2
    ), related as (
      select s.id, array_agg(h.member_id order by h.member_id) as member_ids
        from subjects s join company_holders h on h.company = s.company and h.only_contact is distinct from s.id
       group by s.id
    )
    select id, tag_ids, region, industry, language, tier, left(md5(nullif(company, '')), 16) as company,
           array(select distinct member_id from ${HOLDERS} holders where customer_id = id order by 1) as known_by,
           coalesce(related.member_ids, '{}') as related_to
      from subjects left join related using (id)`);

export const groupFacts = (db: Queryable, ids: string[]) =>
  db.rows<SubjectFacts>(sql`
    select id, '{}'::text[] as tag_ids, null as region, null as industry, null as language, null as tier,
           null as company, member_ids as known_by,
           array(select distinct member_id from ${HOLDERS} holders
                  where customer_id = any(g.customer_ids) order by 1) as related_to
      from groups g where id = any(${ids}::text[])`);

export const customersInGroups = (db: Queryable, ids: string[]) =>
  db.rows<{ id: string; customerIds: string[] }>(
    sql`select id, customer_ids from groups where id = any(${ids}::text[])`,
  );

export const tagsInUse = (db: Queryable) =>
  db.rows<Tag>(sql`select id, name, group_name as "group" from tags`);

export interface Holding {
  subject: string;
  /** The customer has deleted the owner. */
  hasLeft: boolean;
  isMoving: boolean;
  /** In-service transfers that WeCom accepted since `onJobSince`. */
  onJobTransfers: number;
}

/** All that a member owns, or those among `only`, in id order. */
export function holdingsOf(
  db: Queryable,
  {
    kind,
    ownerId,
    only,
    onJobSince,
  }: { kind: HoldingKind; ownerId: number; only: string[] | null; onJobSince: Date },
) {
  const owned =
    kind === 'customer'
      ? sql`select customer_id as subject, left_at is not null as has_left from relations where member_id = ${ownerId}`
      : sql`select id as subject, false as has_left from groups where owner_id = ${ownerId} and dismissed_at is null`;
  const sameSubject = sql`t.${raw(`${kind}_id`)} = owned.subject`;
  return db.rows<Holding>(sql`
    select subject, has_left,
           exists (select from transfers t where ${sameSubject} and t.closed_at is null
                      and (t.giver_id = ${ownerId} or t.group_id is not null)) as is_moving,
           (select count(*) from transfers t join attempts a on a.transfer_id = t.id
             where ${sameSubject} and a.route = 'on_job' and a.accepted_at > ${onJobSince}) as on_job_transfers
      from (${owned}) owned
     where ${only === null} or subject = any(${only ?? []}::text[]) order by subject`);
}

export const customersOwnedBy = (db: Queryable, memberId: number, among: string[]) =>
  db.column<string>(
    sql`select customer_id from relations where member_id = ${memberId} and customer_id = any(${among}::text[])`,
  );

/** As `useridKey`s: the customer's owners, and those to whom another giver's transfer may have brought them by now. */
export const explainedFollowers = (db: Queryable, customer: string, giverId: number) =>
  db.column<string>(sql`
    select lower(userid) from members where id in (
      select member_id from relations where customer_id = ${customer}
      union all
      select a.receiver_id from transfers t join attempts a on a.transfer_id = t.id
       where t.customer_id = ${customer} and t.giver_id <> ${giverId} and a.ended_at is null and a.sent_at is not null)`);

/** Whether, since the transfer began, its customer has turned up with another leaver of whom we knew nothing. */
export const hasUnforeseenLeaver = async (db: Queryable, transferId: number): Promise<boolean> =>
  (await db.first(sql`
    select from transfers t
      join relations r on r.customer_id = t.customer_id and r.member_id <> t.giver_id and r.since > t.created_at
      join members m on m.id = r.member_id and m.status = 'departed'
     where t.id = ${transferId}
       and not exists (select from owner_changes where customer_id = r.customer_id and to_id = r.member_id)`)) !==
  undefined;
