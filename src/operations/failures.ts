import { WeComError } from '../wecom/api.js';
import { recordFault } from './pause.js';
import type { Services } from './services.js';

/** Logs a step's failure. One that lies in the WeCom set-up also pauses sending. */
export async function noteFailure(
  { db, clock, log }: Services,
  error: unknown,
  message: string,
): Promise<void> {
  log.warn({ err: error }, message);
  if (error instanceof WeComError && error.action === 'config') {
    await db.transaction((tx) => recordFault(tx, error, clock.now()));
  }
}

/** What a workflow's history may keep of a failure. Other messages may quote data, so they stay in the log. */
export function describeFailure(error: unknown): { type: string; message: string; nextRetryDelay?: number } {
  if (error instanceof WeComError) {
    return { type: `WeCom.${error.action}`, message: error.message, nextRetryDelay: error.retryAfterMs };
  }
  return {
    type: error instanceof Error ? error.constructor.name : 'Error',
    message: "See the worker's log.",
  };
}
