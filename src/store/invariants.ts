/** Each query returns what breaks one invariant. They scan whole tables: they are for the demo and for tests. */
import sql, { type Sql } from 'sql-template-tag';
import type { Queryable } from './database.js';

const CHECKS: Record<string, Sql> = {
  'a transfer is completed without exactly one confirmed attempt and one change of owner': sql`
    select id from transfers t where state = 'completed'
       and not ((select count(*) from attempts where transfer_id = t.id and outcome = 'completed'
                    and receiver_id = t.receiver_id and sent_at is not null) = 1
                and id in (select transfer_id from owner_changes where transfer_id is not null
                            group by 1 having count(*) = 1))`,
  'an owner changed for a transfer that is not completed': sql`
    select t.id from owner_changes o join transfers t on t.id = o.transfer_id where t.state <> 'completed'`,
  'a reservation outlives its transfer, or differs from its target': sql`
    select t.id from transfers t left join attempts a on a.transfer_id = t.id and a.ended_at is null
     where case when t.closed_at is null then a.receiver_id is distinct from t.receiver_id else a.id is not null end`,
  'a manual transfer is not in the review queue': sql`
    select id from transfers t where state = 'manual'
       and not exists (select from reviews where transfer_id = t.id and closed_at is null)`,
  'a review item is open for a transfer that has ended': sql`
    select t.id from reviews r join transfers t on t.id = r.transfer_id
     where r.closed_at is null and t.closed_at is not null`,
  'a batch is finished with an open transfer, or open without one': sql`
    select id from batches b
     where (finished_at is null) <> exists (select from transfers where batch_id = b.id and closed_at is null)`,
  "a member's count of customers is wrong": sql`
    select userid from members m where holding <> (select count(*) from relations where member_id = m.id)`,
  'a decision went past a cap without saying so': sql`
    with given as (
      select d.id, receiver_id, position - 1 as position,
             row_number() over (partition by d.id, receiver_id order by position) as nth
        from decisions d, unnest(d.receivers) with ordinality as receivers (receiver_id, position)
       where receiver_id is not null
    ), members_then as (
      select d.id, (member->>'id')::int as receiver_id, member->'caps' as caps, member->'load' as load
        from decisions d, jsonb_array_elements(d.situation->'members') member
    )
    select decided.transfer_id
      from given join members_then using (id, receiver_id)
      join decided on decided.decision_id = given.id and decided.position = given.position,
           unnest(array['holding', 'perBatch', 'daily']) cap
     where (load->>cap)::int + nth > (caps->>cap)::int
       and not coalesce(assignment->'basis'->'exceeds' ? cap, false)`,
  'a receiver has more of one batch than any per-batch cap in force allowed': sql`
    select batch_id || '/' || receiver_id from (
      select t.batch_id, t.receiver_id, count(*) as total from transfers t
       where receiver_id is not null and state <> 'cancelled' and not coalesce(basis->'exceeds' ? 'perBatch', false)
         -- Refused, and then moved to the same receiver by an admin: no room was reserved for that.
         and not (state = 'completed' and (select problem->>'code' from transfer_steps where transfer_id = t.id
                                            and state <> 'completed' order by id desc limit 1)
                                          is not distinct from 'customer_refused')
       group by 1, 2) shares
     where total > (select max((member->'caps'->>'perBatch')::int)
                      from decisions d, jsonb_array_elements(d.situation->'members') member
                     where d.batch_id = shares.batch_id and (member->>'id')::int = shares.receiver_id)`,
  'the feed has a gap': sql`select max(id) from feed having max(id) <> count(*)`,
  'the feed does not tell of a completed transfer exactly once': sql`
    select id from transfers where state = 'completed'
    except select transfer_id from feed where type like '%.owner_changed' group by 1 having count(*) = 1`,
  'a customer was announced as new after a transfer had begun': sql`
    select f.customer_id from feed f join transfers t on t.customer_id = f.customer_id
     where f.type = 'customer.added' and t.created_at < f.occurred_at`,
};

export async function brokenInStore(db: Queryable): Promise<{ rule: string; subjects: string[] }[]> {
  const broken = [];
  for (const [rule, query] of Object.entries(CHECKS)) {
    const subjects = (await db.column<string | number>(query)).map(String);
    if (subjects.length > 0) broken.push({ rule, subjects });
  }
  return broken;
}

export interface TransferFacts {
  id: number;
  subject: string;
  giver: string;
  receiver: string | null;
  state: string;
  problem: string | null;
  /** Everybody to whom it was sent, or possibly sent. */
  sentTo: string[];
  /** Those of them for whom a call went unanswered and was repeated. */
  repeatedTo: string[];
}

export const allTransfers = (db: Queryable) =>
  db.rows<TransferFacts>(sql`
    select t.id, coalesce(customer_id, group_id) as subject, lower(giver.userid) as giver,
           lower(receiver.userid) as receiver, state, problem->>'code' as problem,
           array(select lower(userid) from attempts a join members m on m.id = a.receiver_id
                  where a.transfer_id = t.id and a.sent_at is not null) as sent_to,
           array(select lower(userid) from attempts a join members m on m.id = a.receiver_id
                  where a.transfer_id = t.id and a.called_at > a.sent_at) as repeated_to
      from transfers t join members giver on giver.id = t.giver_id left join members receiver on receiver.id = t.receiver_id`);

export const allOwners = (db: Queryable) =>
  db.rows<{ subject: string; owner: string }>(sql`
    select subject, lower(userid) as owner
      from (select customer_id as subject, member_id from relations
            union all select id, owner_id from groups where dismissed_at is null) owned
      join members m on m.id = owned.member_id`);

/** The customers and groups of the open review items that are about ownership. */
export const subjectsUnderReview = (db: Queryable) =>
  db.column<string>(sql`
    select coalesce(customer_id, group_id) from reviews where closed_at is null and kind like '%difference'`);

export const subjectsAnnouncedAs = (db: Queryable, type: 'customer.added' | 'customer.lost') =>
  db.column<string>(sql`select customer_id from feed where type = ${type}`);
