import { z } from 'zod';
import { Errcode, Rejection } from '../errors.js';
import { DAY, startOfDay, toSeconds } from '../time.js';
import { looseUserid } from '../world/corp.js';
import type { Relation } from '../world/customers.js';
import type { Member } from '../world/directory.js';
import type { World } from '../world/world.js';
import { membersOf } from './directory.js';
import {
  cursor,
  endpoint,
  fromCursor,
  id,
  paginate,
  toCursor,
  upTo100Ids,
  visibleMember,
} from './endpoint.js';

function describeCustomer({ customers }: World, customer: number) {
  const { name, gender, corpName, unionid } = customers.profileOf(customer);
  const firm =
    corpName === undefined
      ? { type: 1 }
      : { type: 2, corp_name: corpName, corp_full_name: `${corpName}有限公司` };
  return { external_userid: customers.idOf(customer), name, avatar: '', gender, unionid, ...firm };
}

const describeRelation = ({ member, notes, createdAtSeconds }: Relation) => ({
  userid: member.userid,
  remark: notes.remark ?? '',
  description: notes.description ?? '',
  createtime: createdAtSeconds,
  remark_corp_name: notes.remarkCorpName,
  remark_mobiles: [],
  oper_userid: member.userid,
  add_way: notes.addWay,
  state: notes.state,
});

const hasCustomers = (world: World, member: Member) =>
  member.serving && world.customers.of(member).length > 0;
const noCustomers = () => new Rejection(Errcode.noRelation, 'not external contact');

function readableMembers(world: World, userids: string[]): (Member | undefined)[] {
  const strict = world.settings.unknowns.batchFailsOnBadMember;
  const members = userids.map((userid) => {
    const member =
      strict || userids.length === 1 ? visibleMember(world, userid) : world.directory.findVisible(userid);
    return member && hasCustomers(world, member) ? member : undefined;
  });
  if (strict && members.includes(undefined)) throw noCustomers();
  return members;
}

function relationPage(world: World, input: { userid_list: string[]; cursor?: string; limit?: number }) {
  const size = Math.min(input.limit || 50, 100);
  const [first = 0, serial = 0] = fromCursor(input.cursor);
  const rows: { place: number; relation: Relation }[] = [];
  for (const [place, member] of readableMembers(world, input.userid_list).entries()) {
    if (place < first || !member || rows.length > size) continue;
    const relations = world.customers.pageOf(member, place === first ? serial : 0, size + 1 - rows.length);
    rows.push(...relations.map((relation) => ({ place, relation })));
  }
  const next = rows[size];
  return {
    external_contact_list: rows.slice(0, size).map(({ relation }) => ({
      external_contact: describeCustomer(world, relation.customer),
      follow_info: { ...describeRelation(relation), tag_id: relation.notes.tags.map((tag) => tag.id) },
    })),
    next_cursor: next ? toCursor(next.place, next.relation.serial) : '',
  };
}

function tagGroups({ customers: { tags } }: World, wanted: { tag_id: string[]; group_id: string[] }) {
  const groups = [...new Set(tags.map((tag) => tag.group))].map((name, order) => ({
    group_id: `etSiMuLaTeDGroup${String(order).padStart(16, '0')}`,
    group_name: name,
    create_time: 0,
    order,
    tag: tags
      .filter((tag) => tag.group === name)
      .map((tag) => ({ id: tag.id, name: tag.name, create_time: 0, order: 0 })),
  }));
  if (wanted.group_id.length > 0) return groups.filter((group) => wanted.group_id.includes(group.group_id));
  if (wanted.tag_id.length === 0) return groups;
  return groups
    .map((group) => ({ ...group, tag: group.tag.filter((tag) => wanted.tag_id.includes(tag.id)) }))
    .filter((group) => group.tag.length > 0);
}

const behaviourQuery = z
  .object({
    userid: z.array(id).max(100).default([]),
    partyid: z.array(z.int()).max(100).default([]),
    start_time: z.int(),
    end_time: z.int(),
  })
  .refine((query) => query.userid.length + query.partyid.length > 0, 'userid or partyid is required');

function behaviour(world: World, query: z.infer<typeof behaviourQuery>) {
  const today = startOfDay(world.now());
  const first = startOfDay(query.start_time * 1000);
  const last = startOfDay(query.end_time * 1000);
  if (last < first || last - first > 30 * DAY || today - first > 180 * DAY) {
    throw new Rejection(Errcode.badParameter, 'at most 30 days, within the last 180');
  }
  const members = new Set([
    ...query.userid.map((userid) => visibleMember(world, userid)),
    ...query.partyid.flatMap((department) => membersOf(world, department)),
  ]);
  const days = Array.from({ length: (last - first) / DAY + 1 }, (_, index) => first + index * DAY);
  return days.map((day) => {
    const daysAgo = (today - day) / DAY;
    const chats = [...members].reduce(
      (sum, member) => sum + (member.chats.at((daysAgo - 1) % member.chats.length) ?? 0),
      0,
    );
    return {
      stat_time: toSeconds(day),
      chat_cnt: chats,
      message_cnt: chats * 6,
      new_apply_cnt: 0,
      new_contact_cnt: 0,
      negative_feedback_cnt: 0,
      ...(chats > 0 && { reply_percentage: 92.5, avg_reply_time: 4 }),
    };
  });
}

export const customerEndpoints = {
  'externalcontact/get_follow_user_list': endpoint(
    'GET',
    z.object({}),
    (world) => ({
      follow_user: world.directory
        .visible()
        .filter((member) => member.serving)
        .map((member) => looseUserid(world, member)),
    }),
    { follow_user: [] },
  ),

  'externalcontact/list': endpoint(
    'GET',
    z.object({ userid: id }),
    (world, { userid }) => {
      const member = visibleMember(world, userid);
      if (!hasCustomers(world, member)) throw noCustomers();
      return {
        external_userid: world.customers.of(member).map(({ customer }) => world.customers.idOf(customer)),
      };
    },
    { external_userid: [] },
  ),

  'externalcontact/get': endpoint(
    'GET',
    z.object({ external_userid: id, cursor }),
    (world, input) => {
      const customer = world.customers.find(input.external_userid);
      if (customer === undefined) throw new Rejection(Errcode.noSuchCustomer, 'invalid external userid');
      const followers = world.customers
        .followers(customer)
        .filter(
          ({ member }) =>
            member.serving && (member.resignedAt === null || world.settings.unknowns.leaversStayReadable),
        );
      if (followers.length === 0) throw noCustomers();
      const visible = followers.filter(({ member }) => !member.hidden);
      if (visible.length === 0) throw new Rejection(Errcode.noSuchCustomer, 'invalid external userid');
      const { page, next_cursor } = paginate(visible, input.cursor, 500);
      return {
        external_contact: describeCustomer(world, customer),
        follow_user: page.map((relation) => ({
          ...describeRelation(relation),
          tags: relation.notes.tags.map((tag) => ({
            group_name: tag.group,
            tag_name: tag.name,
            tag_id: tag.id,
            type: 1,
          })),
        })),
        next_cursor: next_cursor || undefined,
      };
    },
    { follow_user: [] },
  ),

  'externalcontact/batch/get_by_user': endpoint(
    'POST',
    z.object({ userid_list: upTo100Ids, cursor, limit: z.int().min(0).optional() }),
    relationPage,
    { external_contact_list: [] },
  ),

  'externalcontact/get_corp_tag_list': endpoint(
    'POST',
    z.object({ tag_id: z.array(id).default([]), group_id: z.array(id).default([]) }),
    (world, wanted) => ({ tag_group: tagGroups(world, wanted) }),
    { tag_group: [] },
  ),

  'externalcontact/get_user_behavior_data': endpoint(
    'POST',
    behaviourQuery,
    (world, query) => ({ behavior_data: behaviour(world, query) }),
    { behavior_data: [] },
  ),
};
