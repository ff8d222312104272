import type { ParentInput } from '../domain/workflows.js';
import { whileBatchIsOpen } from './parent.js';
import { steps } from './steps.js';

/**
 * 群转接: a leaver's or an active member's group chats. A group moves within seconds and nobody can refuse, so
 * there are no children: the parent reads each owner before the call and again after it.
 */
export async function groupTransfer(input: ParentInput): Promise<void> {
  await whileBatchIsOpen(input, async (batch) => {
    await steps.expireIfUnanswered(batch);
    await steps.assignLeaversCustomers(batch);
    await steps.assignReceivers(batch);
    await steps.sendDueGroups(batch);
    await steps.confirmGroups(batch);
  });
}
