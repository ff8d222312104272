import type { Route } from '../domain/transfer.js';
import { type ItemOutcome, type WeComApi, WeComError } from './api.js';
import type { Call, Caller } from './caller.js';
import { actionFor, THROTTLED } from './errcodes.js';
import { readPages } from './paging.js';
import * as replies from './replies.js';

const ENDPOINTS: Record<Route, { customers: string; results: string; groups: string }> = {
  on_job: {
    customers: 'externalcontact/transfer_customer',
    results: 'externalcontact/transfer_result',
    groups: 'externalcontact/groupchat/onjob_transfer',
  },
  resigned: {
    customers: 'externalcontact/resigned/transfer_customer',
    results: 'externalcontact/resigned/transfer_result',
    groups: 'externalcontact/groupchat/transfer',
  },
};

/**
 * No licence, too long inactive, no external-contact permission. On a read these are faults in the set-up. On a
 * transfer they can be about one of the two members, who must not pause the whole corp.
 */
const ABOUT_A_MEMBER = [701008, 48011, 84074];

type TransferCalls = Pick<WeComApi, 'transferCustomers' | 'transferGroups' | 'listTransferResults'>;

export function transferCalls(call: Caller, throttledForMs: number): TransferCalls {
  function outcomeOf(id: string, errcode: number | null): ItemOutcome {
    if (errcode === null) return { id, action: 'unknown', errcode };
    if (ABOUT_A_MEMBER.includes(errcode)) return { id, action: 'redecide_once', errcode };
    const action = errcode === 0 ? 'accepted' : actionFor(errcode);
    return { id, action, errcode, ...(errcode === THROTTLED && { retryAfterMs: throttledForMs }) };
  }

  /** `unlisted` is the code of an item that the reply does not mention. */
  async function transfer(
    ids: string[],
    unlisted: 0 | null,
    request: Call<replies.ItemCode[]>,
  ): Promise<ItemOutcome[]> {
    if (ids.length === 0) return [];
    try {
      const items = await call({
        ...request,
        writes: true,
        itemCodes: (reply) => reply.map((item) => item.errcode),
      });
      const codes = new Map<string, number>();
      // An item listed twice is under way if either row says so.
      for (const { id, errcode } of items) if (codes.get(id) !== 0) codes.set(id, errcode);
      return ids.map((id) => outcomeOf(id, codes.get(id) ?? unlisted));
    } catch (error) {
      if (!(error instanceof WeComError)) return ids.map((id) => outcomeOf(id, null));
      const { action, errcode, retryAfterMs } = error;
      if (errcode !== null && ABOUT_A_MEMBER.includes(errcode))
        return ids.map((id) => outcomeOf(id, errcode));
      return ids.map((id) => ({ id, action, errcode, ...(retryAfterMs !== undefined && { retryAfterMs }) }));
    }
  }

  return {
    transferCustomers: ({ route, giver, receiver, customers, message }) =>
      transfer(customers, null, {
        endpoint: ENDPOINTS[route].customers,
        body: {
          handover_userid: giver,
          takeover_userid: receiver,
          external_userid: customers,
          transfer_success_msg: route === 'on_job' && message ? message : undefined,
        },
        reply: replies.customerCodes,
      }),

    transferGroups: ({ route, receiver, groups }) =>
      transfer(groups, 0, {
        endpoint: ENDPOINTS[route].groups,
        body: { chat_id_list: groups, new_owner: receiver },
        reply: replies.failedGroupCodes,
      }),

    async listTransferResults({ route, giver, receiver }) {
      const endpoint = ENDPOINTS[route].results;
      const pages = await readPages(endpoint, (cursor) =>
        call({
          endpoint,
          body: { handover_userid: giver, takeover_userid: receiver, cursor },
          reply: replies.resultPage,
        }),
      );
      return pages.flatMap((page) => page.items);
    },
  };
}
