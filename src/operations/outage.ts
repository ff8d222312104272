import { Refusal } from '../domain/refusal.js';
import { databaseDown, wecomFailed } from '../messages/api.js';
import { isDatabaseDown } from '../store/outage.js';
import { WeComError } from '../wecom/api.js';

/** What to tell a caller whose request failed because PostgreSQL or WeCom did; null for any other error. */
export function outageOf(error: unknown): Refusal | null {
  if (error instanceof WeComError) {
    return new Refusal('unavailable', 'wecom_unavailable', wecomFailed(error.errcode));
  }
  return isDatabaseDown(error) ? new Refusal('unavailable', 'database_unavailable', databaseDown) : null;
}
