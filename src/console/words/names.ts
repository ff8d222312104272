/** What people call the API's values. */
import type { Attribute } from '../../domain/policy.js';
import type { ReviewAction } from '../../domain/review.js';
import type { Text } from '../../domain/text.js';
import type { HoldingKind } from '../../domain/transfer.js';
import type { Batch, Me, Transfer, WaitingFor } from '../api/types.js';
import { figure, t } from './language.js';

export const WORDS = {
  product: { zh: '客户交接', en: 'Handover' },
  customer: { zh: '客户', en: 'Customer' },
  group: { zh: '客户群', en: 'Group' },
  member: { zh: '成员', en: 'Member' },
  giver: { zh: '原负责人', en: 'From' },
  receiver: { zh: '接替人', en: 'Receiver' },
  state: { zh: '状态', en: 'State' },
  reason: { zh: '原因', en: 'Reason' },
  time: { zh: '时间', en: 'Time' },
  actions: { zh: '操作', en: 'Actions' },
  all: { zh: '全部', en: 'All' },
  tags: { zh: '标签', en: 'Tags' },
  company: { zh: '公司', en: 'Company' },
  department: { zh: '部门', en: 'Department' },
  note: { zh: '交接备注', en: 'Hand-over note' },
  startedBy: { zh: '发起人', en: 'Started by' },
  customerMessage: { zh: '给客户的通知', en: 'Notice to the customer' },
  shares: { zh: '各人分得', en: 'Who gets how many' },
  owner: { zh: '负责人', en: 'Owner' },
  firstAdded: { zh: '首次添加', en: 'First added' },
  profile: { zh: '客户资料', en: 'Profile' },
  role: { zh: '角色', en: 'Role' },
  covers: { zh: '负责范围', en: 'Covers' },
  edit: { zh: '编辑', en: 'Edit' },
  save: { zh: '保存', en: 'Save' },
  saved: { zh: '已保存', en: 'Saved' },
  remove: { zh: '删除', en: 'Delete' },
  retry: { zh: '重试', en: 'Retry' },
  notSet: { zh: '未设置', en: 'Not set' },
  undecided: { zh: '待定', en: 'Undecided' },
  byPolicy: { zh: '按分配策略自动选择', en: 'Let the policy decide' },
  searchByName: { zh: '搜索客户或群名称', en: 'Search by name' },
} satisfies Record<string, Text>;

export const ROLE_NAMES: Record<Me['role'], Text> = {
  admin: { zh: '管理员', en: 'Admin' },
  manager: { zh: '主管', en: 'Manager' },
  member: { zh: '销售', en: 'Salesperson' },
};

export const ATTRIBUTE_NAMES: Record<Attribute, Text> = {
  region: { zh: '地区', en: 'Region' },
  industry: { zh: '行业', en: 'Industry' },
  language: { zh: '语言', en: 'Language' },
  tier: { zh: '客户等级', en: 'Tier' },
};

export const CAP_NAMES = {
  holding: { zh: '持有上限', en: 'Holding cap' },
  perBatch: { zh: '单批上限', en: 'Cap per batch' },
  daily: { zh: '每日上限', en: 'Daily cap' },
} satisfies Record<string, Text>;

export const WAIT_NAMES: Record<WaitingFor, Text> = {
  approval: { zh: '等待审批', en: 'Awaiting approval' },
  consent: { zh: '等待接替人同意', en: 'Awaiting consent' },
  start: { zh: '等待约定时间', en: 'Scheduled' },
  undo: { zh: '可撤回期', en: 'Undo window' },
  slot: { zh: '排队发起中', en: 'Queued' },
  daily_limit: { zh: '已达当日上限', en: 'Daily limit reached' },
  claim: { zh: '等待领取', en: 'Awaiting a claim' },
  paused: { zh: '已暂停发起', en: 'Sending paused' },
  other_transfer: { zh: '等待另一次转接结束', en: 'Behind another transfer' },
};

export const ACTION_NAMES: Record<ReviewAction, Text> = {
  assign: { zh: '指派', en: 'Assign' },
  retry: WORDS.retry,
  pool: { zh: '放入公海', en: 'Send to the pool' },
  accept: { zh: '以企业微信为准', en: 'Accept WeCom’s state' },
  dismiss: { zh: '不再处理', en: 'Dismiss' },
};

export function batchKindName({ kind, route }: Pick<Batch, 'kind' | 'route'>): string {
  if (kind === 'departure') return t({ zh: '离职继承', en: 'Departure' });
  if (kind === 'in_service') return t({ zh: '在职转接', en: 'In service' });
  return t(
    route === 'resigned' ? { zh: '离职群继承', en: 'Leaver’s groups' } : { zh: '在职群转接', en: 'Groups' },
  );
}

export const batchTitle = ({ fromName, toName, kind }: Batch): string => {
  if (toName) return `${fromName} → ${toName}`;
  return kind === 'groups'
    ? t({ zh: `${fromName}的客户群`, en: `${fromName}’s groups` })
    : t({ zh: `${fromName}的客户`, en: `${fromName}’s customers` });
};

export function counted(count: number, kind: HoldingKind): string {
  const noun = kind === 'group' ? '个客户群' : '位客户';
  return t({ zh: `${figure(count)} ${noun}`, en: `${figure(count)} ${kind}${count === 1 ? '' : 's'}` });
}

export const customerName = (name: string | null): string =>
  name || t({ zh: '未获取到名称的客户', en: 'A customer whose name we never read' });

export const groupName = (name: string | null): string =>
  name || t({ zh: '未命名的客户群', en: 'A group without a name' });

export const departmentName = (name: string | null): string =>
  name ?? t({ zh: '未获取到名称的部门', en: 'A department whose name we never read' });

export const holdingName = (holding: Pick<Transfer, 'group' | 'groupName' | 'customerName'>): string =>
  holding.group === null ? customerName(holding.customerName) : groupName(holding.groupName);

/** `actor` is a userid, `key:NAME`, `link:ID`, `temporal` or `system`. */
export function actorName(actor: string, name: string | null = null): string {
  if (actor === 'system') return t({ zh: '系统', en: 'System' });
  if (actor === 'temporal') return t({ zh: '运维人员', en: 'An operator' });
  if (actor === 'key:admin') return t({ zh: '管理员密钥', en: 'The admin key' });
  if (actor.startsWith('link:')) return t(ROLE_NAMES.admin);
  if (!actor.startsWith('key:')) return name ?? t(WORDS.member);
  const key = actor.slice('key:'.length);
  return t({ zh: `密钥“${key}”`, en: `Key “${key}”` });
}
