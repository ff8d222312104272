/** A workbook stores dates as numbers, and only the cell's format says which is which. */
import { DateTime } from 'luxon';
import type { Archive } from './archive.js';

export type NumberText = (stored: string, style: number) => string;

/** The built-in formats that show a day; those from 27 on are East Asian, such as 2027年1月5日. */
const DATE_FORMAT_IDS = [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58];

/** Excel keeps this many digits of a number, and makes zeros of the rest. */
const SIGNIFICANT_DIGITS = 15;

const SECONDS_A_DAY = 86_400;

function showsDay(id: number, code: string | undefined): boolean {
  if (code === undefined) return DATE_FORMAT_IDS.includes(id);
  return /[yd]/i.test(code.replace(/"[^"]*"|\[[^[\]]*\]|\\./g, ''));
}

export async function readNumberFormats(
  archive: Archive,
  part: string,
  from1904: boolean,
): Promise<NumberText> {
  const codes = new Map<number, string | undefined>();
  const styles: { isDate: boolean; digits: number }[] = [];
  let inCellStyles = false;
  await archive(part, {
    open(element, { numFmtId = '0', formatCode }) {
      const id = Number(numFmtId);
      if (element === 'numFmt') codes.set(id, formatCode?.slice(0, 255));
      if (element === 'cellXfs') inCellStyles = true;
      if (element !== 'xf' || !inCellStyles) return;
      const code = codes.get(id);
      styles.push({ isDate: showsDay(id, code), digits: /^0+$/.exec(code ?? '')?.[0].length ?? 0 });
    },
    close(element) {
      if (element === 'cellXfs') inCellStyles = false;
    },
  });

  const dayZero = from1904 ? DateTime.utc(1904, 1, 1) : DateTime.utc(1899, 12, 30);
  return (stored, style) => {
    const value = Number(stored);
    if (!Number.isFinite(value)) return stored;
    const { isDate = false, digits = 0 } = styles[style] ?? {};
    if (isDate) {
      const moment = dayZero.plus({ seconds: Math.round(value * SECONDS_A_DAY) });
      return moment.toISO({ includeOffset: false, suppressMilliseconds: true }) ?? stored;
    }
    // Written as Excel shows it, so that an id that has lost digits is seen for what it is.
    if (Math.abs(value) >= 10 ** SIGNIFICANT_DIGITS) return value.toExponential(5).toUpperCase();
    return Number.isInteger(value) && value >= 0 ? String(value).padStart(digits, '0') : String(value);
  };
}
