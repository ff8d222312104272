import { CancellationScope, setCurrentDetails, sleep, workflowInfo } from '@temporalio/workflow';
import type { Due } from '../domain/workflows.js';
import { steps, stepsTriedAtMost, wasCancelled } from './steps.js';

/** Unlike a transfer, a scan may give up: one that went on failing would keep every later one from starting. */
const scan = stepsTriedAtMost(7);

async function untilDone(step: () => Promise<Due>): Promise<void> {
  for (let { inMs } = await step(); inMs !== null; { inMs } = await step()) {
    if (inMs > 0) await sleep(inMs);
  }
}

/**
 * Compares all of WeCom with our copy, and makes that copy the first time. The daily schedule passes no id. The
 * checkpoint is in the database, so a new execution with the same id goes on where the last one stopped.
 */
export async function reconciliation({ id }: { id?: number } = {}): Promise<void> {
  const run = await scan.beginReconciliation({ id, workflowId: workflowInfo().workflowId });
  if (!run) return;
  try {
    setCurrentDetails('Reading the directory');
    await scan.planReconciliation(run);
    setCurrentDetails('Reading the lists of customers and groups');
    await untilDone(() => scan.readReconciliationLists(run));
    setCurrentDetails('Reading each group, and each customer that seems to differ');
    await untilDone(() => scan.checkReconciliationSubjects(run));
    await scan.finishReconciliation(run);
  } catch (error) {
    const failure = wasCancelled() ? 'cancelled' : 'error';
    await CancellationScope.nonCancellable(() => steps.failReconciliation({ ...run, failure }));
    throw error;
  }
}
