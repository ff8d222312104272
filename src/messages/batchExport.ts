import type { State } from '../domain/states.js';
import type { Text } from '../domain/text.js';
import type { HoldingKind } from '../domain/transfer.js';

export const stateNames: Record<State, Text> = {
  pending: { zh: '待分配', en: 'Pending' },
  initiated: { zh: '已发起', en: 'Initiated' },
  retrying: { zh: '失败待重试', en: 'Retrying' },
  manual: { zh: '人工介入', en: 'Manual' },
  completed: { zh: '已完成', en: 'Completed' },
  cancelled: { zh: '已撤回', en: 'Cancelled' },
};

const HOLDING_HEADERS: Record<HoldingKind, Text[]> = {
  customer: [
    { zh: '客户 ID', en: 'Customer id' },
    { zh: '客户名称', en: 'Customer' },
  ],
  group: [
    { zh: '客户群 ID', en: 'Group id' },
    { zh: '群名称', en: 'Group' },
  ],
};

export const batchHeader = (kind: HoldingKind): Text[] => [
  { zh: '转接编号', en: 'Transfer' },
  ...HOLDING_HEADERS[kind],
  { zh: '原负责人账号', en: 'From (userid)' },
  { zh: '原负责人', en: 'From' },
  { zh: '接替人账号', en: 'To (userid)' },
  { zh: '接替人', en: 'To' },
  { zh: '状态', en: 'State' },
  { zh: '原因', en: 'Reason' },
  { zh: '结束时间', en: 'Closed at' },
];
