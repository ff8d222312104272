import type { Action } from './api.js';

export const THROTTLED = 45009;
export const INVALID_CURSOR = 50100;
/** Also how WeCom says that a member has no customers. */
export const NO_RELATION = 84061;

const TOKEN_ENDED = [40014, 42001];
/** From any call but `gettoken`, 40001 may mean only that the token is older than the secret. */
export const TOKEN_REJECTED = [...TOKEN_ENDED, 40001];
export const BAD_CREDENTIAL = [40001, 40013, 40091, 41002, 41004, 45031];
export const API_FORBIDDEN = [48001, 48002, 48009, 60031];
export const NO_CUSTOMER_CONTACT = [...API_FORBIDDEN, 84074];
export const UNTRUSTED_IP = 60020;
export const OUT_OF_SIGHT = [40003, 46004, 50002, 60011, 60021, 60111];
export const NO_SUCH_DEPARTMENT = [60003, 60123];
export const NO_SUCH_CUSTOMER = [40096, NO_RELATION];
export const NO_SUCH_GROUP = [40050, 49008, 86003];
export const NO_RECIPIENT = [81013, 82001];
export const BAD_LOGIN_CODE = [40029, 40163, 42003];

/** Meanings: https://developer.work.weixin.qq.com/document/path/90313 */
const CODES: Record<Action, number[]> = {
  retry: [6000, THROTTLED, 45033, 45035, 45036, INVALID_CURSOR, ...TOKEN_ENDED],
  unknown: [-1],
  config: [
    ...BAD_CREDENTIAL,
    ...NO_CUSTOMER_CONTACT,
    UNTRUSTED_IP,
    ...[40056, 41001, 48006, 48011, 50001, 50003, 301002, 301055, 701008],
  ],
  receiver_full: [40099],
  receiver_unverified: [40098],
  receiver_not_activated: [41054],
  redecide: [40130],
  redecide_once: [40143, 40205],
  check_parties: OUT_OF_SIGHT,
  in_progress: [40100, 40129, 90504, 90507, 90508],
  not_resigned: [40097, 90500],
  resigned: [90502],
  on_job_limit: [40128],
  gone: [40131, ...NO_SUCH_CUSTOMER, ...NO_SUCH_GROUP],
  human: [],
};

const ACTIONS = new Map(
  Object.entries(CODES).flatMap(([action, codes]) => codes.map((code) => [code, action as Action] as const)),
);

/** WeCom may give any code for a whole call or for one item, so one table serves both. */
export const actionFor = (errcode: number): Action => ACTIONS.get(errcode) ?? 'human';
