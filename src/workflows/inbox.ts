import { repeatWhileDue } from './repeat.js';
import { steps } from './steps.js';

/** Works through the events that the callback bridge and the API have stored. */
export async function inbox(input: { lane: number }): Promise<void> {
  await repeatWhileDue(() => steps.processInbox(input), input);
}
