/** What the API says about batches and transfers. */
import type { Rollback } from '../domain/handover.js';
import type { Text } from '../domain/text.js';
import type { GateCause } from '../domain/transfer.js';

export const outOfScope: Text = {
  zh: '你只能代表本人或你所管理的成员执行此操作。',
  en: 'You may do this only for yourself, or for members whom you manage.',
};

export const onlyTheReceiver: Text = {
  zh: '只有接替人本人或其主管可以答复这次交接。',
  en: 'Only the named receiver, or their manager, may answer this hand-over.',
};

export const memberRequired: Text = {
  zh: '使用 API 密钥时必须指明成员。',
  en: 'With an API key, the member must be named.',
};

export const oneSelection = (list: string): Text => ({
  zh: `请在 ${list}、filter 和 all: true 中指定且只指定一项。`,
  en: `Give exactly one of ${list}, filter and all: true.`,
});

export const emptyFilter: Text = {
  zh: '筛选条件不能为空；要转接全部，请使用 all: true。',
  en: 'A filter needs at least one condition. To move everything, use all: true.',
};

export const noticeTooLong = (limit: number): Text => ({
  zh: `给客户的通知最多 ${limit} 个字。`,
  en: `The notice to the customer may have at most ${limit} characters.`,
});

export const consentNeedsReceiver: Text = {
  zh: '要征得接替人同意，须用 to 指定接替人。',
  en: 'Consent can be asked only of a receiver named in "to".',
};

export const listOfOtherKind: Text = {
  zh: '所列对象与 kind 不符。',
  en: 'This list does not match "kind".',
};

export const nothingManual: Text = {
  zh: '这个批次中没有需要人工介入的转接。',
  en: 'No transfer of this batch needs a person.',
};

export const gateReasons: Record<GateCause, Text> = {
  policy: {
    zh: '按当前策略，离职继承须经审批后才会发起。',
    en: 'Under the policy, a departure is sent only once it is approved.',
  },
  before_installation: {
    zh: '该成员在本系统启用前已离职，须经审批后才会发起。',
    en: 'This member left before Handover was installed, so the batch needs approval.',
  },
  burst: {
    zh: '一小时内离职的成员较多，为免客户分给即将离职的同事，须经审批后才会发起。',
    en: 'Many members left within an hour, so the batch needs approval lest it go to the next to leave.',
  },
  rolled_back: {
    zh: '该批次已撤回，客户仍需有人接替，请重新审批。',
    en: 'The batch was rolled back. Its customers still need someone, so it awaits approval again.',
  },
  asked_by_member: {
    zh: '成员本人发起的交接须经主管审批。',
    en: "A hand-over that a salesperson starts needs a manager's approval.",
  },
};

export function rollbackSentence({ undone, alreadySent }: Rollback, ofLeaver: boolean): Text {
  const taken = {
    zh: `已撤回 ${undone} 条等待发起的转接，这次不会发给企业微信和客户。`,
    en: `Taken back before sending: ${undone}. Nothing more of these goes to WeCom or the customers.`,
  };
  const waiting = {
    zh: '它们仍需有人接替，已退回等待审批。',
    en: 'They still need someone, and await approval.',
  };
  const sent = {
    zh: `另有 ${alreadySent} 条已提交企业微信，无法撤回。`,
    en: `Already sent to WeCom, which cannot cancel them: ${alreadySent}.`,
  };
  const parts = [taken, ...(ofLeaver ? [waiting] : []), ...(alreadySent > 0 ? [sent] : [])];
  return { zh: parts.map(({ zh }) => zh).join(''), en: parts.map(({ en }) => en).join(' ') };
}
