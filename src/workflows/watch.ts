import { stepsTriedAtMost } from './steps.js';

// The next poll is the retry.
const once = stepsTriedAtMost(1);

/** Runs at every poll, so that nothing depends on an event arriving or a workflow surviving. */
export async function watch(): Promise<void> {
  const duties = [
    once.watchCorp(),
    once.reviewOverduePool(),
    once.reviveWorkflows(),
    once.pruneWorkingTables(),
  ];
  // One duty's failure cuts no other short, and still fails the run.
  await Promise.allSettled(duties);
  await Promise.all(duties);
}
