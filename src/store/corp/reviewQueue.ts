/** Review items as people read them, with names beside the ids. */
import sql, { raw } from 'sql-template-tag';
import type { ReviewAction, ReviewKind } from '../../domain/review.js';
import type { State } from '../../domain/states.js';
import type { Problem, Route } from '../../domain/transfer.js';
import { allOf, ifGiven } from '../conditions.js';
import type { Queryable } from '../database.js';
import { ADDRESSEE, memberNamed, within, type Scope } from '../listing.js';
import type { Difference, Unavailability } from './findings.js';

interface Item {
  id: number;
  key: string;
  customer: string | null;
  customerName: string | null;
  group: string | null;
  groupName: string | null;
  member: string;
  memberName: string;
  openedAt: Date;
  closedAt: Date | null;
  closedBy: string | null;
  resolution: ReviewAction | 'obsolete' | null;
  note: string | null;
}

export interface TransferReview extends Item {
  kind: 'manual_transfer' | 'pool_overdue';
  transfer: {
    id: number;
    batch: number;
    state: State;
    route: Route;
    problem: Problem | null;
    to: string | null;
    toName: string | null;
  };
}

export interface MemberReview extends Item {
  kind: 'member_unavailable';
  evidence: Unavailability;
}

export interface DifferenceReview extends Item {
  kind: 'customer_difference' | 'group_difference';
  evidence: Difference;
  /** The members whom the evidence names. */
  owners: { id: number; userid: string; name: string }[];
}

export type Review = TransferReview | MemberReview | DifferenceReview;

export interface ReviewFilter {
  ids?: number[];
  /** Either, if left out. */
  status?: 'open' | 'closed';
  kind?: ReviewKind[];
  member?: string;
  batch?: number;
  customer?: string;
  /** Part of the name of the customer, the group or the member. */
  search?: string;
}

const STATUS = { open: raw('r.closed_at is null'), closed: raw('r.closed_at is not null') };

const NAMES = raw(`concat_ws(' ',
  (select name from customers where id = r.customer_id), (select name from groups where id = r.group_id),
  r.evidence->>'groupName', (select name from members where id = r.member_id))`);

const matching = (scope: Scope, filter: ReviewFilter) =>
  allOf([
    within(scope, sql`r.member_id`),
    ifGiven(filter.ids, (ids) => sql`r.id = any(${ids}::bigint[])`),
    ifGiven(filter.status, (status) => STATUS[status]),
    ifGiven(filter.kind, (kinds) => sql`r.kind = any(${kinds}::text[])`),
    ifGiven(filter.member, (member) => sql`r.member_id = ${memberNamed(member)}`),
    ifGiven(
      filter.batch,
      (batch) => sql`r.transfer_id in (select id from transfers where batch_id = ${batch})`,
    ),
    ifGiven(filter.customer, (customer) => sql`r.customer_id = ${customer}`),
    ifGiven(filter.search, (part) => sql`position(lower(${part}) in lower(${NAMES})) > 0`),
  ]);

export const reviewIds = (db: Queryable, scope: Scope, filter: ReviewFilter) =>
  db.column<number>(sql`select id from reviews r where ${matching(scope, filter)} order by id`);

/** Open items come oldest first, as in any queue, and closed ones newest first. */
export function listReviews(
  db: Queryable,
  scope: Scope,
  { cursor, limit, ...filter }: ReviewFilter & { cursor?: number; limit: number },
) {
  const [order, beyond] = filter.status === 'closed' ? [raw('desc'), raw('<')] : [raw('asc'), raw('>')];
  const onPage = allOf([matching(scope, filter), ifGiven(cursor, (id) => sql`r.id ${beyond} ${id}`)]);
  return db.rows<Review>(sql`
    select r.id, r.kind, r.key, r.evidence, r.opened_at, r.closed_at, r.closed_by, r.resolution, r.note,
           r.customer_id as customer, (select name from customers where id = r.customer_id) as customer_name,
           case when r.kind = 'group_difference' then r.evidence->>'subject' else r.group_id end as "group",
           coalesce((select name from groups where id = r.group_id), r.evidence->>'groupName') as group_name,
           m.userid as member, m.name as member_name,
           (select json_build_object('id', t.id, 'batch', t.batch_id, 'state', t.state, 'route', t.route,
                                     'problem', t.problem, 'to', receiver.userid, 'toName', receiver.name)
              from transfers t left join members receiver on receiver.id = ${ADDRESSEE}
             where t.id = r.transfer_id) as transfer,
           to_json(array(
             select json_build_object('id', id, 'userid', userid, 'name', name) from members
              where id = any(array(select jsonb_array_elements((r.evidence->'ours') || (r.evidence->'wecom'))::int))
              order by id)) as owners
      from (select * from reviews r where ${onPage} order by id ${order} limit ${limit}) r
      join members m on m.id = r.member_id
     order by r.id ${order}`);
}
