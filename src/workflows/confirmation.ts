import { repeatWhileDue } from './repeat.js';
import { stepsTriedAtMost, wasCancelled } from './steps.js';

/** Overdue children keep waking it during a long outage, and only between steps can it shed that history. */
const reads = stepsTriedAtMost(20);

function tryAgain(error: unknown) {
  if (wasCancelled()) throw error;
  return { inMs: 0 };
}

/**
 * The only path to `completed` for a customer. One per giver, receiver and route, because that is how WeCom
 * reports results. Events wake it; its own poll is enough without them.
 */
export async function confirmation(pair: { pairId: number }): Promise<void> {
  await repeatWhileDue(() => reads.confirmPair(pair).catch(tryAgain), pair);
}
