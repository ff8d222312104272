import type { ParentInput } from '../domain/workflows.js';
import { startNextChildren } from './children.js';
import { whileBatchIsOpen } from './parent.js';
import { steps } from './steps.js';

/**
 * 离职继承: a leaver's customers, in their hundreds or thousands, with nobody to ask. The parent does all work
 * on sets, retries and pool claims included. Each customer's wait belongs to a child: see `customerTransfer`.
 */
export async function departure(input: ParentInput): Promise<void> {
  await whileBatchIsOpen(input, async (batch) => {
    await steps.assignReceivers(batch);
    await steps.sendDueCustomers(batch);
    await startNextChildren(batch);
  });
}
