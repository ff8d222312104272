import sql, { raw } from 'sql-template-tag';
import type { Queryable, Transaction } from './database.js';

export interface FollowUp {
  id: number;
  text: string;
  /** A userid, or the key that wrote it and named nobody. */
  author: string;
  authorName: string | null;
  recordedBy: string;
  createdAt: Date;
}

const FOLLOW_UPS = raw(`
  select f.id, f.text, coalesce(m.userid, f.recorded_by) as author, m.name as author_name, f.recorded_by,
         f.created_at
    from follow_ups f left join members m on m.id = f.author_id`);

export const getFollowUp = (db: Queryable, id: number) =>
  db.one<FollowUp>(sql`${FOLLOW_UPS} where f.id = ${id}`);

/** The newest first. */
export const listFollowUps = (db: Queryable, customerId: string, before: number | undefined, limit: number) =>
  db.rows<FollowUp>(sql`
    ${FOLLOW_UPS} where f.customer_id = ${customerId} and f.id < ${before ?? Number.MAX_SAFE_INTEGER}
    order by f.id desc limit ${limit}`);

export async function insertFollowUp(
  tx: Transaction,
  followUp: { customerId: string; text: string; authorId: number | null; recordedBy: string },
  now: Date,
): Promise<number> {
  const { id } = await tx.one<{ id: number }>(sql`
    insert into follow_ups (customer_id, text, author_id, recorded_by, created_at)
    values (${followUp.customerId}, ${followUp.text}, ${followUp.authorId}, ${followUp.recordedBy}, ${now})
    returning id`);
  return id;
}
