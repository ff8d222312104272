/** What the two sides of a hand-over can do about it. */
import { App } from 'antd';
import { api, byId, reply } from '../api/client.js';
import type { Batch } from '../api/types.js';
import { ActionButton } from '../ui/ActionButton.js';
import { DialogButton } from '../ui/DialogButton.js';
import { t } from '../words/language.js';
import { isHeld } from './progress.js';

export const DeclineButton = ({ batch: { id, fromName } }: { batch: Batch }) => (
  <DialogButton
    danger
    label={t({ zh: '拒绝', en: 'Decline' })}
    act={() => api.POST('/v1/batches/{id}/decline', byId(id))}
    done={t({ zh: '已拒绝', en: 'Declined' })}
  >
    {t({
      zh: `这次交接将被取消，仍由${fromName}继续跟进。`,
      en: `The hand-over is called off, and all stays with ${fromName}.`,
    })}
  </DialogButton>
);

export function ReceiverButtons({ batch }: { batch: Batch }) {
  if (batch.gate !== 'consent' || !batch.actsFor.receiver) return null;
  return (
    <>
      <ActionButton
        type="primary"
        act={() => api.POST('/v1/batches/{id}/consent', byId(batch.id))}
        done={t({ zh: '已同意接收', en: 'Accepted' })}
      >
        {t({ zh: '同意接收', en: 'Accept' })}
      </ActionButton>
      <DeclineButton batch={batch} />
    </>
  );
}

export function GiverButtons({ batch }: { batch: Batch }) {
  const { modal } = App.useApp();
  const { id, counts, gate, route, actsFor } = batch;
  const isLeaver = route === 'resigned';
  if (!actsFor.giver || counts.pending + counts.retrying === 0 || (isLeaver && gate)) return null;
  return (
    <>
      <DialogButton
        danger
        label={t({ zh: '撤回', en: 'Roll back' })}
        act={() => reply(api.POST('/v1/batches/{id}/rollback', byId(id)))}
        onDone={({ sentence }) =>
          modal.success({ title: t({ zh: '已撤回', en: 'Rolled back' }), content: sentence, centered: true })
        }
      >
        {t(
          isLeaver
            ? {
                zh: '尚未发起的转接将退回等待审批；已提交企业微信的无法撤回。',
                en: 'What is unsent awaits approval again. What WeCom already has cannot be taken back.',
              }
            : {
                zh: '尚未发起的转接将被取消；已提交企业微信的无法撤回。',
                en: 'What is unsent is cancelled. What WeCom already has cannot be taken back.',
              },
        )}
      </DialogButton>
      {isHeld(batch) && (
        <DialogButton
          label={t({ zh: '立即发起', en: 'Send now' })}
          act={() => api.POST('/v1/batches/{id}/send-now', byId(id))}
          done={t({ zh: '已开始发起', en: 'Sending has begun' })}
        >
          {t({
            zh: '不再等待，马上提交企业微信。提交后无法撤回。',
            en: 'It goes to WeCom without further waiting, and then cannot be taken back.',
          })}
        </DialogButton>
      )}
    </>
  );
}
