import { stateNames } from '../../messages/batchExport.js';
import type { Transfer } from '../api/types.js';
import { Dot, waitText } from '../batches/progress.js';
import { t } from '../words/language.js';
import { timeText } from '../words/time.js';

export const StateName = ({ transfer: { state } }: { transfer: Transfer }) => (
  <span className="nowrap">
    <Dot state={state} />
    {t(stateNames[state])}
  </span>
);

/** What happens next, or when it ended. */
export function outlookOf({
  state,
  waitingFor,
  waitingUntil,
  expectedAt,
  closedAt,
}: Transfer): string | null {
  if (waitingFor) return waitText(waitingFor, waitingUntil);
  if (state !== 'initiated' || !expectedAt) return closedAt && timeText(closedAt);
  return t({ zh: `预计${timeText(expectedAt)} 接替`, en: `Takeover expected ${timeText(expectedAt)}` });
}

export const TransferState = ({ transfer }: { transfer: Transfer }) => (
  <>
    <StateName transfer={transfer} />
    <div className="muted small">{outlookOf(transfer)}</div>
  </>
);
