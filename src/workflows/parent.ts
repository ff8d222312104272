import { CancellationScope, setCurrentDetails, upsertSearchAttributes } from '@temporalio/workflow';
import { searchAttributePairs, type BatchInput, type ParentInput } from '../domain/workflows.js';
import { repeatWhileDue, startNewRun } from './repeat.js';
import { acceptRetries } from './retry.js';
import { steps, wasCancelled } from './steps.js';

/**
 * The life of any batch's workflow: a round of work, then sleep until something is due or it is woken, for as
 * long as a transfer is open. Cancelling it rolls back what is unsent.
 */
export async function whileBatchIsOpen(
  { batchId, started }: ParentInput,
  round: (batch: BatchInput) => Promise<void>,
): Promise<void> {
  const input = { batchId };
  const shown = { state: '', details: '', retry: '' };
  const show = (change: Partial<typeof shown>) => {
    Object.assign(shown, change);
    setCurrentDetails(`${shown.details}\n\n${shown.retry}`);
  };
  async function progress() {
    const { state, details, inMs } = await steps.batchProgress(input);
    if (state !== shown.state) upsertSearchAttributes(searchAttributePairs({ state }));
    show({ state, details });
    return { inMs };
  }
  acceptRetries(input, (retry) => show({ retry }));

  try {
    if (started) await steps.childrenStarted({ batchId, started });
    await repeatWhileDue(() => round(input).then(progress), input);
  } catch (error) {
    if (!wasCancelled()) throw error;
    await CancellationScope.nonCancellable(async () => {
      await steps.rollBackUnsent(input);
      // What was already sent, and a leaver's customers, still need their parent.
      if ((await progress()).inMs !== null) await startNewRun(input);
    });
    throw error;
  }
}
