/** The words of app messages. They name members and give counts, and never name a customer. */
import { DateTime } from 'luxon';
import type { GateCause, HoldingKind } from '../domain/transfer.js';

export interface Wording {
  title: string;
  lines: string[];
  /** Four characters at most. */
  button: string;
}

/** What is being handed over, by whom, and to whom if somebody was named. */
export interface Handing {
  kind: HoldingKind;
  count: number;
  giver: string;
  receiver: string | null;
  hasLeft: boolean;
  note: string | null;
  timeZone: string;
}

const amount = ({ kind, count }: Handing) => (kind === 'customer' ? `${count} 位客户` : `${count} 个客户群`);

const time = (moment: Date, { timeZone }: Handing) =>
  DateTime.fromJSDate(moment, { zone: timeZone }).toFormat('M月d日 HH:mm');

const plan = (handing: Handing) =>
  handing.receiver === null
    ? `${handing.giver}的 ${amount(handing)}将按分配规则交给其他同事。`
    : `${handing.giver}的 ${amount(handing)}将交给${handing.receiver}。`;

/** Always last, since WeCom cuts a long card at its end. */
const noteLines = ({ note }: Handing) => (note ? [`交接备注：${note}`] : []);

const answerLines = (handing: Handing, answerBy: Date | null) =>
  answerBy ? [`请在 ${time(answerBy, handing)} 前处理，逾期将自动撤回。`] : [];

const WHY_APPROVAL: Record<GateCause, string> = {
  policy: '按当前设置，离职继承需经批准。',
  before_installation: '该成员在本系统启用前已离职，需经批准。',
  burst: '短时间内有多人离职，为防误分配，需经批准。',
  rolled_back: '此前的分配已被撤回，需重新批准。',
  asked_by_member: '这是成员本人发起的申请。',
};

const afterApproval = ({ kind }: Handing) =>
  kind === 'customer' ? '批准并发起后，客户约 24 小时完成接替。' : '批准并发起后，群主随即变更。';

export function approvalCard(handing: Handing, cause: GateCause | null, answerBy: Date | null): Wording {
  return {
    title: handing.hasLeft
      ? `${handing.giver}已离职，${amount(handing)}的分配待你批准`
      : `${handing.giver}的转接申请待你批准`,
    lines: [
      plan(handing),
      ...(cause ? [WHY_APPROVAL[cause]] : []),
      afterApproval(handing),
      ...answerLines(handing, answerBy),
      ...noteLines(handing),
    ],
    button: '去审批',
  };
}

export function departureCard(
  handing: Handing,
  times: { undoUntil: Date | null; takeoverAt: Date | null },
): Wording {
  const { undoUntil, takeoverAt } = times;
  return {
    title: `${handing.giver}已离职，${amount(handing)}正在交接`,
    lines: [
      plan(handing),
      takeoverAt ? `预计 ${time(takeoverAt, handing)} 起陆续完成接替。` : '发送已暂停，恢复后才会发起接替。',
      ...(undoUntil ? [`${time(undoUntil, handing)} 前可撤回或更换接替人。`] : []),
    ],
    button: '查看分配',
  };
}

export const consentCard = (handing: Handing, answerBy: Date | null): Wording => ({
  title: `${handing.giver}想把 ${amount(handing)}交给你`,
  lines: ['你同意后才会发起转接。', ...answerLines(handing, answerBy), ...noteLines(handing)],
  button: '去处理',
});

export const undoWindowCard = (handing: Handing, undoUntil: Date): Wording => ({
  title: `${handing.giver}的 ${amount(handing)}即将转接`,
  lines: [
    plan(handing),
    `${time(undoUntil, handing)} 前可撤回，客户不会收到任何通知；发起后无法撤回。`,
    ...noteLines(handing),
  ],
  button: '查看',
});

export function digestCard(handing: Handing, allArrived: boolean): Wording {
  const next =
    handing.kind === 'customer'
      ? '请先看看交接简报里的标签、来源和跟进记录，别把老客户当新客户问候。'
      : '成为群主后，请留意群内消息。';
  const waits = handing.kind === 'customer' && !allArrived;
  return {
    title: `你${allArrived ? '已' : '将'}接手${handing.giver}的 ${amount(handing)}`,
    lines: [
      ...(handing.hasLeft ? [`${handing.giver}已离职。`] : []),
      ...(waits ? ['每位客户在发起约 24 小时后自动加为你的好友。'] : []),
      next,
      ...noteLines(handing),
    ],
    button: '查看',
  };
}

export const attentionCard = (handing: Handing): Wording => ({
  title: `${handing.giver}的 ${amount(handing)}需要人工处理`,
  lines: ['这些交接未能自动完成。请查看原因，再选择重试、指定接替人或放入公海。'],
  button: '去处理',
});
