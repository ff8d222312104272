import type { BatchInput } from '../domain/workflows.js';
import { startNextChildren } from './children.js';
import { whileBatchIsOpen } from './parent.js';
import { steps } from './steps.js';

/**
 * 离职继承: a leaver's customers, in their hundreds or thousands, with nobody to ask. The parent does all work
 * on sets, retries and pool claims included. Each customer's wait belongs to a child: see `customerTransfer`.
 */
export async function departure(batch: BatchInput): Promise<void> {
  await whileBatchIsOpen(batch, async () => {
    await steps.assignReceivers(batch);
    await steps.sendDueCustomers(batch);
    await startNextChildren(batch);
  });
}
