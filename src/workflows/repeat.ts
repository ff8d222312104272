import { condition, continueAsNew, setHandler, workflowInfo } from '@temporalio/workflow';
import type { Due } from '../domain/workflows.js';
import { wakeSignal } from './signals.js';

/** Temporal starts about one run a second under one id, so a run outlives its work by a little. */
const LINGER_MS = 2000;

/**
 * Runs `step` now, whenever it is due again and whenever the workflow is woken, until it has nothing more to
 * wait for. The step reads all that it needs from the database, so a new run goes on with the same input.
 */
export async function repeatWhileDue(step: () => Promise<Due>, input?: object): Promise<void> {
  let woken: boolean;
  setHandler(wakeSignal, () => void (woken = true));

  while (!workflowInfo().continueAsNewSuggested) {
    woken = false;
    const { inMs } = await step();
    if (inMs === 0) continue;
    const isWoken = () => woken;
    if (!isWoken()) await condition(isWoken, inMs ?? LINGER_MS);
    if (inMs === null && !isWoken()) return;
  }
  await continueAsNew(input);
}
