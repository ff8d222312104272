/** The review items that come from looking at the corp, and not from a transfer. */
import sql from 'sql-template-tag';
import type { ReviewKind } from '../../domain/review.js';
import type { Queryable } from '../database.js';

/** The evidence of a `member_unavailable` item. */
export interface Unavailability {
  cause: 'disabled' | 'quit' | 'missing' | 'departed' | 'reported';
  /** An ISO instant. */
  since: string;
  customers: number;
  groups: number;
}

/** The evidence of a difference: the ids of the owners on each side, in order. */
export interface Difference {
  /** The customer or group. A group that we do not know has no row to refer to. */
  subject: string;
  ours: number[];
  wecom: number[];
  groupName?: string;
}

/** Members who cannot serve, with what they hold that nothing is moving. */
export const unavailableHolders = (db: Queryable) =>
  db.rows<Omit<Unavailability, 'since'> & { memberId: number; since: Date }>(sql`
    select * from (
      select m.id as member_id,
             case when present then 'reported' else m.status end as cause,
             case when present then m.reported_departed_at else m.status_since end as since,
             (select count(*) from relations r
               where r.member_id = m.id and r.left_at is null
                 and not exists (select from transfers t
                                  where t.customer_id = r.customer_id and t.giver_id = m.id and t.closed_at is null)
             ) as customers,
             (select count(*) from groups g
               where g.owner_id = m.id and g.dismissed_at is null
                 and not exists (select from transfers t where t.group_id = g.id and t.closed_at is null)
             ) as groups
        from members m, lateral (select m.status in ('active', 'not_activated') as present) standing
       where not present or m.reported_departed_at is not null
      -- Keeps the counts from being worked out once for the filter and again for the row.
      offset 0
    ) holders
    where customers + groups > 0`);

export const openReviewKeys = (db: Queryable, kind: ReviewKind) =>
  db.column<string>(sql`select key from reviews where closed_at is null and kind = ${kind}`);

/** The latest item under each key, if it is open or a person dismissed it. */
export async function standingReviews<Evidence>(db: Queryable, keys: string[]) {
  const rows = await db.rows<{ key: string; dismissed: boolean; evidence: Evidence }>(sql`
    select named.key, closed_at is not null as dismissed, evidence
      from unnest(${keys}::text[]) named (key),
           lateral (select * from reviews where key = named.key order by id desc limit 1) latest
     where closed_at is null or resolution = 'dismiss'`);
  return new Map(rows.map((row) => [row.key, row]));
}

/** The customers or groups that an event in the inbox is about to have read again. */
export const awaitedInInbox = (db: Queryable, kind: 'customer' | 'group', subjects: string[]) =>
  db.column<string>(sql`
    select distinct cue->>${kind}::text from inbox
     where processed_at is null and cue->>${kind}::text = any(${subjects}::text[])`);
