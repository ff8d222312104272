import type { Text } from '../../domain/text.js';

/** The names of the pages, in the menu and at their heads. */
export const TITLES = {
  overview: { zh: '概览', en: 'Overview' },
  batches: { zh: '交接批次', en: 'Batches' },
  reviews: { zh: '待处理', en: 'Reviews' },
  pool: { zh: '公海', en: 'Pool' },
  handover: { zh: '发起交接', en: 'Hand over' },
  customers: { zh: '客户', en: 'Customers' },
  incoming: { zh: '我接收的', en: 'Incoming' },
  requests: { zh: '我交出的', en: 'Outgoing' },
  leave: { zh: '我的休假', en: 'My leave' },
  why: { zh: '为什么没分给我', en: 'Why not me?' },
  policy: { zh: '分配策略', en: 'Policy' },
  members: { zh: '成员', en: 'Members' },
  reconciliations: { zh: '对账', en: 'Reconciliation' },
  keys: { zh: '接口密钥', en: 'API keys' },
  webhooks: { zh: '事件推送', en: 'Webhooks' },
  audit: { zh: '操作日志', en: 'Audit trail' },
  more: { zh: '更多', en: 'More' },
} satisfies Record<string, Text>;
