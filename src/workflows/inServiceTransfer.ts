import type { ParentInput } from '../domain/workflows.js';
import { startNextChildren } from './children.js';
import { whileBatchIsOpen } from './parent.js';
import { steps } from './steps.js';

/**
 * 在职转接: customers whom somebody asked to hand over. It may wait for an approval, the receiver's consent, a
 * start time and the undo window, and lapses if nobody answers. A named receiver is never replaced.
 */
export async function inServiceTransfer(input: ParentInput): Promise<void> {
  await whileBatchIsOpen(input, async (batch) => {
    await steps.expireIfUnanswered(batch);
    await steps.assignReceivers(batch);
    await steps.sendDueCustomers(batch);
    await startNextChildren(batch);
  });
}
