/** Activities are the operations themselves, given their services, a heartbeat and a failure type. */
import { ApplicationFailure, heartbeat } from '@temporalio/activity';
import type { Client } from '@temporalio/client';
import { expireIfUnanswered } from '../operations/batches.js';
import { confirmGroups } from '../operations/confirming/groups.js';
import { confirmCustomers } from '../operations/confirming/polling.js';
import { assignLeaversCustomers, assignReceivers } from '../operations/deciding/assign.js';
import { deadlineReached, handToOperator, readTransfer } from '../operations/executions/child.js';
import {
  batchProgress,
  childrenStarted,
  nextChildren,
  rollBackUnsent,
} from '../operations/executions/parent.js';
import { retryBySignal } from '../operations/executions/retrySignal.js';
import { reviveWorkflows } from '../operations/executions/revive.js';
import { processInbox } from '../operations/inbox/index.js';
import { sendNotices } from '../operations/notices/send.js';
import { describeFailure, noteFailure } from '../operations/failures.js';
import { reviewOverduePool } from '../operations/pool.js';
import { reconciliationSteps } from '../operations/reconciliation/index.js';
import { sendDueCustomers } from '../operations/sending/customers.js';
import { sendDueGroups } from '../operations/sending/groups.js';
import type { Services } from '../operations/services.js';
import { pruneWorkingTables, watchCorp } from '../operations/watch.js';
import { deliverFeed } from '../operations/webhooks/deliver.js';
import { executionsIn } from './executions.js';

const HEARTBEAT_MS = 2000;

const operationsWith = (temporal: Client, taskQueue: string) => ({
  ...{ assignReceivers, assignLeaversCustomers, sendDueCustomers, sendDueGroups, expireIfUnanswered },
  ...{ batchProgress, nextChildren, childrenStarted, rollBackUnsent, retryBySignal },
  ...{ readTransfer, deadlineReached, handToOperator },
  ...{ confirmCustomers, confirmGroups, processInbox, deliverFeed, sendNotices },
  ...{ watchCorp, pruneWorkingTables, reviewOverduePool, ...reconciliationSteps },
  reviveWorkflows: (services: Services) => reviveWorkflows(services, executionsIn(temporal, taskQueue)),
});

type Operations = ReturnType<typeof operationsWith>;

export type Activities = {
  [Name in keyof Operations]: Operations[Name] extends (
    services: Services,
    ...input: infer Input
  ) => infer Result
    ? (...input: Input) => Result
    : never;
};

/** What an input may name, and each line of its log then carries. */
type Subject = Partial<Record<'batchId' | 'transferId' | 'giverId', number>>;

export function createActivities(services: Services, temporal: Client, taskQueue: string): Activities {
  const operations: Record<string, (services: Services, input: never) => Promise<unknown>> = operationsWith(
    temporal,
    taskQueue,
  );
  const activities = Object.entries(operations).map(([name, operation]) => [
    name,
    async (input?: Subject) => {
      const { batchId, transferId, giverId } = input ?? {};
      const own = { ...services, log: services.log.child({ batchId, transferId, giverId }) };
      const heartbeats = setInterval(heartbeat, HEARTBEAT_MS);
      try {
        return await operation(own, input as never);
      } catch (error) {
        await noteFailure(own, error, `The step ${name} failed`);
        throw ApplicationFailure.create(describeFailure(error));
      } finally {
        clearInterval(heartbeats);
      }
    },
  ]);
  return Object.fromEntries(activities) as Activities;
}
