/** Our copy of the group chats. The owner of a known group is written by `setGroupOwner` alone. */
import sql from 'sql-template-tag';
import { json, type Queryable, type Transaction } from '../database.js';
import { lockMembers } from '../members.js';
import { wake } from '../outbox.js';

export interface GroupStanding {
  id: string;
  /** Null for a group that we do not know. */
  ownerId: number | null;
  dismissed: boolean;
  moving: boolean;
  lastChangeId: number | null;
}

/** One for each id, whether we know the group or not. */
export const getGroupStandings = (db: Queryable, ids: string[]) =>
  db.rows<GroupStanding>(sql`
    select asked.id, g.owner_id, g.dismissed_at is not null as dismissed,
           (select true from transfers where group_id = asked.id and closed_at is null) is not null as moving,
           (select max(id) from owner_changes where group_id = asked.id) as last_change_id
      from unnest(${ids}::text[]) asked (id) left join groups g on g.id = asked.id`);

export interface SeenGroup {
  id: string;
  name: string;
  ownerId: number;
  memberIds: number[];
  customerIds: string[];
}

const asRows = (groups: SeenGroup[]) => sql`
  jsonb_to_recordset(${json(groups)}::jsonb)
    as seen (id text, name text, "ownerId" int, "memberIds" int[], "customerIds" text[])`;

export const addGroupsIfUnknown = (tx: Transaction, groups: SeenGroup[], now: Date) =>
  tx.run(sql`
    insert into groups (id, name, owner_id, since, member_ids, customer_ids)
    select id, name, "ownerId", ${now}, "memberIds", "customerIds" from ${asRows(groups)} order by id
    on conflict do nothing`);

export const saveGroupDetails = (tx: Transaction, groups: SeenGroup[]) =>
  tx.run(sql`
    update groups g set name = seen.name, member_ids = "memberIds", customer_ids = "customerIds"
      from ${asRows(groups)}
     where g.id = seen.id
       and (g.name, g.member_ids, g.customer_ids) is distinct from (seen.name, "memberIds", "customerIds")`);

export const markDismissed = (tx: Transaction, groups: { id: string; dismissed: boolean }[], now: Date) =>
  tx.run(sql`
    update groups g set dismissed_at = case when dismissed then ${now}::timestamptz end
      from jsonb_to_recordset(${json(groups)}::jsonb) as given (id text, dismissed boolean)
     where g.id = given.id and dismissed <> (dismissed_at is not null)`);

/** Marks the groups' open transfers and has those that were sent looked at now. Returns those groups. */
export async function cueGroupTransfers(tx: Transaction, groupIds: string[]): Promise<string[]> {
  const open = sql`group_id = any(${groupIds}::text[]) and closed_at is null`;
  const givers = await tx.column<number>(sql`select distinct giver_id from transfers where ${open}`);
  if (givers.length === 0) return [];
  await lockMembers(tx, givers);
  const cued = await tx.rows<{ groupId: string; batchId: number; sent: boolean }>(sql`
    update transfers
       set cued = true, not_before = case when state not in ('initiated', 'manual') then not_before end
     where ${open}
    returning group_id, batch_id, state in ('initiated', 'manual') as sent`);
  const batchIds = cued.filter(({ sent }) => sent).map(({ batchId }) => batchId);
  await wake(tx, 'batch', batchIds);
  return cued.map(({ groupId }) => groupId);
}
