import sql from 'sql-template-tag';
import type { Actor } from '../domain/actor.js';
import type { ReviewAction, ReviewKind } from '../domain/review.js';
import { json, type Queryable } from './database.js';

export interface NewReview {
  kind: ReviewKind;
  /** Names what the item is about, so that it is filed once. */
  key: string;
  transferId?: number;
  customer?: string;
  group?: string;
  memberId: number | null;
  evidence?: object;
}

/** Files the items that are not open yet, and renews the evidence of those that are. */
export const fileReviews = (db: Queryable, reviews: NewReview[], now: Date) =>
  db.run(sql`
    insert into reviews (kind, key, transfer_id, customer_id, group_id, member_id, evidence, opened_at)
    select kind, key, "transferId", customer, "group", "memberId", coalesce(evidence, '{}'), ${now}
      from jsonb_to_recordset(${json(reviews)}::jsonb)
           as (kind text, key text, "transferId" bigint, customer text, "group" text, "memberId" int, evidence jsonb)
    on conflict (key) where closed_at is null do update set evidence = excluded.evidence`);

export interface Resolution {
  by: Actor;
  action: ReviewAction | 'obsolete';
  note?: string;
}

export const closeReviews = (db: Queryable, keys: string[], { by, action, note }: Resolution, now: Date) =>
  db.run(sql`
    update reviews set closed_at = ${now}, closed_by = ${by.name}, resolution = ${action}, note = ${note ?? null}
     where key = any(${keys}::text[]) and closed_at is null`);
