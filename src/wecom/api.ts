import type { Route } from '../domain/transfer.js';

/**
 * All that Handover asks of WeCom. Reads throw `WeComError` when they fail, so that a failed read is
 * never taken for an empty one. The two transfer calls never throw: each item has an outcome.
 */
export interface WeComApi {
  /** Null if the member is deleted or out of the app's sight; WeCom does not say which. */
  getMember(userid: string): Promise<WeComMember | null>;
  /** The department's own members, without those of the departments below it. */
  listMembers(departmentId: number): Promise<WeComMember[]>;
  listDepartments(): Promise<{ id: number; parentId: number | null }[]>;
  /** Null if WeCom will not tell this app. */
  getDepartmentName(departmentId: number): Promise<string | null>;
  /** The userids within the 客户联系 scope. */
  listServingMembers(): Promise<string[]>;
  listTags(): Promise<{ id: string; name: string; group: string }[]>;
  /** One member's 1:1 chats on each day of the period. */
  getDailyChats(userid: string, from: Date, to: Date): Promise<number[]>;

  /** With all followers whom the app can see. Null if WeCom knows of none. */
  getCustomer(customerId: string): Promise<{ customer: WeComCustomer; followers: WeComRelation[] } | null>;
  /** The ids of one member's customers. */
  listCustomerIds(userid: string): Promise<string[]>;
  /**
   * One page of the relations of up to 100 members. One empty, deleted or invisible member may fail the
   * whole call; a lone member without customers gives an empty page.
   */
  listRelations(userids: string[], cursor?: string): Promise<RelationPage>;
  /** The whole list of leavers' customers, read to its end before anything acts on it. */
  listUnassigned(): Promise<UnassignedCustomer[]>;

  transferCustomers(request: CustomerTransferRequest): Promise<ItemOutcome[]>;
  /** Every row for the pair, read to the end. Rows name no attempt, and may be old. */
  listTransferResults(pair: { route: Route; giver: string; receiver: string }): Promise<TransferResult[]>;

  /** One page of the groups of up to 100 owners. A leaver's groups are listed only by their userid. */
  listGroups(
    owners: string[],
    options?: { awaitingInheritance?: boolean; cursor?: string },
  ): Promise<Page<string>>;
  /** Null if the group is dismissed or unknown. */
  getGroup(groupId: string): Promise<WeComGroup | null>;
  transferGroups(request: { route: Route; receiver: string; groups: string[] }): Promise<ItemOutcome[]>;

  /** An app message. The client escapes what WeCom would read as markup. */
  sendCard(card: {
    to: string[];
    title: string;
    lines: string[];
    url: string;
    button: string;
  }): Promise<void>;
  /** The userid behind an OAuth code. Null for a bad code, a non-member or a linked corp's member. */
  identify(code: string): Promise<string | null>;
}

export interface Page<T> {
  items: T[];
  nextCursor: string | null;
}

export interface RelationPage extends Page<{ customer: WeComCustomer; relation: WeComRelation }> {
  /** Members whom WeCom left out of the answer; nothing is known of their customers. */
  unreadable: string[];
}

export interface WeComMember {
  userid: string;
  name: string;
  status: 'active' | 'disabled' | 'not_activated' | 'quit';
  /** The main department first. */
  departments: number[];
  leads: number[];
  directLeader: string | null;
}

export interface WeComCustomer {
  id: string;
  name: string;
  unionid: string | null;
  /** Only WeCom users of other corps have one. */
  corpName: string | null;
}

export interface WeComRelation {
  userid: string;
  createdAt: Date | null;
  addWay: number | null;
  state: string | null;
  remark: string | null;
  description: string | null;
  remarkCorpName: string | null;
  /** Corp tags only. */
  tagIds: string[];
}

export interface WeComGroup {
  id: string;
  name: string;
  owner: string;
  members: string[];
  customers: string[];
}

export interface UnassignedCustomer {
  giver: string;
  customer: string;
  departedAt: Date;
}

export interface CustomerTransferRequest {
  route: Route;
  giver: string;
  receiver: string;
  customers: string[];
  /** For the customer, after the takeover. The resigned route has no such field. */
  message: string | null;
}

export interface TransferResult {
  customer: string;
  status: 'done' | 'waiting' | 'refused' | 'receiver_full';
  /** When it happened, for `done`; when it will, for `waiting`. */
  takeoverAt: Date | null;
}

/** What to do about an error code. */
export type Action =
  /** Certainly not carried out, and it passes by itself. */
  | 'retry'
  /** A write that may have been carried out: look before sending again. */
  | 'unknown'
  /** A fault in the set-up. Pause, and spend no attempts. */
  | 'config'
  /** This receiver can take nobody for now: 40099, 40098, 41054. */
  | 'receiver_full'
  | 'receiver_unverified'
  | 'receiver_not_activated'
  /** Try another receiver. */
  | 'redecide'
  /** Either party may be at fault: try one other receiver, then ask a person. */
  | 'redecide_once'
  /** A userid is invalid or out of sight, and WeCom does not say whose. */
  | 'check_parties'
  /** Already under way or done, perhaps by someone else. */
  | 'in_progress'
  /** The resigned route was used for a giver who has not resigned. */
  | 'not_resigned'
  /** The on-job route was used for a group whose owner has resigned. */
  | 'resigned'
  /** Two in-service transfers in 90 days are used. */
  | 'on_job_limit'
  /** The customer, relation or group is no more. */
  | 'gone'
  | 'human';

export interface ItemOutcome {
  id: string;
  /** `accepted` means started, never done. An item that the reply leaves out is `unknown`. */
  action: 'accepted' | Action;
  /** Null when WeCom gave none. */
  errcode: number | null;
  /** With `retry`: how long WeCom's block is known to last. */
  retryAfterMs?: number;
}

/** Its message holds the endpoint and the code, and never a URL, a token or WeCom's `errmsg`. */
export class WeComError extends Error {
  constructor(
    readonly endpoint: string,
    readonly action: Action,
    readonly errcode: number | null,
    detail: string,
    readonly retryAfterMs?: number,
  ) {
    super(`WeCom ${endpoint}: ${detail}`);
    this.name = 'WeComError';
  }
}

/** The read failed because of whom or what it named, so asking again soon will not help. */
export const isUnreadable = (error: unknown): error is WeComError =>
  error instanceof WeComError && !['retry', 'unknown', 'config'].includes(error.action);
