/** The one source of business time (days, windows, deadlines), injected so that tests can move it. */
export interface Clock {
  now(): Date;
}

export const systemClock: Clock = { now: () => new Date() };

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const after = (moment: Date, delayMs: number): Date => new Date(moment.getTime() + delayMs);

export const msBetween = (from: Date, to: Date): number => to.getTime() - from.getTime();

type MaybeDate = Date | null | undefined;

export const latest = (first: Date, ...others: MaybeDate[]): Date =>
  others.reduce<Date>((best, other) => (other && other > best ? other : best), first);

export const earliest = (moments: MaybeDate[]): Date | null =>
  moments.reduce<Date | null>((best, other) => (other && (!best || other < best) ? other : best), null);
