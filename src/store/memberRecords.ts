/** What people keep about members, beside what WeCom says of them. */
import sql from 'sql-template-tag';
import type { Member, MemberStatus } from '../domain/member.js';
import { allOf, ifGiven } from './conditions.js';
import { json, type Queryable, type Transaction } from './database.js';
import { MEMBER_COLUMNS } from './members.js';

export interface MemberFilter {
  scope: number[] | null;
  /** Part of a name or userid. */
  search?: string;
  /** With the departments below it. */
  department?: number;
  status?: MemberStatus[];
  canServe?: boolean;
  after?: number;
  limit?: number;
}

const departmentAndBelow = (id: number) => sql`
  with recursive below (id) as (
    select ${id}::int union select d.id from departments d join below on d.parent_id = below.id)
  select id from below`;

export const listMembers = (db: Queryable, filter: MemberFilter) =>
  db.rows<Member>(sql`
    select ${MEMBER_COLUMNS} from members m
     where ${allOf([
       ifGiven(filter.scope, (ids) => sql`id = any(${ids}::int[])`),
       ifGiven(filter.search, (part) => sql`strpos(lower(name || ' ' || userid), lower(${part})) > 0`),
       ifGiven(filter.department, (id) => sql`departments && array(${departmentAndBelow(id)})`),
       ifGiven(filter.status, (statuses) => sql`status = any(${statuses}::text[])`),
       ifGiven(filter.canServe, (canServe) => sql`can_serve = ${canServe}`),
       ifGiven(filter.after, (id) => sql`id > ${id}`),
     ])}
     order by id limit ${filter.limit ?? null}`);

/** Writes every field that a person may set, so read the members after locking them. */
export const saveMemberSettings = (tx: Transaction, members: Member[]) =>
  tx.run(sql`
    update members m
       set accepting = given.accepting, regions = given.regions, industries = given.industries,
           languages = given.languages, tiers = given.tiers, leave = given.leave, weight = given.weight,
           close_rate = given."closeRate", caps = given.caps, supervisor_id = given."supervisorId",
           role = given.role, reported_departed_at = given."reportedDepartedAt",
           suspended_until = given."suspendedUntil", suspended_for = given."suspendedFor"
      from jsonb_to_recordset(${json(members)}::jsonb) as given (
             id int, accepting boolean, regions text[], industries text[], languages text[], tiers text[],
             leave jsonb, weight float8, "closeRate" float8, caps jsonb, "supervisorId" int, role text,
             "reportedDepartedAt" timestamptz, "suspendedUntil" timestamptz, "suspendedFor" text)
     where m.id = given.id`);
