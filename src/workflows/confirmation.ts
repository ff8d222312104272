import { repeatWhileDue } from './repeat.js';
import { steps } from './steps.js';

/**
 * The only path to `completed` for a customer. One per giver, which reads the results of all their receivers.
 * Events wake it; its own poll is enough without them.
 */
export async function confirmation(giver: { giverId: number }): Promise<void> {
  await repeatWhileDue(() => steps.confirmCustomers(giver), giver);
}
