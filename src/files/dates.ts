/** Days and moments as people and spreadsheets write them. */
import { DateTime } from 'luxon';
import { z } from 'zod';
import { ambiguousDate, notADate } from '../messages/imports.js';
import { BadCell, readList } from './values.js';

const YEAR_FIRST = /^(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2}) ?[日号]?$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/;
const TIME = /[ T]?(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?$/i;
const WITH_MONTH_NAME = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'];
const MAX_LENGTH = 40;

const momentWithOffset = z.iso.datetime({ offset: true });

function dayOf(text: string): DateTime | undefined {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) {
    const [year = 0, month = 0, day = 0] = yearFirst.slice(1).filter(Boolean).map(Number);
    return DateTime.utc(year, month, day);
  }
  const yearLast = YEAR_LAST.exec(text);
  if (yearLast) {
    const [one = 0, other = 0, year = 0] = yearLast.slice(1).map(Number);
    if (one !== other && one <= 12 && other <= 12) throw new BadCell(ambiguousDate(text));
    return DateTime.utc(year, Math.min(one, other), Math.max(one, other));
  }
  const words = text.replace(/[-,. ]+/g, ' ');
  return WITH_MONTH_NAME.map((format) =>
    DateTime.fromFormat(words, format, { zone: 'utc', locale: 'en' }),
  ).find((day) => day.isValid);
}

/** An ISO day, or an ISO instant. Midnight without an offset is how spreadsheets write a day. */
function readDate(written: string, timeZone: string): string {
  const text = written.normalize('NFKC').replace(/\s+/g, ' ');
  if (text.length > MAX_LENGTH) throw new BadCell(notADate(written));
  if (momentWithOffset.safeParse(text).success) return text;

  const [, hours = '0', minute = '0', second = '0', half] = TIME.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hours);
  const time = { hour, minute: Number(minute), second: Number(second) };
  const day = dayOf(text.replace(TIME, '').trim());
  const moment = day?.isValid
    ? DateTime.fromObject({ ...day.toObject(), ...time }, { zone: timeZone })
    : null;
  const isWholeDay = Object.values(time).every((part) => part === 0);
  const iso = isWholeDay ? moment?.toISODate() : moment?.toISO({ suppressMilliseconds: true });
  if (!iso) throw new BadCell(notADate(written));
  return iso;
}

/** The comma of `Jan 5, 2027` separates nothing. */
export const readDates = (cell: string, timeZone: string): string[] =>
  readList(cell.replace(/([a-z]{3}\.? \d{1,2}),/gi, '$1 ')).map((item) => readDate(item, timeZone));
