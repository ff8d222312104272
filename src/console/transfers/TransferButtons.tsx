/** A manager's interventions in one transfer. */
import { api, byId } from '../api/client.js';
import type { Transfer } from '../api/types.js';
import { ActionButton } from '../ui/ActionButton.js';
import { DialogButton } from '../ui/DialogButton.js';
import { t } from '../words/language.js';
import { ACTION_NAMES, holdingName } from '../words/names.js';
import { DismissalField, ReceiverFields, type ReceiverChoice } from './ReceiverFields.js';

const DONE = t({ zh: '已处理', en: 'Done' });

const isWithUs = ({ state }: Transfer) => state === 'pending' || state === 'retrying' || state === 'manual';

export function AssignButton({ transfer, size }: { transfer: Transfer; size?: 'small' }) {
  if (!isWithUs(transfer)) return null;
  const name = holdingName(transfer);
  return (
    <DialogButton
      size={size}
      label={t(transfer.to ? { zh: '改派', en: 'Reassign' } : ACTION_NAMES.assign)}
      title={t({ zh: `为“${name}”指定接替人`, en: `Choose the receiver of “${name}”` })}
      act={(body: ReceiverChoice) => api.POST('/v1/transfers/{id}/assign', { ...byId(transfer.id), body })}
      done={DONE}
    >
      <ReceiverFields giver={transfer.from} />
    </DialogButton>
  );
}

export function TransferButtons({ transfer }: { transfer: Transfer }) {
  if (!isWithUs(transfer)) return null;
  const { id, state, pooledAt, waitingFor } = transfer;
  const bare = { ...byId(id), body: {} };
  return (
    <div className="row">
      {(state === 'manual' || pooledAt) && (
        <ActionButton act={() => api.POST('/v1/transfers/{id}/retry', bare)} done={DONE}>
          {t(ACTION_NAMES.retry)}
        </ActionButton>
      )}
      <AssignButton transfer={transfer} />
      {!pooledAt && waitingFor !== 'approval' && waitingFor !== 'consent' && (
        <ActionButton act={() => api.POST('/v1/transfers/{id}/pool', bare)} done={DONE}>
          {t(ACTION_NAMES.pool)}
        </ActionButton>
      )}
      <DialogButton
        danger
        label={t(ACTION_NAMES.dismiss)}
        act={(body: { note: string }) => api.POST('/v1/transfers/{id}/dismiss', { ...byId(id), body })}
        done={DONE}
      >
        <DismissalField />
      </DialogButton>
    </div>
  );
}
