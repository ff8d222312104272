import { ActivityCancellationType, CancellationScope, proxyActivities } from '@temporalio/workflow';
import type { ActivityOptions } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';

/**
 * Every activity is guarded by the state in PostgreSQL, so it is tried until it succeeds. The heartbeat is what
 * hands it to another worker soon after a crash.
 */
const PERSISTENT: ActivityOptions = {
  startToCloseTimeout: '1 hour',
  heartbeatTimeout: '10 seconds',
  retry: { initialInterval: '500ms', maximumInterval: '30 seconds' },
  // A rollback must not overtake a call that is still in flight.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
};

export const steps = proxyActivities<Activities>(PERSISTENT);

/** For a workflow that must get its turn again although a step keeps failing. */
export const stepsTriedAtMost = (maximumAttempts: number) =>
  proxyActivities<Activities>({ ...PERSISTENT, retry: { ...PERSISTENT.retry, maximumAttempts } });

/** The error does not tell: a step that fails once it has been asked to stop ends with its own failure. */
export const wasCancelled = (): boolean => CancellationScope.current().consideredCancelled;
