import { z } from 'zod';
import { SECOND } from '../domain/clock.js';
import type {
  Page,
  RelationPage,
  TransferResult,
  UnassignedCustomer,
  WeComCustomer,
  WeComGroup,
  WeComMember,
  WeComRelation,
} from './api.js';

// The list that a call is about is always required: a reply without it is a failed read, not an empty one.

const id = z.string().min(1);
/** Customers choose their own names, and PostgreSQL can store neither NUL nor half a surrogate pair. */
const text = z.string().transform((value) => value.replace(/[\0\p{Surrogate}]/gu, ''));
const optionalText = text.nullish().transform((value) => (value?.length ? value : null));
const optionalList = <Item>(item: z.ZodType<Item>) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const seconds = z.uint32();
const toDate = (unixSeconds: number) => new Date(unixSeconds * SECOND);
const optionalMoment = seconds.nullish().transform((value) => (value ? toDate(value) : null));

const MEMBER_STATUS: Record<number, WeComMember['status']> = {
  1: 'active',
  2: 'disabled',
  4: 'not_activated',
  5: 'quit',
};

export const member = z
  .object({
    userid: id,
    name: optionalText,
    status: z.int(),
    department: optionalList(z.int()),
    main_department: z.int().nullish(),
    is_leader_in_dept: optionalList(z.int()),
    direct_leader: optionalList(optionalText),
  })
  .transform((user): WeComMember => ({
    userid: user.userid,
    name: user.name ?? user.userid,
    // A status that WeCom adds later must neither receive customers nor stop the directory being read.
    status: MEMBER_STATUS[user.status] ?? 'disabled',
    departments: [
      ...user.department.filter((department) => department === user.main_department),
      ...user.department.filter((department) => department !== user.main_department),
    ],
    leads: user.department.filter((_, index) => user.is_leader_in_dept[index] === 1),
    directLeader: user.direct_leader[0] ?? null,
  }));

export const members = z.object({ userlist: z.array(member) }).transform((reply) => reply.userlist);

export const departments = z
  .object({ department_id: z.array(z.object({ id: z.int(), parentid: z.int().default(0) })) })
  .transform((reply) =>
    reply.department_id.map((row) => ({ id: row.id, parentId: row.parentid === 0 ? null : row.parentid })),
  );

export const departmentName = z
  .object({ department: z.object({ name: optionalText }) })
  .transform((reply) => reply.department.name);

export const servingMembers = z.object({ follow_user: z.array(id) }).transform((reply) => reply.follow_user);

const deleted = z.boolean().default(false);
const tagGroup = z.object({
  group_name: text,
  deleted,
  tag: optionalList(z.object({ id, name: text, deleted })),
});

export const tags = z
  .object({ tag_group: z.array(tagGroup) })
  .transform((reply) =>
    reply.tag_group.flatMap((group) =>
      group.tag
        .filter((tag) => !group.deleted && !tag.deleted)
        .map((tag) => ({ id: tag.id, name: tag.name, group: group.group_name })),
    ),
  );

export const dailyChats = z
  .object({ behavior_data: z.array(z.object({ chat_cnt: z.int().default(0) })) })
  .transform((reply) => reply.behavior_data.map((day) => day.chat_cnt));

const customer = z
  .object({ external_userid: id, name: optionalText, unionid: optionalText, corp_name: optionalText })
  .transform((contact): WeComCustomer => ({
    id: contact.external_userid,
    name: contact.name ?? '',
    unionid: contact.unionid,
    corpName: contact.corp_name,
  }));

const relation = z
  .object({
    userid: id,
    createtime: optionalMoment,
    add_way: z.int().nullish(),
    state: optionalText,
    remark: optionalText,
    description: optionalText,
    remark_corp_name: optionalText,
    // The batch call gives `tag_id` and the single call `tags`, where a personal tag has no id.
    tag_id: optionalList(z.string()),
    tags: optionalList(z.object({ tag_id: optionalText })),
  })
  .transform((follow): WeComRelation => ({
    userid: follow.userid,
    createdAt: follow.createtime,
    addWay: follow.add_way ?? null,
    state: follow.state,
    remark: follow.remark,
    description: follow.description,
    remarkCorpName: follow.remark_corp_name,
    tagIds: [...follow.tag_id, ...follow.tags.flatMap((tag) => tag.tag_id ?? [])],
  }));

const paged = z.object({ next_cursor: optionalText });

export const customerPage = paged
  .extend({ external_contact: customer, follow_user: z.array(relation) })
  .transform((reply) => ({
    customer: reply.external_contact,
    followers: reply.follow_user,
    nextCursor: reply.next_cursor,
  }));

export const customerIds = z
  .object({ external_userid: z.array(id) })
  .transform((reply) => reply.external_userid);

export const relationPage = paged
  .extend({
    external_contact_list: z.array(z.object({ external_contact: customer, follow_info: relation })),
    fail_info: z.object({ unlicensed_userid_list: optionalList(id) }).nullish(),
  })
  .transform((reply): RelationPage => ({
    items: reply.external_contact_list.map((row) => ({
      customer: row.external_contact,
      relation: row.follow_info,
    })),
    nextCursor: reply.next_cursor,
    unreadable: reply.fail_info?.unlicensed_userid_list ?? [],
  }));

export const unassignedPage = paged
  .extend({
    info: z.array(z.object({ handover_userid: id, external_userid: id, dimission_time: seconds })),
    is_last: z.boolean().default(false),
  })
  .transform((reply): Page<UnassignedCustomer> => ({
    items: reply.info.map((row) => ({
      giver: row.handover_userid,
      customer: row.external_userid,
      departedAt: toDate(row.dimission_time),
    })),
    nextCursor: reply.is_last ? null : reply.next_cursor,
  }));

const RESULT_STATUS: Record<number, TransferResult['status']> = {
  1: 'done',
  2: 'waiting',
  3: 'refused',
  4: 'receiver_full',
};

export const resultPage = paged
  .extend({
    customer: z.array(z.object({ external_userid: id, status: z.int(), takeover_time: optionalMoment })),
  })
  .transform((reply): Page<TransferResult> => ({
    // Any other status, such as the former 5 for "no record", tells as little as no row.
    items: reply.customer.flatMap((row) => {
      const status = RESULT_STATUS[row.status];
      return status ? { customer: row.external_userid, status, takeoverAt: row.takeover_time } : [];
    }),
    nextCursor: reply.next_cursor,
  }));

export interface ItemCode {
  id: string;
  errcode: number;
}

export const customerCodes = z
  .object({ customer: z.array(z.object({ external_userid: id, errcode: z.int32() })) })
  .transform((reply): ItemCode[] =>
    reply.customer.map((row) => ({ id: row.external_userid, errcode: row.errcode })),
  );

export const failedGroupCodes = z
  .object({ failed_chat_list: optionalList(z.object({ chat_id: id, errcode: z.int32() })) })
  .transform((reply): ItemCode[] =>
    reply.failed_chat_list.map((row) => ({ id: row.chat_id, errcode: row.errcode })),
  );

export const groupPage = paged
  .extend({ group_chat_list: z.array(z.object({ chat_id: id })) })
  .transform((reply): Page<string> => ({
    items: reply.group_chat_list.map((row) => row.chat_id),
    nextCursor: reply.next_cursor,
  }));

const PARTICIPANT = { member: 1, customer: 2 };

export const group = z
  .object({
    group_chat: z.object({
      chat_id: id,
      name: optionalText,
      owner: z.string().default(''),
      member_list: optionalList(z.object({ userid: z.string(), type: z.int() })),
    }),
  })
  .transform(({ group_chat: chat }): WeComGroup => {
    const idsOf = (type: number) =>
      chat.member_list.filter((one) => one.type === type).map((one) => one.userid);
    return {
      id: chat.chat_id,
      name: chat.name ?? '',
      owner: chat.owner,
      members: idsOf(PARTICIPANT.member),
      customers: idsOf(PARTICIPANT.customer),
    };
  });

/** A non-member has no userid, and a linked corp's member is `CorpId/userid`. */
export const ownUserid = z
  .object({ userid: optionalText })
  .transform(({ userid }) => (userid?.includes('/') ? null : userid));

export const nothing = z.unknown().transform(() => undefined);
