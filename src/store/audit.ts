import sql from 'sql-template-tag';
import type { Actor } from '../domain/actor.js';
import { json, type Queryable } from './database.js';

export interface AuditEntry {
  /** Such as `batch.approved`. */
  action: string;
  /** Such as `batch:12`, `transfer:345` or `member:zhangsan`. Each gets a row. */
  subjects: string[];
  detail?: object;
}

export const audit = (
  db: Queryable,
  actor: Actor,
  { action, subjects, detail = {} }: AuditEntry,
  now: Date,
) =>
  db.run(sql`
    insert into audit (occurred_at, actor, action, subject, detail)
    select ${now}, ${actor.name}, ${action}, subject, ${json(detail)} from unnest(${subjects}::text[]) subject`);
