import { DAY, MINUTE } from './clock.js';

/** A customer transfer that nobody refuses completes this long after the call. */
export const TAKEOVER_DELAY_MS = DAY;

/** How long the proof of a departure may trail the member's deletion. */
export const DEPARTURE_LAG_MS = 10 * MINUTE;

/** How far WeCom's clock may be from ours. */
export const CLOCK_SKEW_MS = 2 * MINUTE;

/** Parallel reads of one endpoint that WeCom is known to bear. */
export const PARALLEL_READS = 5;

/** A customer or group may move in service this often within the rolling window. */
export const ON_JOB_LIMIT = { transfers: 2, windowMs: 90 * DAY };

/** WeCom does not say whether the giver or the receiver is meant, so both are counted. */
export const GROUPS_PER_DAY = 300;

/** WeCom's own days are Beijing days, whatever the policy's time zone. */
export const WECOM_TIME_ZONE = 'Asia/Shanghai';

export const MAX_ITEMS_PER_CALL = 100;
export const MAX_NOTICE_LENGTH = 200;

/** `add_way` values of a relation that a colleague or an admin made, not the customer. */
export const ADD_WAY = { shared: 201, assigned: 202 };

/** Userids are case-insensitive, and replies mix the cases. */
export const useridKey = (userid: string): string => userid.toLowerCase();
