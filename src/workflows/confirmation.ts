import { repeatWhileDue } from './repeat.js';
import { steps } from './steps.js';

/**
 * The only path to `completed` for a customer. One per giver, receiver and route, because that is how WeCom
 * reports results. Events wake it; its own poll is enough without them.
 */
export async function confirmation(pair: { pairId: number }): Promise<void> {
  await repeatWhileDue(() => steps.confirmPair(pair), pair);
}
