/** What a monitor reads. */
import sql from 'sql-template-tag';
import type { ReviewKind } from '../domain/review.js';
import type { State } from '../domain/states.js';
import type { Queryable } from './database.js';

export const transfersByState = (db: Queryable) =>
  db.rows<{ state: State; count: number; oldestCreatedAt: Date }>(sql`
    select state, count(*), min(created_at) as oldest_created_at from transfers group by state`);

export const openReviewsByKind = (db: Queryable) =>
  db.rows<{ kind: ReviewKind; count: number }>(sql`
    select kind, count(*) from reviews where closed_at is null group by kind`);

/** In seconds. An event that is put off on purpose does not lag. Wake-ups are stamped by the database's own clock. */
export const lags = (db: Queryable, now: Date) =>
  db.one<{ inbox: number; outbox: number }>(sql`
    select (select greatest(extract(epoch from ${now}::timestamptz - min(not_before)), 0)::float8
              from inbox where processed_at is null) as inbox,
           (select greatest(extract(epoch from now() - min(created_at)), 0)::float8
              from outbox) as outbox`);

export const lastReconciliation = (db: Queryable) =>
  db.one<{ completedAt: Date | null }>(sql`
    select max(finished_at) as completed_at from reconciliations where status = 'completed'`);
