/** What only the giver's manager can do about a batch. */
import { useNavigate } from 'react-router';
import { REFUSALS } from '../../messages/handover.js';
import { api, byId, reply } from '../api/client.js';
import type { Batch } from '../api/types.js';
import { ReceiverFields, type ReceiverChoice } from '../transfers/ReceiverFields.js';
import { ActionButton } from '../ui/ActionButton.js';
import { DialogButton } from '../ui/DialogButton.js';
import { AS_WORKBOOK, DownloadButton } from '../ui/DownloadButton.js';
import { useOutcome } from '../ui/useOutcome.js';
import { t } from '../words/language.js';
import { batchTitle } from '../words/names.js';
import { DeclineButton } from './partyButtons.js';

export const approve = (id: number) => api.POST('/v1/batches/{id}/approve', byId(id));

export function ApprovalButtons({ batch }: { batch: Batch }) {
  if (batch.gate !== 'approval') return null;
  return (
    <>
      <ActionButton type="primary" act={() => approve(batch.id)} done={t({ zh: '已批准', en: 'Approved' })}>
        {t({ zh: '批准', en: 'Approve' })}
      </ActionButton>
      {batch.route === 'on_job' && <DeclineButton batch={batch} />}
    </>
  );
}

export function AfterwardsButtons({ batch }: { batch: Batch }) {
  const navigate = useNavigate();
  const tell = useOutcome();
  const { id, counts, route, from } = batch;
  return (
    <>
      {counts.manual > 0 && (
        <DialogButton
          label={t({ zh: '全部重试', en: 'Retry all' })}
          title={t({
            zh: `重试 ${counts.manual} 条需人工介入的转接`,
            en: `Retry the ${counts.manual} that need a person`,
          })}
          act={(body: ReceiverChoice) => reply(api.POST('/v1/batches/{id}/retry', { ...byId(id), body }))}
          onDone={tell}
        >
          <ReceiverFields giver={from} isOptional />
        </DialogButton>
      )}
      {route === 'on_job' && counts.completed > 0 && (
        <DialogButton
          danger
          label={t({ zh: '转回', en: 'Transfer back' })}
          act={() =>
            reply(api.POST('/v1/batches/{id}/transfer-back', { ...byId(id), body: { acknowledged: true } }))
          }
          onDone={({ batches: [first, second] }) =>
            navigate(first && !second ? `/batches/${first.id}` : '/batches')
          }
        >
          {t(REFUSALS.transfer_back_unacknowledged)}
        </DialogButton>
      )}
      <DownloadButton
        label={t({ zh: '导出', en: 'Export' })}
        fileName={batchTitle(batch)}
        read={() =>
          api.GET('/v1/batches/{id}/export', {
            ...AS_WORKBOOK,
            params: { ...AS_WORKBOOK.params, path: { id } },
          })
        }
      />
    </>
  );
}
