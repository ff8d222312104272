import sql from 'sql-template-tag';
import type { FeedEntry, FeedType } from '../domain/feed.js';
import type { Queryable } from './database.js';

/** As the feed and the webhooks publish it. Members are userids. */
export type FeedEvent = {
  id: number;
  type: FeedType;
  occurredAt: Date;
  customer?: string;
  group?: string;
  from: string | null;
  to: string | null;
  batch?: number;
  transfer?: number;
} & FeedEntry['detail'];

type Row = Pick<FeedEvent, 'id' | 'type' | 'occurredAt' | 'from' | 'to'> & { particulars: object };

/** The events that follow the id `after`, oldest first. */
export async function feedPage(
  db: Queryable,
  { after, limit }: { after: number; limit: number },
): Promise<FeedEvent[]> {
  const rows = await db.rows<Row>(sql`
    select f.id, f.type, f.occurred_at, giver.userid as "from", receiver.userid as "to",
           jsonb_strip_nulls(coalesce(f.detail, '{}') || jsonb_build_object(
             'customer', f.customer_id, 'group', f.group_id, 'batch', f.batch_id, 'transfer', f.transfer_id
           )) as particulars
      from feed f
      left join members giver on giver.id = f.from_id
      left join members receiver on receiver.id = f.to_id
     where f.id > ${after} order by f.id limit ${limit}`);
  return rows.map(({ particulars, ...event }) => ({ ...event, ...particulars }));
}
