import sql from 'sql-template-tag';
import type { FeedEntry } from '../domain/feed.js';
import { json, type Transaction } from './database.js';

/** Appends to the feed as the transaction commits, and wakes the webhooks. */
export function publish(tx: Transaction, entries: FeedEntry[], now: Date): void {
  if (entries.length === 0) return;
  tx.beforeCommit(async () => {
    const webhooks = await tx.run(sql`
      with counter as (
        update feed_counter set last_id = last_id + ${entries.length} returning last_id - ${entries.length} as base
      ), published as (
        insert into feed (id, type, occurred_at, customer_id, group_id, from_id, to_id, batch_id, transfer_id, detail)
        select base + position, entry->>'type', ${now}, entry->>'customer', entry->>'group',
               (entry->>'fromId')::int, (entry->>'toId')::int, (entry->>'batchId')::bigint,
               (entry->>'transferId')::bigint, entry->'detail'
          from counter, jsonb_array_elements(${json(entries)}::jsonb) with ordinality as entries (entry, position)
      )
      insert into outbox (target, subject_id) select 'webhook', id from webhooks where enabled`);
    if (webhooks > 0) tx.wroteOutbox('webhook');
  });
}

/** Publish in the same transaction: a webhook is behind until it has been sent the counter's last id. */
export const skipFeedIdsTo = (tx: Transaction, id: number) =>
  tx.run(sql`update feed_counter set last_id = greatest(last_id, ${id})`);

export const lastFeedId = async (tx: Transaction) =>
  (await tx.one<{ lastId: number }>(sql`select last_id from feed_counter`)).lastId;
