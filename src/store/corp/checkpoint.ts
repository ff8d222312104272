/** What a reconciliation has still to read: first lists, then single customers and groups. */
import sql, { raw } from 'sql-template-tag';
import type { HoldingKind } from '../../domain/transfer.js';
import { json, type Queryable, type Transaction } from '../database.js';
import type { Relation } from '../owners.js';

export interface List {
  id: number;
  kind: HoldingKind;
  memberIds: number[];
  userids: string[];
  unreadIds: number[];
  cursor: string | null;
  rowsRead: number;
  version: number;
  failures: number;
}

export const addLists = (tx: Transaction, runId: number, kind: HoldingKind, memberIds: number[][]) =>
  tx.run(sql`
    insert into reconciliation_lists (reconciliation_id, kind, member_ids)
    select ${runId}, ${kind}, ids
      from jsonb_to_recordset(${json(memberIds.map((ids) => ({ ids })))}::jsonb) as (ids int[])`);

/** Those who may own a group. A leaver's groups are listed only by the leaver's userid. */
export const possibleGroupOwners = (db: Queryable) =>
  db.column<number>(sql`
    select id from members m
     where status in ('active', 'disabled', 'quit')
        or exists (select from groups where owner_id = m.id and dismissed_at is null)
     order by status = 'active' desc, id`);

export const nextLists = (db: Queryable, runId: number, maxFailures: number, limit: number) =>
  db.rows<List>(sql`
    select id, kind, member_ids, unread_ids, cursor, rows_read, version, failures,
           array(select userid from members where id = any(member_ids) order by array_position(member_ids, id))
             as userids
      from reconciliation_lists where reconciliation_id = ${runId} and failures < ${maxFailures}
     order by failures, id limit ${limit}`);

/** False if another worker has written the list since it was read. */
export const saveListIfCurrent = async (db: Queryable, list: List): Promise<boolean> =>
  (await db.run(sql`
    update reconciliation_lists
       set cursor = ${list.cursor}, unread_ids = ${list.unreadIds}, rows_read = ${list.rowsRead},
           failures = ${list.failures}, version = version + 1
     where id = ${list.id} and version = ${list.version}`)) > 0;

export const deleteListIfCurrent = async (db: Queryable, { id, version }: List): Promise<boolean> =>
  (await db.run(sql`delete from reconciliation_lists where id = ${id} and version = ${version}`)) > 0;

export const deleteList = (db: Queryable, id: number) =>
  db.run(sql`delete from reconciliation_lists where id = ${id}`);

export const addSightings = (tx: Transaction, listId: number, seen: Relation[]) =>
  tx.run(sql`
    insert into reconciliation_sightings (list_id, member_ids, customer_ids)
    values (${listId}, ${seen.map(({ memberId }) => memberId)}, ${seen.map(({ customer }) => customer)})`);

/** For a list that was read to its end: queues the customers that only one side has. */
export const queueSuspects = (tx: Transaction, runId: number, { id, memberIds, unreadIds }: List) =>
  tx.run(sql`
    insert into reconciliation_checks (reconciliation_id, kind, subject)
    select distinct ${runId}::bigint, 'customer', customer_id
      from (select seen.member_id, seen.customer_id collate "C", false as ours
              from reconciliation_sightings, unnest(member_ids, customer_ids) as seen (member_id, customer_id)
             where list_id = ${id}
            union all
            select member_id, customer_id, true from relations where member_id = any(${memberIds}::int[])) sides
     group by member_id, customer_id
    having not bool_or(ours)
        or (bool_and(ours) and member_id in (
              select id from members where status = 'active' and id <> all(${unreadIds}::int[])))
     order by 3
    on conflict do nothing`);

export const queueGroups = (tx: Transaction, runId: number, ids: string[]) =>
  tx.run(sql`
    insert into reconciliation_checks (reconciliation_id, kind, subject)
    select ${runId}, 'group', unnest(${ids}::text[]) order by 3 on conflict do nothing`);

/** No list shows a group that is gone, or a difference that has been mended. */
export const queueOurGroupsAndOpenDifferences = (tx: Transaction, runId: number) =>
  tx.run(sql`
    insert into reconciliation_checks (reconciliation_id, kind, subject)
    select ${runId}::bigint, 'group', id from groups where dismissed_at is null
    union
    select ${runId}, case kind when 'group_difference' then 'group' else 'customer' end, evidence->>'subject'
      from reviews where closed_at is null and kind in ('customer_difference', 'group_difference')`);

export interface Check {
  kind: HoldingKind;
  subject: string;
}

export const nextChecks = (db: Queryable, runId: number, maxFailures: number, limit: number) =>
  db.rows<Check>(sql`
    select kind, subject from reconciliation_checks
     where reconciliation_id = ${runId} and failures < ${maxFailures} order by failures limit ${limit}`);

const named = (runId: number, kind: HoldingKind, subjects: string[]) =>
  sql`reconciliation_id = ${runId} and kind = ${kind} and subject = any(${subjects}::text[])`;

export const deleteChecks = (db: Queryable, runId: number, kind: HoldingKind, subjects: string[]) =>
  db.run(sql`delete from reconciliation_checks where ${named(runId, kind, subjects)}`);

export const countCheckFailure = (db: Queryable, runId: number, kind: HoldingKind, subjects: string[]) =>
  db.run(sql`update reconciliation_checks set failures = failures + 1 where ${named(runId, kind, subjects)}`);

/** How often the most promising of what is left has failed; null if nothing is left. */
export async function fewestFailures(db: Queryable, runId: number, among: 'lists' | 'checks') {
  const { failures } = await db.one<{ failures: number | null }>(sql`
    select min(failures) as failures from ${raw(`reconciliation_${among}`)} where reconciliation_id = ${runId}`);
  return failures;
}
