/** Reads a cell as people type it, and never guesses between two meanings. */
import type { Text } from '../domain/text.js';
import * as say from '../messages/imports.js';

export class BadCell extends Error {
  constructor(readonly text: Text) {
    super('bad_cell');
  }
}

/** Stands for a formula that no spreadsheet has computed yet. */
export const NO_RESULT = '#NO_RESULT!';

/** Refuses what a spreadsheet or a wrong encoding has made of a value. */
export function undamaged(cell: string): string {
  if (cell === NO_RESULT) throw new BadCell(say.formulaWithoutResult);
  if (/^#(N\/A|NAME\?|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC)!|#{3,})$/.test(cell)) {
    throw new BadCell(say.spreadsheetError(cell));
  }
  if (/^\d(\.\d+)?E\+[1-9]\d$/.test(cell)) throw new BadCell(say.lostDigits(cell));
  if (/[\0\uFFFD\p{Surrogate}]/u.test(cell)) throw new BadCell(say.brokenText);
  return cell;
}

/** Rules compare labels, so ＶＩＰ must become VIP, unless it is what the record holds already. */
export function readLabel(cell: string, maxLength: number, held: (string | null)[]): string {
  if (cell.length > maxLength) throw new BadCell(say.textTooLong(maxLength));
  return held.includes(cell) ? cell : cell.replace(/[０-９Ａ-Ｚａ-ｚ]/g, (wide) => wide.normalize('NFKC'));
}

const SEPARATORS = '、，,;；|\\r\\n';
const ITEM = new RegExp(`[ \\t]*"((?:[^"]|"")*)"[ \\t]*(?=[${SEPARATORS}]|$)|[^${SEPARATORS}]+`, 'g');
const NEEDS_QUOTES = new RegExp(`^"|[${SEPARATORS}]`);

/** An item that holds a separator stands in double quotes. */
export const writeList = (items: string[]): string =>
  items.map((item) => (NEEDS_QUOTES.test(item) ? `"${item.replaceAll('"', '""')}"` : item)).join('、');

export const readList = (cell: string): string[] =>
  Array.from(cell.matchAll(ITEM), ([whole, quoted]) =>
    (quoted?.replaceAll('""', '"') ?? whole).trim(),
  ).filter((item) => item !== '');

const YES = ['是', '接收', '接受', '√', '✓', 'yes', 'y', 'true', 't', 'on', '1'];
const NO = ['否', '不接收', '不接受', '×', '✗', 'no', 'n', 'false', 'f', 'off', '0'];

export function readYesOrNo(cell: string): boolean {
  const word = cell.normalize('NFKC').toLowerCase();
  if (!YES.includes(word) && !NO.includes(word)) throw new BadCell(say.notYesOrNo(cell));
  return YES.includes(word);
}

/** Takes a decimal comma and a percent sign. `1,500` could be either of two numbers. */
export function readDecimal(cell: string): number {
  const text = cell.normalize('NFKC');
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) throw new BadCell(say.ambiguousNumber(cell));
  const [, digits, exponent = '0', percent] =
    /^([+-]?(?:\d+(?:[.,]\d*)?|\.\d+))(?:e([+-]?\d+))?\s*(%)?$/i.exec(text) ?? [];
  if (digits === undefined) throw new BadCell(say.notANumber(cell));
  // Moving the point keeps 35.7% at exactly 0.357, which dividing does not.
  return Number(`${digits.replace(',', '.')}e${Number(exponent) - (percent ? 2 : 0)}`);
}

/** Takes separators of thousands. `1.000` could be either of two numbers. */
export function readWholeNumber(cell: string, max: number): number {
  const text = cell.normalize('NFKC');
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(text)) throw new BadCell(say.ambiguousNumber(cell));
  const isGrouped = /^[1-9]\d{0,2}([, '’]\d{3})+(\.\d+)?$/.test(text);
  const value = readDecimal(isGrouped ? text.replace(/[, '’]/g, '') : cell);
  if (!Number.isInteger(value) || value < 0 || value > max) throw new BadCell(say.notAWholeNumber(cell, max));
  return value;
}
