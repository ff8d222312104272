import { allHandlersFinished, CancellationScope, condition } from '@temporalio/workflow';
import { setHandler, workflowInfo } from '@temporalio/workflow';
import type { State } from '../domain/states.js';
import type { TransferInput } from '../domain/workflows.js';
import { startNewRun } from './repeat.js';
import { acceptRetries } from './retry.js';
import { stateChangedSignal } from './signals.js';
import { steps, wasCancelled } from './steps.js';
import { TransferMirror } from './transferMirror.js';

/** How long to wait for the confirmation's word, once the deadline has come, before asking again. */
const OVERDUE_RECHECK_MS = 60_000;

/**
 * The child: one customer's wait, from the first send until WeCom confirms or a person ends it. It never
 * decides or sends, and runs no activity when all goes well.
 */
export async function customerTransfer({ transferId, view }: TransferInput): Promise<State> {
  const transfer = new TransferMirror(view);
  setHandler(stateChangedSignal, (change) => transfer.accept(change));
  acceptRetries({ transferId }, (outcome) => transfer.report(outcome));

  try {
    // Started by an operator, its input may be long out of date.
    if (!workflowInfo().parent) transfer.replace(await steps.readTransfer({ transferId }));

    await Promise.race([keepDeadline(transferId, transfer), condition(() => !transfer.isOpen)]);
    await condition(allHandlersFinished);
  } catch (error) {
    if (!wasCancelled()) throw error;
    // The transfer becomes `manual`, and a new run stays for the operator's retry.
    await CancellationScope.nonCancellable(async () => {
      transfer.replace(await steps.handToOperator({ transferId }));
      if (transfer.isOpen) await startNewRun({ transferId, view: transfer.view });
    });
  }
  return transfer.view.state;
}

/** A change restarts the timer. The end leaves it be, which saves an event for every customer. */
async function keepDeadline(transferId: number, transfer: TransferMirror): Promise<void> {
  while (transfer.isOpen) {
    const seen = transfer.view;
    const hasChanged = () => transfer.view !== seen && transfer.isOpen;
    if (seen.deadlineInMs === null) {
      await condition(hasChanged);
    } else if (
      !(await condition(hasChanged, Math.max(1, seen.deadlineInMs), { summary: 'Confirmation deadline' }))
    ) {
      const current = await steps.deadlineReached({ transferId });
      transfer.replace(
        current?.deadlineInMs === 0 ? { ...current, deadlineInMs: OVERDUE_RECHECK_MS } : current,
      );
    }
    if (workflowInfo().continueAsNewSuggested) await startNewRun({ transferId, view: transfer.view });
  }
}
