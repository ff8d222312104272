import type { Text } from '../../domain/text.js';
import { ACTION_NAMES } from '../words/names.js';

const verdictsOn = (subject: string, noun: Text) =>
  Object.fromEntries(
    Object.entries(ACTION_NAMES).map(([action, { zh, en }]) => [
      `${subject}.${action}`,
      { zh: `${noun.zh}：${zh}`, en: `${noun.en}: ${en}` },
    ]),
  );

export const AUDIT_ACTIONS: Record<string, Text> = {
  'batch.requested': { zh: '发起交接', en: 'Started a hand-over' },
  'batch.approved': { zh: '批准批次', en: 'Approved a batch' },
  'batch.consented': { zh: '同意接收', en: 'Agreed to receive' },
  'batch.declined': { zh: '拒绝交接', en: 'Declined a hand-over' },
  'batch.sent_now': { zh: '立即发起', en: 'Ended the undo window' },
  'batch.rolled_back': { zh: '撤回批次', en: 'Rolled a batch back' },
  'batch.expired': { zh: '超时未答复，自动撤回', en: 'Called off an unanswered request' },
  'transfer.claimed': { zh: '领取客户', en: 'Claimed' },
  'transfer.workflow_cancelled': { zh: '取消转接流程', en: 'Cancelled a transfer’s workflow' },
  ...verdictsOn('transfer', { zh: '处理转接', en: 'Transfer' }),
  ...verdictsOn('review', { zh: '处理事项', en: 'Review item' }),
  'policy.changed': { zh: '修改分配策略', en: 'Changed the policy' },
  'policy.restored': { zh: '恢复旧版策略', en: 'Restored an earlier policy' },
  'sending.paused': { zh: '暂停转接', en: 'Paused sending' },
  'sending.resumed': { zh: '恢复转接', en: 'Resumed sending' },
  'database.restored': { zh: '从备份恢复数据库', en: 'Restored the database' },
  'member.changed': { zh: '修改成员设置', en: 'Changed a member' },
  'member.imported': { zh: '导入成员设置', en: 'Imported a member' },
  'member.made_admin': { zh: '设为管理员', en: 'Made an admin' },
  'member.reported_departed': { zh: '人事系统报告离职', en: 'HR reported a departure' },
  'customer.changed': { zh: '修改客户资料', en: 'Changed a customer' },
  'customer.erased': { zh: '清除客户个人信息', en: 'Erased a customer’s data' },
  'customers.imported': { zh: '导入客户资料', en: 'Imported customers' },
  'reconciliation.started': { zh: '开始对账', en: 'Started a reconciliation' },
  'key.created': { zh: '新建密钥', en: 'Made a key' },
  'key.revoked': { zh: '吊销密钥', en: 'Revoked a key' },
  'link.created': { zh: '生成登录链接', en: 'Made a sign-in link' },
  'session.started': { zh: '登录', en: 'Signed in' },
  'webhook.created': { zh: '添加事件推送', en: 'Added a webhook' },
  'webhook.changed': { zh: '修改事件推送', en: 'Changed a webhook' },
  'webhook.replayed': { zh: '重新推送事件', en: 'Replayed a webhook' },
  'webhook.deleted': { zh: '删除事件推送', en: 'Deleted a webhook' },
  'workflow.restarted': { zh: '重启中断的流程', en: 'Restarted a workflow' },
};
