import { repeatWhileDue } from './repeat.js';
import { steps } from './steps.js';

/** One per webhook, so that a dead endpoint holds up no other. Its timer is the back-off. */
export async function webhookDelivery(input: { webhookId: number }): Promise<void> {
  await repeatWhileDue(() => steps.deliverFeed(input), input);
}
