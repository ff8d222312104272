/** The figures of the console's first page. */
import sql from 'sql-template-tag';
import type { Queryable } from './database.js';
import { transferWithin, within, type Scope } from './listing.js';
import { claimableBy, type Viewer } from './transferLists.js';

export const countWaitingWork = (db: Queryable, viewer: Viewer) =>
  db.one<{ approvals: number; consents: number; manual: number; pool: number }>(sql`
    select (select count(*) from batches
             where finished_at is null and gate = 'approval' and ${within(viewer.scope, sql`giver_id`)}) as approvals,
           (select count(*) from batches
             where finished_at is null and gate = 'consent' and ${within(viewer.scope, sql`receiver_id`)}) as consents,
           (select count(*) from transfers
             where state = 'manual' and ${within(viewer.scope, sql`giver_id`)}) as manual,
           (select count(*) from transfers t where ${claimableBy(viewer)}) as pool`);

/** The latest departures, newest first, with the moment of each one's first call to WeCom. */
export const recentDepartures = (db: Queryable, scope: Scope, limit: number) =>
  db.rows<{ batch: number; from: string; fromName: string; departedAt: Date; firstSentAt: Date | null }>(sql`
    select b.id as batch, m.userid as "from", m.name as from_name, b.departed_at, b.first_sent_at
      from (select * from batches where kind = 'departure' and ${within(scope, sql`giver_id`)}
             order by id desc limit ${limit}) b
      join members m on m.id = b.giver_id
     order by b.id desc`);

/** Every day up to today, also those on which nothing happened. `manual` counts those that came to need a person. */
export const outcomesByDay = (db: Queryable, scope: Scope, days: { day: string; from: Date; to: Date }[]) =>
  db.rows<{ day: string; completed: number; cancelled: number; manual: number }>(sql`
    select day, closed.completed, closed.cancelled,
           (select count(*) from reviews
             where kind = 'manual_transfer' and opened_at >= begins and opened_at < ends
               and ${within(scope, sql`member_id`)}) as manual
      from unnest(${days.map(({ day }) => day)}::text[], ${days.map(({ from }) => from)}::timestamptz[],
                  ${days.map(({ to }) => to)}::timestamptz[]) as days (day, begins, ends),
           lateral (select count(*) filter (where state = 'completed') as completed,
                           count(*) filter (where state = 'cancelled') as cancelled
                      from transfers t
                     where closed_at >= begins and closed_at < ends and ${transferWithin(scope)}) closed
     order by day`);

/** The fullest first. `incoming` counts the customers reserved for a member. */
export const memberLoads = (db: Queryable, scope: Scope, policyCap: number, limit: number) =>
  db.rows<{ member: string; name: string; holding: number; incoming: number; cap: number }>(sql`
    select m.userid as member, m.name, m.holding, coalesce(reserved.total, 0) as incoming,
           coalesce((m.caps->>'holding')::int, ${policyCap}) as cap
      from members m
      left join (select receiver_id, count(*) as total from attempts
                  where ended_at is null and kind = 'customer' group by 1) reserved on reserved.receiver_id = m.id
     where m.status = 'active' and m.can_serve and ${within(scope, sql`m.id`)}
     order by m.holding + coalesce(reserved.total, 0) desc, m.id limit ${limit}`);
