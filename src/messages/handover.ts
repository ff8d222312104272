/** Why a request about a batch or a transfer is refused. */
import type { Text } from '../domain/text.js';
import type { HoldingKind } from '../domain/transfer.js';
import { NOUNS } from './transfer.js';

export const REFUSALS = {
  no_such_batch: { zh: '没有这个批次。', en: 'There is no such batch.' },
  no_such_transfer: { zh: '没有这条转接记录。', en: 'There is no such transfer.' },
  batch_finished: { zh: '该批次已经结束。', en: 'The batch has finished.' },
  not_awaiting_approval: { zh: '该批次当前无需审批。', en: 'The batch is not awaiting approval.' },
  not_awaiting_consent: { zh: '该批次当前无需接替人同意。', en: 'The batch is not awaiting consent.' },
  not_awaiting_answer: { zh: '该批次没有待答复的申请。', en: 'The batch is not awaiting an answer.' },
  awaiting_answer: {
    zh: '该批次还在等待审批或接替人同意，不能提前发送。',
    en: 'The batch still awaits approval or consent, so it cannot be sent yet.',
  },
  departure_cannot_be_declined: {
    zh: '离职成员的客户总要有人接手，不能拒绝；可以先更换接替人再批准。',
    en: "A leaver's customers need someone, so the batch cannot be declined. Change its receivers, then approve it.",
  },
  already_sent: {
    zh: '没有可撤回的内容：余下的转接都已提交给企业微信，而企业微信不支持撤回；如有需要，可在接替完成后转回。',
    en: 'Nothing is left to undo: what remains has been sent, and WeCom has no cancel call. You can transfer back once it has completed.',
  },
  nothing_to_undo: {
    zh: '没有可撤回的内容：该批次已撤回，或还在等待审批。',
    en: 'There is nothing to undo: the batch was already called off, or still awaits approval.',
  },
  same_member: {
    zh: '原负责人和接替人不能是同一个人。',
    en: 'The giver and the receiver are the same member.',
  },
  giver_has_left: {
    zh: '该成员已不在通讯录中，其客户和客户群通过离职继承分配。',
    en: 'This member is no longer in the directory. Their customers and groups move by the departure.',
  },
  nothing_to_transfer_back: {
    zh: '该批次没有已完成的在职转接，无可转回。',
    en: 'The batch has no completed in-service transfer to take back.',
  },
  transfer_back_unacknowledged: {
    zh: '转回是一次新的转接：客户会再收到一次通知，并且会用掉 90 天内两次在职转接机会中的一次。确认后才会发起。',
    en: 'Transferring back is a new transfer: the customer gets a second notice, and it uses one of the two in-service transfers allowed in 90 days. Send `acknowledged: true` to go ahead.',
  },
  not_claimable: {
    zh: '已被他人领取，或已不在可领取范围内。',
    en: 'Somebody else has claimed it, or it is no longer open to claims.',
  },
  not_offered_to_member: {
    zh: '该成员不在这次抢单的范围内。',
    en: 'It was not offered to this member.',
  },
  transfer_closed: { zh: '这次转接已经结束。', en: 'The transfer has already ended.' },
  wecom_still_waiting: {
    zh: '企业微信显示这次转接仍在等待接替，结束前不能改动。',
    en: 'WeCom still reports the transfer as waiting, so it cannot be changed until that ends.',
  },
  wecom_may_still_act: {
    zh: '这次转接已提交给企业微信，仍有可能完成；请等它有了结果，或发起满一天后再处理。',
    en: 'The transfer was sent and WeCom may still carry it out. Try again once it has a result, or a day after it was sent.',
  },
  nothing_to_retry: {
    zh: '这次转接正在正常进行，无需重试。',
    en: 'The transfer is on its way, so there is nothing to retry.',
  },
  awaiting_approval: {
    zh: '该批次还在等待审批，批准后才能放入公海。',
    en: 'The batch awaits approval. Approve it before sending anything to the pool.',
  },
} satisfies Record<string, Text>;

export const nothingToTransfer = (kind: HoldingKind): Text => ({
  zh: `所选范围内没有可以转接的${NOUNS[kind].zh}。`,
  en: `The selection holds no ${kind} that can be transferred.`,
});

export const claimLimit = (per: 'day' | 'batch', limit: number): Text =>
  per === 'day'
    ? {
        zh: `该成员当天领取已达上限（${limit}/${limit}）。`,
        en: `This member has reached the daily limit of claims (${limit}/${limit}).`,
      }
    : {
        zh: `该成员在本批次的抢单数已达上限（${limit}/${limit}）。`,
        en: `This member has reached the limit of claims in this batch (${limit}/${limit}).`,
      };
