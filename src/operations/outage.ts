import { Refusal } from '../domain/refusal.js';
import { databaseDown, memberChanging, wecomFailed } from '../messages/api.js';
import { MemberMergedError } from '../store/members.js';
import { isDatabaseDown } from '../store/outage.js';
import { WeComError } from '../wecom/api.js';

/** What to tell a caller whose request failed for a cause that will pass; null for any other error. */
export function outageOf(error: unknown): Refusal | null {
  if (error instanceof WeComError) {
    return new Refusal('unavailable', 'wecom_unavailable', wecomFailed(error.errcode));
  }
  if (error instanceof MemberMergedError)
    return new Refusal('unavailable', 'member_changing', memberChanging);
  return isDatabaseDown(error) ? new Refusal('unavailable', 'database_unavailable', databaseDown) : null;
}
