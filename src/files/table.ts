/** What the readers of both formats give, and the limits that they share. */
import { Refusal } from '../domain/refusal.js';
import type { Text } from '../domain/text.js';
import { tooManyRows } from '../messages/imports.js';

export interface Row {
  /** As a spreadsheet numbers it. */
  number: number;
  /** Trimmed. The row may end before the header does. */
  cells: string[];
}

export interface Table {
  header: Row;
  /** Without the empty ones. */
  rows: Row[];
}

export type HeaderTest = (cells: string[]) => boolean;

export const MAX_FILE_BYTES = 50 * 1024 * 1024;
export const MAX_ROWS = 500_000;
export const MAX_COLUMNS = 100;

/** The header must be among this many rows at the top. */
export const HEADER_ROWS = 50;

export const unreadable = (text: Text): Refusal => new Refusal('invalid', 'unreadable_file', text);

export const overRowLimit = (): Refusal => new Refusal('too_large', 'too_many_rows', tooManyRows(MAX_ROWS));

/** Null if the rows have no header. What stands above it is a title. */
export function tableIn(rows: Row[], isHeader: HeaderTest): Table | null {
  const index = rows.slice(0, HEADER_ROWS).findIndex((row) => isHeader(row.cells));
  const header = rows[index];
  if (!header) return null;
  const body = rows.slice(index + 1).filter((row) => row.cells.some((cell) => cell !== ''));
  if (body.length > MAX_ROWS) throw overRowLimit();
  return { header, rows: body };
}

/** 0 is A, and 26 is AA. */
export const columnLetters = (index: number): string =>
  (index < 26 ? '' : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
