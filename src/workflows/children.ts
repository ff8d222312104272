import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { CancellationScope, sleep, startChild } from '@temporalio/workflow';
import { chunks } from '../domain/sets.js';
import { initialSearchAttributes, type BatchInput, type Child } from '../domain/workflows.js';
import { customerTransfer } from './customerTransfer.js';
import { startNewRun } from './repeat.js';
import { steps } from './steps.js';

/** Last in the task queue, so that thousands of children never keep a send or a confirmation waiting. */
const LOWEST_PRIORITY = 5;

/** Each start takes the parent's lock in Temporal. Many more at once time out waiting for it, and are tried again. */
const STARTS_AT_ONCE = 20;

const WORTH_A_NEW_RUN = 40;

/** Starts one page of the children that are wanted, no faster than the policy's rate. */
export async function startNextChildren(input: BatchInput): Promise<void> {
  const { children, childrenPerSecond } = await steps.nextChildren(input);
  if (children.length === 0) return;
  const earliestEnd = Date.now() + (1000 * children.length) / childrenPerSecond;

  // A start that is cancelled half-way never settles, and the parent would wait for it for ever.
  await CancellationScope.nonCancellable(async () => {
    for (const some of chunks(children, STARTS_AT_ONCE))
      await Promise.all(some.map((child) => startOnce(input, child)));
  });
  const started = children.map(({ transferId, view }) => ({ transferId, version: view.version }));
  if (Date.now() < earliestEnd) await sleep(earliestEnd - Date.now(), { summary: 'Rate of children' });

  // A run hears of the end of each child that it started, at a cost, and cannot close while such news keeps
  // coming. So it hands over before its children are told anything.
  const page = { batchId: input.batchId, started };
  await (children.length >= WORTH_A_NEW_RUN ? startNewRun(page) : steps.childrenStarted(page));
}

async function startOnce({ batchId }: BatchInput, { workflowId, transferId, customer, giver, view }: Child) {
  try {
    await startChild(customerTransfer, {
      workflowId,
      args: [{ transferId, view }],
      // The parent continues as new, and may be cancelled, while its children wait on.
      parentClosePolicy: 'ABANDON',
      cancellationType: 'ABANDON',
      priority: { priorityKey: LOWEST_PRIORITY },
      staticSummary: `Customer \`${customer}\` of \`${giver}\`, transfer ${transferId}`,
      typedSearchAttributes: initialSearchAttributes({
        batch: String(batchId),
        giver,
        receiver: view.receiver,
        state: view.state,
      }),
    });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}
