/** What the status page reads. */
import sql from 'sql-template-tag';
import type { SuspensionCause } from '../domain/member.js';
import type { Queryable } from './database.js';
import { within, type Scope } from './listing.js';

export async function countOpenReviews(db: Queryable, scope: Scope): Promise<number> {
  const { count } = await db.one<{ count: number }>(
    sql`select count(*) from reviews where closed_at is null and ${within(scope, sql`member_id`)}`,
  );
  return count;
}

export const suspendedReceivers = (db: Queryable, scope: Scope, now: Date) =>
  db.rows<{ member: string; name: string; cause: SuspensionCause; until: Date }>(sql`
    select userid as member, name, suspended_for as cause, suspended_until as until from members
     where suspended_until > ${now} and ${within(scope, sql`id`)} order by id`);

export interface ScanProgress {
  id: number;
  status: 'running' | 'completed' | 'failed';
  members: number;
  membersRead: number;
  relations: number;
  groups: number;
  startedAt: Date;
  finishedAt: Date | null;
}

export const latestScan = (db: Queryable, { firstCopy }: { firstCopy: boolean }) =>
  db.first<ScanProgress>(sql`
    select id, status, members, members_read, relations, groups, started_at, finished_at
      from reconciliations where first_copy = ${firstCopy} order by id desc limit 1`);

/** When each callback configuration last spoke, and the latest facts that WeCom should have announced. */
export const callbackEvidence = (db: Queryable) =>
  db.one<Record<'appHeardAt' | 'contactsHeardAt' | 'ownerChangedAt' | 'departedAt', Date | null>>(sql`
    select (select max(received_at) from inbox where source = 'app') as app_heard_at,
           (select max(received_at) from inbox where source = 'contacts') as contacts_heard_at,
           (select occurred_at from owner_changes where customer_id is not null and cause <> 'review'
             order by id desc limit 1) as owner_changed_at,
           (select max(departed_at) from batches, installation
             where kind = 'departure' and departed_at > installed_at) as departed_at`);
