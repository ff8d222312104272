import sql from 'sql-template-tag';
import type { FeedType } from '../domain/feed.js';
import type { Queryable, Transaction } from './database.js';

export interface WebhookSettings {
  url: string;
  /** Empty means every type. */
  types: FeedType[];
  enabled: boolean;
}

/** An HTTP status that is not 2xx, or the reason why none came. */
export type DeliveryFailure = `${number}` | 'timeout' | 'unreachable';

export interface Webhook extends WebhookSettings {
  id: number;
  secret: string;
  revision: number;
  deliveredTo: number;
  /** Feed events past `deliveredTo`, of any type. */
  lag: number;
  /** When the first of them occurred. */
  behindSince: Date | null;
  /** In a row, since the last delivery. */
  failures: number;
  lastFailure: DeliveryFailure | null;
  lastFailureAt: Date | null;
  lastAttemptAt: Date | null;
  retryAt: Date | null;
  createdAt: Date;
}

const WEBHOOKS = sql`
  select id, url, types, enabled, secret, revision, delivered_to,
         (select count(*) from feed where feed.id > delivered_to) as lag,
         (select occurred_at from feed where feed.id > delivered_to order by feed.id limit 1) as behind_since,
         failures, last_failure, last_failure_at, last_attempt_at, retry_at, created_at
    from webhooks`;

export const findWebhook = (db: Queryable, id: number) =>
  db.first<Webhook>(sql`${WEBHOOKS} where id = ${id}`);

export const webhooksAfter = (db: Queryable, afterId: number, limit: number) =>
  db.rows<Webhook>(sql`${WEBHOOKS} where id > ${afterId} order by id limit ${limit}`);

/** Those whose workflow should be running. */
export const webhooksBehind = (db: Queryable) =>
  db.column<number>(
    sql`select id from webhooks, feed_counter where enabled and delivered_to < last_id order by id`,
  );

/** It starts at the end of the feed. */
export const addWebhook = (
  tx: Transaction,
  { url, types, enabled }: WebhookSettings,
  secret: string,
  now: Date,
) =>
  tx.one<{ id: number }>(sql`
    insert into webhooks (url, types, enabled, secret, delivered_to, created_at)
    select ${url}, ${types}::text[], ${enabled}, ${secret}, last_id, ${now} from feed_counter
    returning id`);

/** Any change by a person also ends the back-off. */
export const updateWebhook = (
  tx: Transaction,
  id: number,
  change: Partial<WebhookSettings & Pick<Webhook, 'deliveredTo'>>,
) =>
  tx.run(sql`
    update webhooks
       set url = coalesce(${change.url ?? null}, url),
           types = coalesce(${change.types ?? null}::text[], types),
           enabled = coalesce(${change.enabled ?? null}, enabled),
           delivered_to = coalesce(${change.deliveredTo ?? null}, delivered_to),
           revision = revision + 1, failures = 0, retry_at = null
     where id = ${id}`);

export const deleteWebhook = (tx: Transaction, id: number) =>
  tx.run(sql`delete from webhooks where id = ${id}`);

type Progress = Omit<Webhook, 'url' | 'types' | 'secret' | 'lag' | 'behindSince' | 'createdAt'>;

export const saveProgressIfUnchanged = (db: Queryable, progress: Progress) =>
  db.run(sql`
    update webhooks
       set delivered_to = ${progress.deliveredTo}, enabled = ${progress.enabled}, failures = ${progress.failures},
           last_failure = ${progress.lastFailure}, last_failure_at = ${progress.lastFailureAt},
           last_attempt_at = ${progress.lastAttemptAt}, retry_at = ${progress.retryAt}
     where id = ${progress.id} and revision = ${progress.revision}`);
