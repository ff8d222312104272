/** What WeCom's directory says. Each write leaves alone the rows that already say it. */
import sql from 'sql-template-tag';
import type { Tag } from '../../domain/customer.js';
import type { Department, Member, MemberStatus } from '../../domain/member.js';
import { useridKey } from '../../domain/wecomRules.js';
import { json, type Queryable, type Transaction } from '../database.js';

export async function replaceDepartments(tx: Transaction, departments: Department[]): Promise<void> {
  await tx.run(sql`delete from departments where id <> all(${departments.map(({ id }) => id)}::int[])`);
  await tx.run(sql`
    insert into departments (id, parent_id, name)
    select * from jsonb_to_recordset(${json(departments)}::jsonb) as seen (id int, "parentId" int, name text)
    except select id, parent_id, name from departments
    order by 1
    on conflict (id) do update set parent_id = excluded.parent_id, name = excluded.name`);
}

/** A tag that WeCom has deleted stays, since it is part of the record of the customers who carry it. */
export const saveTags = (db: Queryable, tags: Tag[]) =>
  db.run(sql`
    insert into tags (id, name, group_name)
    select * from jsonb_to_recordset(${json(tags)}::jsonb) as seen (id text, name text, "group" text)
    except select id, name, group_name from tags
    order by 1
    on conflict (id) do update set name = excluded.name, group_name = excluded.group_name`);

export const hasUnknownTags = async (db: Queryable, ids: string[]): Promise<boolean> =>
  (await db.first(sql`select unnest(${ids}::text[]) except select id from tags`)) !== undefined;

export const memberStatuses = (db: Queryable) =>
  db.rows<Pick<Member, 'userid' | 'status'>>(sql`select userid, status from members`);

/** What one read said of a member. What it could not tell is left out, and stays as it is. */
export interface MemberReading {
  userid: string;
  status: Exclude<MemberStatus, 'departed'>;
  name?: string;
  departments?: number[];
  leads?: number[];
  directLeader?: string | null;
  canServe?: boolean;
}

const asRows = (readings: MemberReading[]) => sql`
  jsonb_to_recordset(${json(readings)}::jsonb) as seen
    (userid text, status text, name text, departments int[], leads int[], "directLeader" text, "canServe" boolean)`;

/** Each known member as the reading would leave them. */
const merged = (readings: MemberReading[]) => sql`
  select m.id,
         case when seen.status = 'missing' then m.userid else seen.userid end as userid,
         case when m.status = 'departed' and seen.status in ('missing', 'quit') then m.status
              else seen.status end as status,
         coalesce(seen.name, m.name) as name,
         coalesce(seen.departments, m.departments) as departments,
         coalesce(seen.leads, m.leads) as leads,
         case when seen.status = 'missing' then m.direct_leader else seen."directLeader" end as direct_leader,
         coalesce(seen."canServe", m.can_serve) as can_serve
    from ${asRows(readings)} join members m on lower(m.userid) = lower(seen.userid)`;

/** The userids, as the readings spell them, that are new or of which the readings say something new. */
export const changedUserids = (db: Queryable, readings: MemberReading[]) =>
  db.column<string>(sql`
    select userid from (
      ${merged(readings)}
      except select id, userid, status, name, departments, leads, direct_leader, can_serve from members
    ) changed
    union all
    select userid from unnest(${readings.map(({ userid }) => userid)}::text[]) named (userid)
     where not exists (select from members m where lower(m.userid) = lower(named.userid))`);

/** Lock the members first. A member whom WeCom does not show gets no new row. */
export async function saveMembersUnlessReadSince(
  tx: Transaction,
  readings: MemberReading[],
  readAt: Date,
): Promise<void> {
  await tx.run(sql`
    insert into members (userid, name, status, status_since, read_at)
    select userid, name, status, ${readAt}, ${readAt} from ${asRows(readings)}
     where status <> 'missing' and not exists (select from members m where lower(m.userid) = lower(seen.userid))
     order by lower(userid)
    on conflict do nothing`);
  await tx.run(sql`
    update members
       set userid = next.userid, name = next.name, departments = next.departments, leads = next.leads,
           direct_leader = next.direct_leader, can_serve = next.can_serve, read_at = ${readAt},
           status = next.status,
           status_since = case when members.status = next.status then status_since else ${readAt} end,
           -- A report from HR was about the spell that ended, not about the rehire.
           reported_departed_at = case when members.status <> 'departed' or next.status = 'departed'
                                       then reported_departed_at end
      from (${merged(readings)}) next
     where members.id = next.id and members.read_at <= ${readAt}`);
}

export const presentMembersCalled = (db: Queryable, names: string[], except: string[]) =>
  db.column<string>(sql`
    select userid from members
     where name = any(${names}::text[]) and status not in ('missing', 'departed')
       and lower(userid) <> all(${except.map(useridKey)}::text[])`);

export const suspendIfNamesakeIsMissing = (tx: Transaction, userids: string[], until: Date) =>
  tx.run(sql`
    update members set suspended_until = ${until}, suspended_for = 'maybe_renamed'
     where lower(userid) = any(${userids.map(useridKey)}::text[]) and status <> 'missing'
       and name in (select name from members where status = 'missing')`);

export const mergeMember = (tx: Transaction, duplicateId: number, keptId: number) =>
  tx.run(sql`select merge_member(${duplicateId}, ${keptId})`);

export async function changeUserid(tx: Transaction, member: Member, userid: string): Promise<void> {
  await tx.run(sql`update members set userid = ${userid} where id = ${member.id}`);
  await tx.run(
    sql`update members set direct_leader = ${userid} where lower(direct_leader) = lower(${member.userid})`,
  );
}

export const markReportedDeparted = (tx: Transaction, ids: number[], now: Date) =>
  tx.column<string>(sql`
    update members set reported_departed_at = coalesce(reported_departed_at, ${now}), accepting = false
     where id = any(${ids}::int[]) and (reported_departed_at is null or accepting)
    returning userid`);
