/** Group chats as people read them. */
import sql, { raw } from 'sql-template-tag';
import { allOf, ifGiven } from './conditions.js';
import type { Queryable } from './database.js';

export interface GroupRecord {
  id: string;
  name: string | null;
  ownerId: number;
  owner: string;
  ownerName: string;
  since: Date;
  memberCount: number;
  customerCount: number;
  dismissedAt: Date | null;
}

const GROUPS = raw(`
  select g.id, g.name, g.owner_id, m.userid as owner, m.name as owner_name, g.since, g.dismissed_at,
         cardinality(g.member_ids) as member_count, cardinality(g.customer_ids) as customer_count
    from groups g join members m on m.id = g.owner_id`);

export const findGroupRecord = (db: Queryable, id: string) =>
  db.first<GroupRecord>(sql`${GROUPS} where g.id = ${id}`);

export const listGroupRecords = (
  db: Queryable,
  filter: { ownerIds: number[] | null; search?: string; after?: string; limit: number },
) =>
  db.rows<GroupRecord>(sql`
    ${GROUPS}
     where ${allOf([
       sql`g.dismissed_at is null`,
       ifGiven(filter.ownerIds, (ids) => sql`g.owner_id = any(${ids}::int[])`),
       ifGiven(
         filter.search,
         (part) => sql`(g.id = ${part} or strpos(lower(coalesce(g.name, '')), lower(${part})) > 0)`,
       ),
       ifGiven(filter.after, (id) => sql`g.id > ${id}`),
     ])}
     order by g.id limit ${filter.limit}`);
