import { after, msBetween } from '../domain/clock.js';

const SHORTEST_GAP_MS = 500;

/** When to look again at something that began at `since`. Each gap is as long as the wait so far, so they double. */
export const nextLook = (since: Date, now: Date, longestGapMs: number): Date =>
  after(now, Math.min(longestGapMs, Math.max(SHORTEST_GAP_MS, msBetween(since, now))));

/** A moment as a workflow takes it: a duration from now. */
export const msUntil = (moment: Date | null, now: Date): number | null =>
  moment && Math.max(0, msBetween(now, moment));
