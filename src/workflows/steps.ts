import { ActivityCancellationType, proxyActivities, type ActivityOptions } from '@temporalio/workflow';
import type { Activities } from '../activities/index.js';

/**
 * Every activity is guarded by the state in PostgreSQL, so it is tried until it succeeds. The heartbeat is what
 * hands it to another worker soon after a crash.
 */
export const PERSISTENT: ActivityOptions = {
  startToCloseTimeout: '1 hour',
  heartbeatTimeout: '10 seconds',
  retry: { initialInterval: '500ms', maximumInterval: '30 seconds' },
  // A rollback must not overtake a call that is still in flight.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
};

export const steps = proxyActivities<Activities>(PERSISTENT);
