import type { Callbacks } from '../callbacks.js';
import { Errcode } from '../errors.js';
import type { Settings } from '../settings.js';
import { DAY, startOfDay } from '../time.js';
import type { Customers } from './customers.js';
import type { Directory, Member } from './directory.js';

export type Route = 'resigned' | 'on_job';
export type Via = 'api' | 'console';

/** What transfers of customers and of groups both stand on. */
export interface Corp {
  now: () => number;
  settings: Settings;
  directory: Directory;
  customers: Customers;
  callbacks: Callbacks;
}

/** Why this member can be handed nothing, or 0. */
export function receiverErrcode(receiver: Member): number {
  if (receiver.status !== 'active') return Errcode.notActivated;
  if (!receiver.verified) return Errcode.notVerified;
  return receiver.serving ? 0 : Errcode.notServing;
}

export const leftOverAYearAgo = ({ now }: Corp, member: Member): boolean =>
  member.resignedAt !== null && now() - member.resignedAt > 365 * DAY;

/** Given the times of earlier on-job transfers, oldest first. */
export function usedTwiceIn90Days({ now, settings }: Corp, times: number[]): boolean {
  const window = 90 * DAY;
  const today = startOfDay(now());
  const days = times.map(startOfDay);
  if (!settings.unknowns.onJobLimitInFixedWindows)
    return days.filter((day) => today - day < window).length >= 2;
  const opened = [...days, today].reduce((start, day) => (day - start < window ? start : day));
  return days.filter((day) => day >= opened).length >= 2;
}

/** The spelling in those replies where WeCom does not keep a userid's case. */
export const looseUserid = ({ settings }: Corp, member: Member): string =>
  settings.unknowns.lowerCasesSomeUserids ? member.userid.toLowerCase() : member.userid;
