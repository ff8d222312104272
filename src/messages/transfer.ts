/** Why a transfer failed, ended or was never made, and the one sentence that a transfer shows. */
import type { Text } from '../domain/text.js';
import type { HoldingKind, PlainProblem, Problem, Transfer } from '../domain/transfer.js';
import { obstacleText, reasonText } from './decision.js';

export const NOUNS: Record<HoldingKind, Text> = {
  customer: { zh: '客户', en: 'customer' },
  group: { zh: '客户群', en: 'group' },
};

const problemsOf = (it: Text): Record<PlainProblem, Text> => ({
  receiver_full: { zh: '接替人的客户数已达企业微信上限', en: "The receiver is at WeCom's customer limit" },
  receiver_unverified: { zh: '接替人尚未完成实名认证', en: 'The receiver has not verified their real name' },
  receiver_not_activated: { zh: '接替人尚未激活企业微信', en: 'The receiver has not activated WeCom' },
  receiver_unavailable: { zh: '接替人目前无法接收', en: 'The receiver cannot receive now' },
  receiver_rejected: {
    zh: '企业微信拒绝了这次转接，可能是一方账号被封禁、长期未登录或缺少权限',
    en: "WeCom rejected the transfer; either party's account may be banned, long unused or without permission",
  },
  receiver_left_after_sending: {
    zh: '转接发起后接替人被停用或离职，企业微信尚未确认接替',
    en: 'The receiver was disabled or left after the transfer was sent, and WeCom has not confirmed it',
  },
  attempts_used_up: { zh: '尝试次数已用完，仍未转接成功', en: 'All attempts are used up' },
  customer_refused: { zh: '客户拒绝了这次转接', en: 'The customer refused the transfer' },
  still_waiting: {
    zh: '已超过确认时限，企业微信仍显示等待接替',
    en: 'The deadline has passed and WeCom still reports the transfer as waiting',
  },
  no_record: {
    zh: '已超过确认时限，企业微信查不到这次转接的结果',
    en: 'The deadline has passed and WeCom shows no result for the transfer',
  },
  results_unreadable: {
    zh: '已超过确认时限，一直无法从企业微信读取转接结果',
    en: "The deadline has passed and WeCom's results cannot be read",
  },
  reported_gone: {
    zh: `企业微信称该${it.zh}已不在原负责人名下，但尚未核实`,
    en: `WeCom says that the former owner no longer has this ${it.en}, which no read has confirmed`,
  },
  other_transfer: {
    zh: `该${it.zh}在企业微信中还有另一次转接尚未结束`,
    en: `Another transfer of this ${it.en} is under way in WeCom`,
  },
  giver_not_resigned: {
    zh: '企业微信认为原负责人尚未离职',
    en: 'WeCom says that the former owner has not resigned',
  },
  giver_unavailable: {
    zh: '企业微信不接受原负责人的账号，可能已停用或不在应用可见范围内',
    en: "WeCom does not accept the former owner's account, which may be disabled or out of the app's sight",
  },
  on_job_limit: {
    zh: `该${it.zh} 90 天内的两次在职转接机会已用完`,
    en: `This ${it.en} has had the two in-service transfers that WeCom allows in 90 days`,
  },
  not_accepted: { zh: '企业微信暂未受理这次转接', en: 'WeCom has not accepted the transfer yet' },
  wecom_error: { zh: '企业微信拒绝了这次转接，重试无法解决', en: 'WeCom rejected the transfer for good' },
  workflow_cancelled: {
    zh: '运维人员在 Temporal 中取消了这次转接的流程',
    en: "An operator cancelled the transfer's workflow in Temporal",
  },
  gone: {
    zh: `该${it.zh}已不在原负责人名下`,
    en: `The former owner no longer has this ${it.en}`,
  },
  customer_left: {
    zh: '客户已删除原负责人，无法转接',
    en: 'The customer has deleted the former owner, so there is nothing to transfer',
  },
  moved_elsewhere: {
    zh: `该${it.zh}已在企业微信中转给其他成员`,
    en: `This ${it.en} was given to somebody else in WeCom`,
  },
  rolled_back: {
    zh: '已在发送前撤回',
    en: 'Rolled back before sending',
  },
  declined: { zh: '转接申请已被拒绝', en: 'The request was declined' },
  unanswered: { zh: '转接申请超时无人答复，已自动撤回', en: 'Nobody answered the request in time' },
  joined_departure: {
    zh: '申请获准前原负责人已离职，改走离职继承',
    en: 'The former owner left before the request was agreed, so the departure takes over',
  },
  dismissed: { zh: '已由管理者关闭，不再转接', en: 'A manager closed the transfer' },
  not_givers: {
    zh: `该${it.zh}不在原负责人名下`,
    en: `The giver does not own this ${it.en}`,
  },
  already_moving: { zh: `该${it.zh}已在转接中`, en: `This ${it.en} is already being transferred` },
});

const PROBLEMS = { customer: problemsOf(NOUNS.customer), group: problemsOf(NOUNS.group) };

export function problemText(problem: Problem, kind: HoldingKind): Text {
  if (problem.code === 'receiver_blocked') {
    const { zh, en } = obstacleText(problem.obstacle, kind);
    return {
      zh: `接替人无法接收：${zh}`,
      en: `The receiver cannot take this ${kind}: ${en.charAt(0).toLowerCase()}${en.slice(1)}`,
    };
  }
  const { zh, en } = PROBLEMS[kind][problem.code];
  // Only an error that we have no words for needs its code, for WeCom's support.
  if (problem.code !== 'wecom_error' || problem.errcode === undefined) return { zh: `${zh}。`, en: `${en}.` };
  return { zh: `${zh}（错误码 ${problem.errcode}）。`, en: `${en} (error ${problem.errcode}).` };
}

/** What stands in its way or ended it, else why it goes where it does. Null until it is decided. */
export function transferReason(
  { basis, problem, kind }: Pick<Transfer, 'basis' | 'problem' | 'state' | 'kind'>,
  names: { receiver: string | null; departmentName: (id: number) => string | null },
): Text | null {
  if (problem) return problemText(problem, kind);
  return basis && reasonText(basis, { ...names, kind });
}

export const notDecidedYet: Text = {
  zh: '尚未分配，还没有确定接替人。',
  en: 'No receiver has been decided yet.',
};
