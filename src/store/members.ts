import sql, { raw } from 'sql-template-tag';
import type { Department, Member, SuspensionCause } from '../domain/member.js';
import { useridKey } from '../domain/wecomRules.js';
import type { Queryable, Transaction } from './database.js';

export const MEMBER_COLUMNS = raw(`
  m.id, m.userid, m.name, m.status, m.status_since, m.departments, m.leads, m.can_serve, m.accepting,
  m.reported_departed_at, m.suspended_until, m.suspended_for, m.regions, m.industries, m.languages, m.tiers,
  m.leave, m.weight, m.close_rate, m.caps, m.supervisor_id, m.direct_leader, m.role, m.holding,
  m.active_chats, m.active_chats_at, m.rotation`);

/** A row goes only when a change of userid merges it into another, so whoever had just found it looks again. */
export class MemberMergedError extends Error {}

export async function getMember(db: Queryable, id: number): Promise<Member> {
  const member = await db.first<Member>(sql`select ${MEMBER_COLUMNS} from members m where id = ${id}`);
  if (!member) throw new MemberMergedError(`The member ${id} was merged into another meanwhile.`);
  return member;
}

export const getMembers = (db: Queryable, ids: number[]) =>
  db.rows<Member>(sql`select ${MEMBER_COLUMNS} from members m where id = any(${ids}::int[]) order by id`);

export const findMember = (db: Queryable, userid: string) =>
  db.first<Member>(sql`select ${MEMBER_COLUMNS} from members m where lower(userid) = ${useridKey(userid)}`);

/** Keyed by `useridKey`. */
export async function findMembers(db: Queryable, userids: string[]): Promise<Map<string, Member>> {
  const members = await db.rows<Member>(
    sql`select ${MEMBER_COLUMNS} from members m where lower(userid) = any(${userids.map(useridKey)}::text[])`,
  );
  return new Map(members.map((member) => [useridKey(member.userid), member]));
}

export const membersNotDeparted = (db: Queryable) =>
  db.rows<Member>(sql`select ${MEMBER_COLUMNS} from members m where status <> 'departed' order by id`);

/**
 * The first lock of any transaction that changes transfers, owners or members; take all in one call. A
 * giver's row guards all of their batches and transfers. Read what it guards in a later statement.
 */
export const lockMembers = (tx: Transaction, ids: number[]) =>
  tx.run(sql`select from members where id = any(${ids}::int[]) order by id for no key update`);

/** For a decision, which may reserve anybody's capacity. */
export const lockGiversAndAllReceivers = (tx: Transaction, giverIds: number[]) =>
  tx.run(sql`
    select from members where status <> 'departed' or id = any(${giverIds}::int[])
    order by id for no key update`);

/** Gives a row to userids that WeCom names but its directory does not show. */
export const addMissingMembers = (db: Queryable, userids: string[], now: Date) =>
  db.run(sql`
    insert into members (userid, name, status, status_since, read_at)
    select distinct on (lower(named)) named, named, 'missing', ${now}::timestamptz, 'epoch'
      from unnest(${userids}::text[]) named
     where not exists (select from members where lower(userid) = lower(named))
     order by lower(named)
    on conflict do nothing`);

export const markDepartedIfAbsent = (tx: Transaction, id: number, now: Date) =>
  tx.run(sql`
    update members set status = 'departed', status_since = ${now}
     where id = ${id} and status in ('missing', 'quit')`);

export const suspendMember = (tx: Transaction, id: number, cause: SuspensionCause, until: Date) =>
  tx.run(sql`update members set suspended_until = ${until}, suspended_for = ${cause} where id = ${id}`);

export const saveRotation = (tx: Transaction, places: { id: number; rotation: number }[]) =>
  tx.run(sql`
    update members set rotation = place.rotation
      from unnest(${places.map((place) => place.id)}::int[], ${places.map((place) => place.rotation)}::float8[])
           as place (id, rotation)
     where members.id = place.id`);

export const saveActiveChats = (tx: Transaction, chats: Map<number, number | null>, now: Date) =>
  tx.run(sql`
    update members set active_chats = seen.chats, active_chats_at = ${now}
      from unnest(${[...chats.keys()]}::int[], ${[...chats.values()]}::float8[]) as seen (id, chats)
     where members.id = seen.id`);

export const listDepartments = (db: Queryable) =>
  db.rows<Department>(sql`select id, parent_id, name from departments order by id`);
