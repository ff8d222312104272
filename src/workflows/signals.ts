import { defineSignal } from '@temporalio/workflow';
import { SIGNALS } from '../domain/workflows.js';

// Operators can type any JSON into a signal, so each input is `unknown` until it has been checked.

/** "Something changed in the database: look again." */
export const wakeSignal = defineSignal(SIGNALS.wake);

/** Carries a `TransferView` to the transfer's child. */
export const stateChangedSignal = defineSignal<[unknown]>(SIGNALS.stateChanged);

/** An operator's retry, with no input or with the receiver's userid. */
export const retrySignal = defineSignal<[unknown]>(SIGNALS.retry);
