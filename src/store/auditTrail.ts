import sql, { empty } from 'sql-template-tag';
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

/** Newest first. */
export const auditTrail = (db: Queryable, filter: AuditFilter, limit: number) =>
  db.rows<AuditRow>(sql`
    select a.id, a.occurred_at, a.actor, a.action, a.subject, a.detail,
           (select name from members where lower(userid) = lower(a.actor)) as actor_name,
           coalesce(
             (select name from members where lower(userid) = lower(substring(a.subject from '^member:(.*)'))),
             (select name from customers where id = substring(a.subject from '^customer:(.*)') collate "C")
           ) as subject_name
      from audit a
     where true
       ${filter.actor === undefined ? empty : sql`and a.actor = ${filter.actor}`}
       ${filter.action === undefined ? empty : sql`and a.action = ${filter.action}`}
       ${filter.subject === undefined ? empty : sql`and a.subject = ${filter.subject}`}
       ${filter.since === undefined ? empty : sql`and a.occurred_at >= ${filter.since}`}
       ${filter.until === undefined ? empty : sql`and a.occurred_at < ${filter.until}`}
       ${filter.beforeId === undefined ? empty : sql`and a.id < ${filter.beforeId}`}
     order by a.id desc limit ${limit}`);
