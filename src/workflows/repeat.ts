import {
  allHandlersFinished,
  condition,
  continueAsNew,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Due } from '../domain/workflows.js';
import { wakeSignal } from './signals.js';

/** Temporal starts about one run a second under one id, so a run outlives its work by a little. */
const LINGER_MS = 2000;

/** Short runs replay fast. */
const LONGEST_HISTORY = 400;

/**
 * Runs `step` now, whenever it is due again and whenever the workflow is woken, until it has nothing more to
 * wait for. The step reads all that it needs from the database, so a new run goes on with the same input.
 */
export async function repeatWhileDue(step: () => Promise<Due>, input?: object): Promise<void> {
  let woken: boolean;
  const isWoken = () => woken;
  setHandler(wakeSignal, () => void (woken = true));

  for (;;) {
    woken = false;
    const { inMs } = await step();
    if (inMs !== null && workflowInfo().historyLength > LONGEST_HISTORY) break;
    if (inMs !== 0 && !isWoken()) await condition(isWoken, inMs ?? LINGER_MS);
    if (inMs !== null) continue;
    await condition(allHandlersFinished);
    if (!isWoken()) return;
    if (workflowInfo().historyLength > LONGEST_HISTORY) break;
  }
  await startNewRun(input);
}

export async function startNewRun(input?: object): Promise<never> {
  await condition(allHandlersFinished);
  return continueAsNew(input);
}
