import sql from 'sql-template-tag';
import type { Queryable, Transaction } from './database.js';

export async function cookieSecret(db: Queryable): Promise<string> {
  return (await db.one<{ secret: string }>(sql`select cookie_secret as secret from installation`)).secret;
}

export const addLoginLink = (db: Queryable, hash: Buffer, memberId: number | null, expiresAt: Date) =>
  db.one<{ id: number }>(sql`
    insert into login_links (hash, member_id, expires_at) values (${hash}, ${memberId}, ${expiresAt})
    returning id`);

export const takeLoginLinkIfFresh = (db: Queryable, hash: Buffer, now: Date) =>
  db.first<{ id: number; memberId: number | null }>(
    sql`delete from login_links where hash = ${hash} and expires_at > ${now} returning id, member_id`,
  );

export const deleteExpiredSignIns = (db: Queryable, now: Date) =>
  db.run(sql`
    with links as (delete from login_links where expires_at <= ${now})
    delete from sessions where expire < now()`);

export const makeAdmin = (tx: Transaction, memberId: number) =>
  tx.run(sql`update members set role = 'admin' where id = ${memberId}`);

/** The manager, those whom they supervise, and all who are or were in these departments or below them. */
export const managedMemberIds = (
  db: Queryable,
  manager: { id: number; userid: string },
  departments: number[],
) =>
  db.column<number>(sql`
    with recursive managed (id) as (
      select unnest(${departments}::int[])
      union
      select below.id from departments below join managed on below.parent_id = managed.id
    )
    select id from members
     where departments && array(select id from managed)
        or ${manager.id} in (id, supervisor_id)
        or lower(direct_leader) = lower(${manager.userid})
     order by id`);
