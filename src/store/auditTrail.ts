import sql from 'sql-template-tag';
import { allOf, ifGiven } from './conditions.js';
import type { Queryable } from './database.js';

export interface AuditRow {
  id: number;
  occurredAt: Date;
  actor: string;
  actorName: string | null;
  action: string;
  subject: string | null;
  subjectName: string | null;
  detail: Record<string, unknown>;
}

export interface AuditFilter {
  actor?: string;
  action?: string;
  subject?: string;
  since?: Date;
  until?: Date;
  beforeId?: number;
}

const idOfA = (kind: string) => sql`substring(a.subject from ${`^${kind}:([0-9]+)$`}::text)::bigint`;

const HOLDING_NAME = sql`
  coalesce((select name from customers where id = customer_id), (select name from groups where id = group_id))`;

/** Newest first. */
export const auditTrail = (db: Queryable, filter: AuditFilter, limit: number) =>
  db.rows<AuditRow>(sql`
    select a.id, a.occurred_at, a.actor, a.action, a.subject, a.detail,
           (select name from members where lower(userid) = lower(a.actor)) as actor_name,
           coalesce(
             (select name from members where lower(userid) = lower(substring(a.subject from '^member:(.*)'))),
             (select name from customers where id = substring(a.subject from '^customer:(.*)') collate "C"),
             (select m.name from batches b join members m on m.id = b.giver_id where b.id = ${idOfA('batch')}),
             (select ${HOLDING_NAME} from transfers where id = ${idOfA('transfer')}),
             (select coalesce(${HOLDING_NAME}, (select name from members where id = member_id and kind = 'member_unavailable'))
                from reviews where id = ${idOfA('review')})
           ) as subject_name
      from audit a
     where ${allOf([
       ifGiven(filter.actor, (actor) => sql`a.actor = ${actor}`),
       ifGiven(filter.action, (action) => sql`a.action = ${action}`),
       ifGiven(filter.subject, (subject) => sql`a.subject = ${subject}`),
       ifGiven(filter.since, (since) => sql`a.occurred_at >= ${since}`),
       ifGiven(filter.until, (until) => sql`a.occurred_at < ${until}`),
       ifGiven(filter.beforeId, (id) => sql`a.id < ${id}`),
     ])}
     order by a.id desc limit ${limit}`);
