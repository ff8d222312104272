/** Reads WeCom's result rows, which name no attempt and may be old, for what they say about one attempt. */
import type { ResultSummary, SentAttempt } from '../../domain/attempt.js';
import { groupBy } from '../../domain/sets.js';
import { CLOCK_SKEW_MS } from '../../domain/wecomRules.js';
import { isUnreadable, type TransferResult, type WeComApi } from '../../wecom/api.js';
import type { Services } from '../services.js';

/** By customer. Null if WeCom will not show this pair, as when one of the two has left. */
export async function readResults({ wecom }: Services, pair: Parameters<WeComApi['listTransferResults']>[0]) {
  try {
    return groupBy(await wecom.listTransferResults(pair), ({ customer }) => customer);
  } catch (error) {
    if (isUnreadable(error)) return null;
    throw error;
  }
}

export const summarize = (rows: TransferResult[]): ResultSummary => ({
  doneAt: rows.flatMap(({ status, takeoverAt }) =>
    status === 'done' && takeoverAt ? takeoverAt.getTime() : [],
  ),
  refused: rows.filter(({ status }) => status === 'refused').length,
  receiverFull: rows.filter(({ status }) => status === 'receiver_full').length,
});

export type Finding = TransferResult['status'] | 'nothing';

export function findingOf(
  { sentAt, oldResults, failureCued }: Pick<SentAttempt, 'sentAt' | 'oldResults' | 'failureCued'>,
  rows: TransferResult[],
): Finding {
  const old = oldResults ?? summarize([]);
  const seen = summarize(rows);
  const timesAt = (summary: ResultSummary, time: number) =>
    summary.doneAt.filter((each) => each === time).length;
  const isNew = (time: number) =>
    time >= sentAt.getTime() - CLOCK_SKEW_MS && timesAt(seen, time) > timesAt(old, time);
  if (seen.doneAt.some(isNew)) return 'done';
  if (rows.some(({ status }) => status === 'waiting')) return 'waiting';
  if (seen.refused > old.refused) return 'refused';
  if (seen.receiverFull > old.receiverFull) return 'receiver_full';
  // A failure has no time, so one that replaced its like looks old. WeCom's event after the send tells them apart.
  if (failureCued && seen.refused > 0) return 'refused';
  return failureCued && seen.receiverFull > 0 ? 'receiver_full' : 'nothing';
}
