import { CancellationScope, setHandler, workflowInfo } from '@temporalio/workflow';
import type { RetryRequest } from '../domain/workflows.js';
import { retrySignal } from './signals.js';
import { steps } from './steps.js';

const USERID = /^[\w.@-]{1,64}$/;
const USAGE = 'The retry was ignored. Give it no input, "userid" or { "receiver": "userid" }.';

/** Null for no receiver, and undefined for input that cannot be understood. */
function receiverIn(input: unknown): string | null | undefined {
  if (input === undefined || input === null || input === '') return null;
  if (typeof input === 'string') return USERID.test(input) ? input : undefined;
  if (typeof input !== 'object' || Array.isArray(input)) return undefined;
  const [field, ...others] = Object.entries(input as Record<string, unknown>);
  if (!field) return null;
  const [name, value] = field;
  const namesReceiver = ['receiver', 'to'].includes(name) && others.length === 0 && typeof value === 'string';
  return namesReceiver ? receiverIn(value) : undefined;
}

/** Temporal's Web UI has no Retry button, so operators send the signal `retry`. */
export function acceptRetries(
  target: { batchId: number } | { transferId: number },
  report: (outcome: string) => void,
) {
  let received = 0;
  setHandler(retrySignal, async (input) => {
    // A reset keeps these two ids and applies the signals again in their order, so each keeps its identity.
    const { firstExecutionRunId, continuedFromExecutionRunId = '' } = workflowInfo();
    const signalId = `${firstExecutionRunId}/${continuedFromExecutionRunId}/${++received}`;
    const receiver = receiverIn(input);
    if (receiver === undefined) {
      report(USAGE);
      return;
    }
    const request: RetryRequest = { receiver, signalId };
    report(await CancellationScope.nonCancellable(() => steps.retryBySignal({ ...target, ...request })));
  });
}
