/** All that we hold about who has a customer, read in one statement so that it is of one moment. */
import sql from 'sql-template-tag';
import { json, type Queryable, type Transaction } from '../database.js';
import { markTransfersCued } from '../transfers.js';
import { lockMembers } from '../members.js';
import type { Relation } from '../owners.js';

export interface Owner {
  memberId: number;
  /** When the customer deleted the member, in milliseconds since 1970. */
  leftAt: number | null;
  arrivedNew: boolean;
  tagIds: string[];
}

export interface Standing {
  id: string;
  /** We have the customer, but WeCom has never let us read them. */
  nameless: boolean;
  lost: boolean;
  addedSinceInstallation: boolean;
  owners: Owner[];
  /** `sides`: the giver, the target, and the receiver of any attempt that was sent. */
  openTransfers: { id: number; giverId: number; sides: number[] }[];
  everTransferred: boolean;
  /** `at` is in milliseconds since 1970. */
  lastChange: { id: number; fromId: number | null; toId: number | null; cause: string; at: number } | null;
}

const SIDES = sql`
  array_remove(array[t.giver_id, t.receiver_id], null)
  || array(select receiver_id from attempts where transfer_id = t.id and sent_at is not null)`;

/** One for each id, whether we know the customer or not. */
export const getStandings = (db: Queryable, ids: string[]) =>
  db.rows<Standing>(sql`
    select asked.id,
           c.id is not null and c.name is null and c.erased_at is null as nameless,
           c.lost_at is not null as lost,
           coalesce(c.first_added_at >= (select installed_at from installation), false) as added_since_installation,
           to_json(array(
             select json_build_object('memberId', member_id, 'leftAt', extract(epoch from left_at) * 1000,
                                      'arrivedNew', arrived_new, 'tagIds', tag_ids)
               from relations where customer_id = asked.id order by member_id)) as owners,
           to_json(array(
             select json_build_object('id', t.id, 'giverId', t.giver_id, 'sides', ${SIDES})
               from transfers t where customer_id = asked.id and closed_at is null)) as open_transfers,
           (select true from transfers where customer_id = asked.id limit 1) is not null as ever_transferred,
           (select json_build_object('id', id, 'fromId', from_id, 'toId', to_id, 'cause', cause,
                                     'at', extract(epoch from occurred_at) * 1000)
              from owner_changes where customer_id = asked.id order by id desc limit 1) as last_change
      from unnest(${ids}::text[]) asked (id) left join customers c on c.id = asked.id`);

const asRows = (relations: Relation[]) =>
  sql`jsonb_to_recordset(${json(relations)}::jsonb) as given (customer text, "memberId" int)`;

/** Marks the open transfers of which these relations are a side, and returns those relations. */
export async function cueTransfersOf(tx: Transaction, relations: Relation[]): Promise<Relation[]> {
  const find = () =>
    tx.rows<Relation & { id: number; giverId: number }>(sql`
      select t.id, t.giver_id, customer, "memberId" from ${asRows(relations)}
        join transfers t on t.customer_id = customer and t.closed_at is null and "memberId" = any(${SIDES})`);
  const givers = (await find()).map(({ giverId }) => giverId);
  if (givers.length === 0) return [];
  await lockMembers(tx, givers);
  const stillOpen = await find();
  await markTransfersCued(
    tx,
    stillOpen.map(({ id }) => id),
  );
  return stillOpen;
}

export interface RelationMark extends Relation, Pick<Owner, 'leftAt' | 'arrivedNew'> {}

export const markRelations = (tx: Transaction, marks: RelationMark[]) =>
  tx.run(sql`
    update relations set left_at = to_timestamp("leftAt" / 1000), arrived_new = "arrivedNew"
      from jsonb_to_recordset(${json(marks)}::jsonb)
           as (customer text, "memberId" int, "leftAt" float8, "arrivedNew" boolean)
     where customer_id = customer and member_id = "memberId"
       and (left_at, arrived_new) is distinct from (to_timestamp("leftAt" / 1000), "arrivedNew")`);

export const markLost = (tx: Transaction, customers: { id: string; lost: boolean }[], now: Date) =>
  tx.run(sql`
    update customers c set lost_at = case when lost then ${now}::timestamptz end
      from jsonb_to_recordset(${json(customers)}::jsonb) as given (id text, lost boolean)
     where c.id = given.id and lost <> (lost_at is not null)`);
