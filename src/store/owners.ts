/** The only writes of an owner. Lock the members concerned first. */
import sql from 'sql-template-tag';
import { json, type Transaction } from './database.js';

export interface Relation {
  customer: string;
  memberId: number;
}

const asRows = (relations: Relation[]) => sql`
  unnest(${relations.map((each) => each.customer)}::text[], ${relations.map((each) => each.memberId)}::int[])
    as given (customer_id, member_id)`;

/** A leaver's customer may never have been copied, and must move all the same. */
export const addUnknownCustomers = (tx: Transaction, ids: string[]) =>
  tx.run(sql`insert into customers (id) select unnest(${ids}::text[]) order by 1 on conflict do nothing`);

export const addRelations = (tx: Transaction, relations: Relation[], now: Date) =>
  tx.run(sql`
    insert into relations (customer_id, member_id, since)
    select customer_id, member_id, ${now} from ${asRows(relations)} on conflict do nothing`);

/** A receiver who followed the customer already has now inherited them too, and must not greet them as new. */
export const inheritRelations = (tx: Transaction, relations: Relation[], now: Date) =>
  tx.run(sql`
    insert into relations (customer_id, member_id, since)
    select distinct customer_id, member_id, ${now}::timestamptz from ${asRows(relations)}
    on conflict (customer_id, member_id) do update set arrived_new = false`);

export const removeRelations = (tx: Transaction, relations: Relation[]) =>
  tx.run(sql`
    delete from relations using ${asRows(relations)}
     where relations.customer_id = given.customer_id and relations.member_id = given.member_id`);

export const setGroupOwner = (tx: Transaction, groupIds: string[], ownerId: number, now: Date) =>
  tx.run(sql`update groups set owner_id = ${ownerId}, since = ${now} where id = any(${groupIds}::text[])`);

export interface OwnerChange {
  customer?: string;
  group?: string;
  fromId: number | null;
  toId: number | null;
  transferId?: number;
}

export const recordOwnerChanges = (
  tx: Transaction,
  changes: OwnerChange[],
  cause: 'transfer' | 'wecom' | 'review',
  now: Date,
) =>
  tx.run(sql`
    insert into owner_changes (customer_id, group_id, from_id, to_id, cause, transfer_id, occurred_at)
    select customer, "group", "fromId", "toId", ${cause}, "transferId", ${now}
      from jsonb_to_recordset(${json(changes)}::jsonb)
           as (customer text, "group" text, "fromId" int, "toId" int, "transferId" bigint)`);
