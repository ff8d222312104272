import { useQuery } from '@tanstack/react-query';
import { api, byId, errorText, reply } from '../api/client.js';
import type { Batch } from '../api/types.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Loaded } from '../ui/Loaded.js';
import { useOutcome } from '../ui/useOutcome.js';
import { dotted, figure, t } from '../words/language.js';
import { TITLES } from '../words/titles.js';
import { BatchName } from './BatchCard.js';
import { approve } from './managerButtons.js';

export const useBatchPreview = (id: number) =>
  useQuery({
    queryKey: ['batch preview', id],
    queryFn: () => reply(api.POST('/v1/batches/{id}/preview', { ...byId(id), body: {} })),
  });

/** One after another and the oldest first, so that each is decided in the light of those before it. */
async function approveAll(batches: Batch[]) {
  const outcome = { done: new Array<unknown>(), refused: new Array<{ detail: string }>() };
  for (const { id } of [...batches].reverse()) {
    try {
      outcome.done.push(await approve(id));
    } catch (error) {
      outcome.refused.push({ detail: errorText(error) });
    }
  }
  return outcome;
}

const Shares = ({ batch }: { batch: Batch }) => (
  <Loaded query={useBatchPreview(batch.id)}>
    {({ receivers, fallbacks: { pool } }) => (
      <p className="quote">
        {dotted(
          ...receivers.map(({ name, count }) => `${name} ${figure(count)}`),
          pool > 0 && `${t(TITLES.pool)} ${figure(pool)}`,
        ) || '—'}
      </p>
    )}
  </Loaded>
);

export function ApproveManyButton({ batches }: { batches: Batch[] }) {
  const { length } = batches;
  return (
    <DialogButton
      type="primary"
      width={640}
      disabled={length === 0}
      label={t({ zh: '预览并批准所选', en: 'Preview and approve' })}
      okText={t({ zh: `批准 ${length} 个批次`, en: `Approve ${length}` })}
      act={() => approveAll(batches)}
      onDone={useOutcome()}
    >
      <div className="stack">
        <p className="muted">
          {t({
            zh: '以下是各批次单独批准时的分配。一并批准时会合计各人的上限，结果可能略有不同。',
            en: 'Each is shown as if approved alone. Together they share the caps, so the result may differ a little.',
          })}
        </p>
        {batches.map((batch) => (
          <div key={batch.id} className="stack tight">
            <BatchName batch={batch} />
            <Shares batch={batch} />
          </div>
        ))}
      </div>
    </DialogButton>
  );
}
