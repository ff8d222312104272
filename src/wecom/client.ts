import { MINUTE, SECOND } from '../domain/clock.js';
import type { WeComApi } from './api.js';
import { type Caller, createCaller } from './caller.js';
import { namesOneMember, textCard } from './card.js';
import * as codes from './errcodes.js';
import type { Settings, WeComClientOptions } from './options.js';
import { readPages, restartingOnce } from './paging.js';
import { memoryRateLimit } from './rateLimit.js';
import * as replies from './replies.js';
import { transferCalls } from './transfers.js';

const PAGE_SIZE = { relations: 100, unassigned: 1000, groups: 1000 };
const GROUP_STATUS = { any: 0, awaitingInheritance: 1 };
const MAX_RECIPIENTS = 1000;
const MAX_LOGIN_CODE_BYTES = 512;

const unixSeconds = (moment: Date) => Math.floor(moment.getTime() / SECOND);
const nullOn = (...errcodes: number[][]) => ({ errcodes: errcodes.flat(), value: null });

const directoryCalls = (call: Caller) =>
  ({
    getMember: (userid) =>
      call({
        endpoint: 'user/get',
        query: { userid },
        reply: replies.member.nullable(),
        absent: nullOn(codes.OUT_OF_SIGHT),
      }),

    listMembers: (departmentId) =>
      call({ endpoint: 'user/list', query: { department_id: String(departmentId) }, reply: replies.members }),

    listDepartments: () => call({ endpoint: 'department/simplelist', reply: replies.departments }),

    getDepartmentName: (departmentId) =>
      call({
        endpoint: 'department/get',
        query: { id: String(departmentId) },
        reply: replies.departmentName,
        absent: nullOn(codes.API_FORBIDDEN, codes.OUT_OF_SIGHT, codes.NO_SUCH_DEPARTMENT),
      }),

    listServingMembers: () =>
      call({ endpoint: 'externalcontact/get_follow_user_list', reply: replies.servingMembers }),

    listTags: () => call({ endpoint: 'externalcontact/get_corp_tag_list', body: {}, reply: replies.tags }),

    getDailyChats: (userid, from, to) =>
      call({
        endpoint: 'externalcontact/get_user_behavior_data',
        body: { userid: [userid], start_time: unixSeconds(from), end_time: unixSeconds(to) },
        reply: replies.dailyChats,
      }),
  }) satisfies Partial<WeComApi>;

const customerCalls = (call: Caller) =>
  ({
    async getCustomer(customerId) {
      const endpoint = 'externalcontact/get';
      const pages = await readPages(endpoint, async (cursor) => {
        const page = await call({
          endpoint,
          query: { external_userid: customerId, ...(cursor && { cursor }) },
          reply: replies.customerPage.nullable(),
          absent: nullOn(codes.NO_SUCH_CUSTOMER),
        });
        return page ?? { customer: null, followers: [], nextCursor: null };
      });
      const customer = pages.at(-1)?.customer;
      return customer ? { customer, followers: pages.flatMap((page) => page.followers) } : null;
    },

    listCustomerIds: (userid) =>
      call({
        endpoint: 'externalcontact/list',
        query: { userid },
        reply: replies.customerIds,
        absent: { errcodes: [codes.NO_RELATION], value: [] },
      }),

    async listRelations(userids, from) {
      const empty = { items: [], nextCursor: null, unreadable: [] };
      if (userids.length === 0) return empty;
      const readPage = (cursor?: string) =>
        call({
          endpoint: 'externalcontact/batch/get_by_user',
          body: { userid_list: userids, cursor, limit: PAGE_SIZE.relations },
          reply: replies.relationPage,
          // Of several members, the code does not say which has no customers.
          absent: { errcodes: userids.length === 1 ? [codes.NO_RELATION] : [], value: empty },
        });
      return restartingOnce(readPage, from);
    },

    async listUnassigned() {
      const endpoint = 'externalcontact/get_unassigned_list';
      const pages = await readPages(endpoint, (cursor) =>
        call({ endpoint, body: { cursor, page_size: PAGE_SIZE.unassigned }, reply: replies.unassignedPage }),
      );
      // The list shifts while transfers run, so a row can come on two pages.
      const rows = pages.flatMap((page) => page.items);
      return [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
    },
  }) satisfies Partial<WeComApi>;

const groupCalls = (call: Caller) =>
  ({
    async listGroups(owners, options = {}) {
      // WeCom would take an empty filter for the whole corp.
      if (owners.length === 0) return { items: [], nextCursor: null };
      const readPage = (cursor?: string) =>
        call({
          endpoint: 'externalcontact/groupchat/list',
          body: {
            owner_filter: { userid_list: owners },
            status_filter: options.awaitingInheritance ? GROUP_STATUS.awaitingInheritance : GROUP_STATUS.any,
            cursor,
            limit: PAGE_SIZE.groups,
          },
          reply: replies.groupPage,
        });
      return restartingOnce(readPage, options.cursor);
    },

    getGroup: (groupId) =>
      call({
        endpoint: 'externalcontact/groupchat/get',
        body: { chat_id: groupId },
        reply: replies.group.nullable(),
        absent: nullOn(codes.NO_SUCH_GROUP),
      }),
  }) satisfies Partial<WeComApi>;

const appCalls = (call: Caller, agentId: number) =>
  ({
    async sendCard(card) {
      const recipients = card.to.filter(namesOneMember);
      for (let start = 0; start < recipients.length; start += MAX_RECIPIENTS) {
        await call({
          endpoint: 'message/send',
          writes: true,
          body: {
            touser: recipients.slice(start, start + MAX_RECIPIENTS).join('|'),
            agentid: agentId,
            msgtype: 'textcard',
            textcard: textCard(card),
            // WeCom then drops a repeat, so a card whose reply was lost can be sent again.
            enable_duplicate_check: 1,
          },
          reply: replies.nothing,
          absent: { errcodes: codes.NO_RECIPIENT, value: undefined },
        });
      }
    },

    async identify(code) {
      if (code === '' || Buffer.byteLength(code) > MAX_LOGIN_CODE_BYTES) return null;
      return call({
        endpoint: 'auth/getuserinfo',
        query: { code },
        reply: replies.ownUserid,
        absent: nullOn(codes.BAD_LOGIN_CODE),
      });
    },
  }) satisfies Partial<WeComApi>;

/** Speaks WeCom's official server API. Retrying is left to the caller, who is told whether it is safe. */
export function createWeComClient(options: WeComClientOptions): WeComApi {
  const settings: Settings = {
    ...options,
    limiter: options.limiter ?? memoryRateLimit(),
    throttledForMs: options.throttledForMs ?? MINUTE,
    badSecretBackoffMs: options.badSecretBackoffMs ?? 5 * MINUTE,
    onCall: options.onCall ?? (() => undefined),
  };
  const call = createCaller(settings);
  return {
    ...directoryCalls(call),
    ...customerCalls(call),
    ...groupCalls(call),
    ...transferCalls(call, settings.throttledForMs),
    ...appCalls(call, settings.agentId),
  };
}
