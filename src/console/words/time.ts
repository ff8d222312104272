/** Times are shown by the service's clock and in the policy's time zone, whatever the device says. */
import { DateTime, Duration, Settings } from 'luxon';
import { DAY, HOUR, MINUTE, SECOND } from '../../domain/clock.js';
import type { Status } from '../api/types.js';
import { locale, t } from './language.js';

Settings.defaultLocale = locale;

export function adoptClock({ now, timeZone }: Status): void {
  const offset = Date.parse(now) - Date.now();
  Settings.now = () => Date.now() + offset;
  Settings.defaultZone = timeZone;
}

export const msUntil = (moment: string): number => Date.parse(moment) - Settings.now();

export const dayOfYearText = (moment: string): string =>
  DateTime.fromISO(moment).toFormat(t({ zh: 'M月d日', en: 'd MMM' }));

export function dayText(moment: string): string {
  const day = DateTime.fromISO(moment);
  return day.hasSame(DateTime.now(), 'year')
    ? dayOfYearText(moment)
    : day.toFormat(t({ zh: 'y年M月d日', en: 'd MMM y' }));
}

const NEAR_DAYS = [
  { days: 0, zh: '今天', en: 'today' },
  { days: -1, zh: '昨天', en: 'yesterday' },
  { days: 1, zh: '明天', en: 'tomorrow' },
];

export function timeText(moment: string): string {
  const time = DateTime.fromISO(moment);
  const near = NEAR_DAYS.find(({ days }) => time.hasSame(DateTime.now().plus({ days }), 'day'));
  return `${near ? t(near) : dayText(moment)} ${time.toFormat('HH:mm')}`;
}

/** From a time without a zone, as a person picked it. */
export const momentOf = (localTime: string): string | null => DateTime.fromISO(localTime).toISO();

const SPANS = [
  { unit: 'day', ms: DAY, from: 2 * DAY, zh: '天' },
  { unit: 'hour', ms: HOUR, from: HOUR, zh: '小时' },
  { unit: 'minute', ms: MINUTE, from: MINUTE, zh: '分钟' },
] as const;

export function spanText(spanMs: number): string {
  const { unit, ms, zh } = SPANS.find(({ from }) => spanMs >= from) ?? {
    unit: 'second',
    ms: SECOND,
    zh: '秒',
  };
  const count = Math.round((spanMs / ms) * 10) / 10;
  return t({ zh: `${count} ${zh}`, en: count.toLocaleString(locale, { style: 'unit', unit }) });
}

export const countdownText = (leftMs: number): string =>
  Duration.fromMillis(Math.max(0, leftMs)).toFormat(leftMs >= HOUR ? 'h:mm:ss' : 'mm:ss');
