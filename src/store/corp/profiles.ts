/** What WeCom tells of a customer besides who owns them. An erased customer is never refilled. */
import sql from 'sql-template-tag';
import { json, type Transaction } from '../database.js';
import type { Relation } from '../owners.js';

export interface Profile {
  id: string;
  name: string;
  unionid: string | null;
  corpName: string | null;
  remark: string | null;
  description: string | null;
  tagIds: string[];
  addWay: number | null;
  state: string | null;
  addedAt: Date | null;
  /** A member has just edited their notes, which then replace ours. Otherwise notes only fill gaps. */
  edited?: boolean;
  removedTagIds?: string[];
}

const asRows = (profiles: Profile[]) => sql`
  jsonb_to_recordset(${json(profiles)}::jsonb) as seen
    (id text, name text, unionid text, "corpName" text, remark text, description text, "tagIds" text[],
     "addWay" int, state text, "addedAt" timestamptz, edited boolean, "removedTagIds" text[])`;

/** The first copy meets a customer's relations in any order, so there alone an earlier source wins. */
export async function saveProfiles(tx: Transaction, profiles: Profile[], firstCopy = false): Promise<void> {
  if (profiles.length === 0) return;
  const added = new Set(
    await tx.column<string>(sql`
      insert into customers
        (id, name, unionid, corp_name, remark, description, tag_ids, add_way, source_state, first_added_at)
      select id, name, unionid, "corpName", remark, description, "tagIds", "addWay", state, "addedAt"
        from ${asRows(profiles)}
       where not exists (select from customers where id = seen.id)
       order by id
      on conflict do nothing returning id`),
  );
  const known = profiles.filter(({ id }) => !added.has(id));
  if (known.length === 0) return;

  const takesSource = sql`
    "addWay" is not null and (c.add_way is null or (${firstCopy} and "addedAt" < c.first_added_at))`;
  const columns = sql`
    c.name, c.unionid, c.corp_name, c.remark, c.description, c.tag_ids, c.add_way, c.source_state, c.first_added_at`;
  const values = sql`
    seen.name, coalesce(seen.unionid, c.unionid),
    coalesce(case when edited then "corpName" end, c.corp_name, "corpName"),
    coalesce(case when edited then seen.remark end, c.remark, seen.remark),
    coalesce(case when edited then seen.description end, c.description, seen.description),
    case when "removedTagIds" is null and c.tag_ids @> "tagIds" then c.tag_ids
         else array(select tag from unnest(c.tag_ids || "tagIds") with ordinality as tags (tag, place)
                     where tag <> all(coalesce("removedTagIds", '{}')) group by tag order by min(place)) end,
    case when ${takesSource} then "addWay" else c.add_way end,
    case when ${takesSource} then seen.state else c.source_state end,
    case when ${takesSource} then "addedAt" else c.first_added_at end`;
  await tx.run(sql`
    update customers c
       set (name, unionid, corp_name, remark, description, tag_ids, add_way, source_state, first_added_at)
         = (${values})
      from ${asRows(known)}
     where c.id = seen.id and c.erased_at is null and (${columns}) is distinct from (${values})`);
}

export interface TaggedRelation extends Relation {
  tagIds: string[];
  /** Only an edit forgets the tags that the relation had, because only an edit removes them from the customer. */
  edited?: boolean;
}

const asRelations = (relations: TaggedRelation[]) => sql`
  jsonb_to_recordset(${json(relations)}::jsonb) as seen (customer text, "memberId" int, "tagIds" text[], edited boolean)`;

export const saveRelationTags = (tx: Transaction, relations: TaggedRelation[]) =>
  tx.run(sql`
    update relations r
       set tag_ids = case when edited then "tagIds" else array(select distinct unnest(r.tag_ids || "tagIds")) end
      from ${asRelations(relations)}
     where r.customer_id = customer and r.member_id = "memberId" and (edited or not r.tag_ids @> "tagIds")
       and exists (select from customers where id = customer and erased_at is null)`);

/** For the first copy, whose page may be older than a transfer or an event that has been applied meanwhile. */
export const copyRelationsUnlessMoved = (tx: Transaction, relations: TaggedRelation[], now: Date) =>
  tx.run(sql`
    insert into relations (customer_id, member_id, since, tag_ids)
    select customer, "memberId", ${now}, "tagIds" from ${asRelations(relations)}
     where not exists (select from owner_changes where customer_id = customer and from_id = "memberId")
       and not exists (select from transfers t join attempts a on a.transfer_id = t.id
                        where t.customer_id = customer and t.closed_at is null
                          and a.receiver_id = "memberId" and a.sent_at is not null)
    on conflict do nothing`);
