export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const toSeconds = (time: number): number => Math.floor(time / 1000);

/** WeCom's days begin at midnight in UTC+8. */
export const startOfDay = (time: number): number => time - ((time + 8 * HOUR) % DAY);
