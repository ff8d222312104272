import { repeatWhileDue } from './repeat.js';
import { steps } from './steps.js';

/** Sends the app messages that are owed. No transfer waits for it. */
export async function notices(): Promise<void> {
  await repeatWhileDue(() => steps.sendNotices());
}
