/** A customer's record as people read and edit it. */
import sql, { raw, type Sql } from 'sql-template-tag';
import type { Attributes, Tag } from '../domain/customer.js';
import { ATTRIBUTES, type Attribute, type Policy } from '../domain/policy.js';
import { idsOf } from '../domain/sets.js';
import { allOf, ifGiven } from './conditions.js';
import { json, type Queryable, type Transaction } from './database.js';

/** What a person may set. */
export interface CustomerFields extends Attributes {
  company: string | null;
  externalId: string | null;
}

export interface CustomerRecord extends CustomerFields {
  id: string;
  name: string | null;
  unionid: string | null;
  remark: string | null;
  description: string | null;
  corpName: string | null;
  tags: Tag[];
  addWay: number | null;
  sourceState: string | null;
  firstAddedAt: Date | null;
  erasedAt: Date | null;
  /** The moments are ISO text. */
  owners: { id: number; userid: string; name: string; since: string; leftAt: string | null }[];
}

const records = (customers: Sql) => sql`
  select c.id, c.name, c.unionid, c.remark, c.description, c.corp_name, c.add_way, c.source_state,
         c.first_added_at, c.region, c.industry, c.language, c.tier, c.company, c.external_id, c.erased_at,
         array(select json_build_object('id', t.id, 'name', t.name, 'group', t.group_name)
                 from unnest(c.tag_ids) with ordinality as given (id, position) join tags t using (id)
                order by position) as tags,
         array(select json_build_object(
                        'id', m.id, 'userid', m.userid, 'name', m.name, 'since', r.since, 'leftAt', r.left_at)
                 from relations r join members m on m.id = r.member_id
                where r.customer_id = c.id order by r.since, m.id) as owners
    from (${customers}) c order by c.id`;

export const findCustomerRecord = (db: Queryable, id: string) =>
  db.first<CustomerRecord>(records(sql`select * from customers where id = ${id}`));

export const listTags = (db: Queryable) =>
  db.rows<Tag>(sql`select id, name, group_name as "group" from tags order by group_name, name, id`);

export interface CustomerFilter extends Partial<Record<Attribute, string>> {
  /** Those whom any of these members owns. */
  ownerIds: number[] | null;
  /** Part of a name or remark, or a whole id. */
  search?: string;
  tag?: string;
  company?: string;
  unionid?: string;
  externalId?: string;
  after?: string;
  limit: number;
}

const SEARCHED = raw(`lower(coalesce(name, '') || ' ' || coalesce(remark, ''))`);

const matching = (search: string) => sql`(
  id = ${search} or external_id = ${search}
  or string_to_array(${SEARCHED}, null) @> string_to_array(lower(${search}), null)
     and strpos(${SEARCHED}, lower(${search})) > 0)`;

async function searchConditions(db: Queryable, filter: CustomerFilter, tagGroups: Policy['tagGroups']) {
  const tags = await listTags(db);
  const tagged = (name: string, counts: (tag: Tag) => boolean = () => true) => {
    const named = tags.filter((tag) => tag.name.toLowerCase() === name.toLowerCase() && counts(tag));
    return named.length === 0 ? sql`false` : sql`tag_ids && ${idsOf(named)}::text[]`;
  };
  const having = (attribute: Attribute) => (value: string) =>
    sql`(lower(${raw(attribute)}) = lower(${value})
         or ${raw(attribute)} is null and ${tagged(value, (tag) => tagGroups[tag.group] === attribute)})`;
  return [
    filter.search ? matching(filter.search) : null,
    ifGiven(filter.tag, tagged),
    ...ATTRIBUTES.map((attribute) => ifGiven(filter[attribute], having(attribute))),
    ifGiven(filter.company, (company) => sql`coalesce(company, corp_name) = ${company}`),
    ifGiven(filter.unionid, (unionid) => sql`unionid = ${unionid}`),
    ifGiven(filter.externalId, (externalId) => sql`external_id = ${externalId}`),
  ].filter((condition) => condition !== null);
}

const FEW_MATCHES = 3000;

/**
 * Asked for a page in id order, the planner expects matches early and walks the whole table for a rare tag
 * (650 ms at a million customers). Asked for all matches, it uses the index. So few matches are named by id.
 */
async function fewMatching(db: Queryable, conditions: Sql[]): Promise<string[] | null> {
  const ids = await db.column<string>(sql`
    with matches as materialized (select id from customers where ${allOf(conditions)})
    select id from matches limit ${FEW_MATCHES + 1}`);
  return ids.length > FEW_MATCHES ? null : ids;
}

/** Null if the search finds many. */
export const fewCustomersFound = (db: Queryable, search: string) => fewMatching(db, [matching(search)]);

async function narrowed(db: Queryable, conditions: Sql[]): Promise<Sql[]> {
  const ids = conditions.length > 0 && (await fewMatching(db, conditions));
  return ids ? [sql`id = any(${ids}::text[])`] : conditions;
}

export async function listCustomerRecords(
  db: Queryable,
  filter: CustomerFilter,
  tagGroups: Policy['tagGroups'],
): Promise<CustomerRecord[]> {
  const { ownerIds, after = '', limit } = filter;
  const owned = (ids: number[]) =>
    sql`id in (select customer_id from relations where member_id = any(${ids}::int[]) and customer_id > ${after})`;
  const searched = await narrowed(db, await searchConditions(db, filter, tagGroups));
  const conditions = allOf([sql`id > ${after}`, ifGiven(ownerIds, owned), ...searched]);
  return db.rows<CustomerRecord>(
    records(sql`select * from customers where ${conditions} order by id limit ${limit}`),
  );
}

/** Whether an open transfer would give the customer, or the group, to one of these members. */
export async function isOnItsWayTo(
  db: Queryable,
  subject: { customer: string } | { group: string },
  memberIds: number[],
): Promise<boolean> {
  const about =
    'customer' in subject ? sql`customer_id = ${subject.customer}` : sql`group_id = ${subject.group}`;
  const found = await db.run(sql`
    select from transfers
     where ${about} and closed_at is null and coalesce(receiver_id, named_receiver_id) = any(${memberIds}::int[])`);
  return found > 0;
}

export interface EditableCustomer extends CustomerFields {
  id: string;
  name: string | null;
  erasedAt: Date | null;
}

const EDITABLE = raw('id, name, region, industry, language, tier, company, external_id, erased_at');

/** The lock keeps an erasure from passing between this read and the write that follows. */
export const lockCustomers = (tx: Transaction, ids: string[]) =>
  tx.rows<EditableCustomer>(
    sql`select ${EDITABLE} from customers where id = any(${ids}::text[]) order by id for no key update`,
  );

export const countCustomersNotErased = async (db: Queryable) =>
  (await db.one<{ count: number }>(sql`select count(*) from customers where erased_at is null`)).count;

export const customersNotErased = (db: Queryable, offset: number, limit: number) =>
  db.rows<EditableCustomer>(
    sql`select ${EDITABLE} from customers where erased_at is null order by id offset ${offset} limit ${limit}`,
  );

export const saveCustomerFields = (tx: Transaction, customers: EditableCustomer[]) =>
  tx.run(sql`
    update customers c
       set region = given.region, industry = given.industry, language = given.language, tier = given.tier,
           company = given.company, external_id = given."externalId"
      from json_to_recordset(${json(customers)}::json) as given (
             id text collate "C", region text, industry text, language text, tier text, company text,
             "externalId" text)
     where c.id = given.id`);

export interface OwnerChangeRecord {
  id: number;
  from: string | null;
  fromName: string | null;
  to: string | null;
  toName: string | null;
  cause: 'transfer' | 'wecom' | 'review';
  transferId: number | null;
  occurredAt: Date;
}

/** The oldest first. */
export const listOwnerChanges = (db: Queryable, customerId: string, after: number, limit: number) =>
  db.rows<OwnerChangeRecord>(sql`
    select o.id, giver.userid as "from", giver.name as from_name, receiver.userid as "to",
           receiver.name as to_name, o.cause, o.transfer_id, o.occurred_at
      from owner_changes o
      left join members giver on giver.id = o.from_id
      left join members receiver on receiver.id = o.to_id
     where o.customer_id = ${customerId} and o.id > ${after} order by o.id limit ${limit}`);
