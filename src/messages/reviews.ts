import type { Text } from '../domain/text.js';
import type { HoldingKind } from '../domain/transfer.js';
import { NOUNS } from './transfer.js';

export const overdueInPool = (kind: HoldingKind): Text => ({
  zh: `这个${NOUNS[kind].zh}在公海中停留过久，仍无人领取。`,
  en: `This ${kind} has waited in the pool too long, and nobody has claimed it.`,
});

export const neededAPerson: Text = {
  zh: '这次转接曾需要人工处理。',
  en: 'This transfer needed a person.',
};

const handOver: Text = {
  zh: '请指定同事接手；如果此人确已离职，请在企业微信中删除该成员，随后会按离职继承处理。',
  en: 'Assign these to a colleague; or, if the member has left, delete them in WeCom, which starts a departure.',
};

const UNAVAILABLE = {
  disabled: { state: { zh: '已被禁用', en: 'is disabled' }, remedy: handOver },
  reported: { state: { zh: '已被人事系统报告离职', en: 'has left, says the HR system' }, remedy: handOver },
  quit: {
    state: { zh: '已自行退出企业', en: 'has quit the corp' },
    remedy: {
      zh: '请在企业微信中删除该成员，随后会按离职继承处理。',
      en: 'Delete the member in WeCom, which starts a departure.',
    },
  },
  missing: {
    state: { zh: '已被删除或不在应用的可见范围内', en: "is deleted or out of the app's sight" },
    remedy: {
      zh: '如果此人仍在职，请将其加入应用的可见范围；如果刚被删除，企业微信列出其客户后会按离职继承处理。',
      en: "If they still work here, add them to the app's visibility range. If they were just deleted, a departure starts once WeCom lists their customers.",
    },
  },
  departed: {
    state: { zh: '已离职', en: 'has departed' },
    remedy: {
      zh: '这些客户或客户群的转接已被放弃，或企业微信未将其列为待分配，请在企业微信管理后台的“离职继承”中处理。',
      en: "Their transfers were dismissed, or WeCom does not list them as unassigned. Hand them over in WeCom's admin console.",
    },
  },
} satisfies Record<string, { state: Text; remedy: Text }>;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function memberUnavailable(
  name: string,
  { cause, customers, groups }: { cause: keyof typeof UNAVAILABLE; customers: number; groups: number },
): { sentence: Text; remedy: Text } {
  const { state, remedy } = UNAVAILABLE[cause];
  const sentence = {
    zh: `${name}${state.zh}，名下仍有 ${customers} 位客户和 ${groups} 个客户群无人接手。`,
    en: `${name} ${state.en}, and still holds ${counted(customers, 'customer')} and ${counted(groups, 'group')} that nothing is moving.`,
  };
  return { sentence, remedy };
}

/** Each side is the names of the owners that it has. */
export function ownersDiffer(kind: HoldingKind, ours: string[], wecom: string[]): Text {
  const zh = (names: string[]) => names.join('、');
  const en = (names: string[]) => new Intl.ListFormat('en').format(names);
  const noun = NOUNS[kind].zh;
  if (ours.length === 0) {
    return {
      zh: `企业微信显示这个${noun}归${zh(wecom)}，本系统却没有其归属记录。`,
      en: `In WeCom this ${kind} belongs to ${en(wecom)}, but we have no owner on record.`,
    };
  }
  if (wecom.length > 0) {
    return {
      zh: `企业微信显示这个${noun}归${zh(wecom)}，本系统记录的却是${zh(ours)}。`,
      en: `In WeCom this ${kind} belongs to ${en(wecom)}, but our record says ${en(ours)}.`,
    };
  }
  const gone =
    kind === 'group' ? { zh: '已解散', en: 'is dismissed' } : { zh: '已无人跟进', en: 'has no owner' };
  return {
    zh: `企业微信显示这个${noun}${gone.zh}，本系统记录的却是归${zh(ours)}。`,
    en: `In WeCom this ${kind} ${gone.en}, but our record says that it belongs to ${en(ours)}.`,
  };
}

export const REVIEW_REFUSALS = {
  no_such_review: { zh: '没有这个待处理事项。', en: 'There is no such review item.' },
  no_such_reconciliation: { zh: '没有这次对账。', en: 'There is no such reconciliation.' },
  review_closed: { zh: '这个事项已经处理过了。', en: 'This item has already been closed.' },
  action_not_applicable: {
    zh: '这个操作不适用于该事项。',
    en: 'This action does not apply to the item. Its "actions" lists those that do.',
  },
  receiver_required: { zh: '请指定接替人。', en: 'Name the receiver in "to".' },
  transfer_under_way: {
    zh: '相关的转接仍在进行，归属以转接结果为准。',
    en: 'A transfer is under way, and its outcome will settle the owner.',
  },
  member_available: {
    zh: '该成员已恢复正常，或名下已没有需要接手的客户和客户群。',
    en: 'The member is available again, or no longer holds anything that needs a colleague.',
  },
  wecom_unread: {
    zh: '暂时无法向企业微信核实，未作任何更改，请稍后再试。',
    en: 'WeCom could not be asked, so nothing was changed. Try again shortly.',
  },
} satisfies Record<string, Text>;

export const nothingSelected: Text = {
  zh: '请给出 ids 或至少一个筛选条件；要处理全部事项，请传 all: true。',
  en: 'Give "ids" or at least one filter, or "all": true for every open item.',
};
