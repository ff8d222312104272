/** The cells of a sheet, each as the text that it stands for. */
import { tooManyColumns } from '../../messages/imports.js';
import { HEADER_ROWS, MAX_COLUMNS, MAX_ROWS, overRowLimit, unreadable, type Row } from '../table.js';
import { NO_RESULT } from '../values.js';
import type { Archive, Attributes } from './archive.js';
import type { NumberText } from './numbers.js';

/** What all the sheets of a workbook refer to. */
export interface Shared {
  strings: string[];
  numberText: NumberText;
}

interface StoredCell {
  attributes: Attributes;
  hasFormula: boolean;
  text: string;
}

/** Joins the runs of a rich text, without the phonetic guides. */
function textCollector() {
  let [text, inValue, inGuide] = ['', false, false];
  const track = (isOpen: boolean) => (element: string) => {
    if (element === 'rPh') inGuide = isOpen;
    if (element === 't' || element === 'v') inValue = isOpen;
  };
  return {
    open: track(true),
    close: track(false),
    text(more: string) {
      if (inValue && !inGuide) text += more;
    },
    take(): string {
      const taken = text.replace(/_x([\da-f]{4})_/gi, (_, hex: string) =>
        String.fromCharCode(parseInt(hex, 16)),
      );
      text = '';
      return taken.trim();
    },
  };
}

export async function readSharedStrings(archive: Archive, part: string): Promise<string[]> {
  const strings: string[] = [];
  const collector = textCollector();
  await archive(part, {
    ...collector,
    close(element) {
      collector.close(element);
      if (element === 'si') strings.push(collector.take());
    },
  });
  return strings;
}

function cellText({ attributes: { t: type = 'n', s: style }, hasFormula, text }: StoredCell, shared: Shared) {
  if (text === '') return hasFormula && type !== 'str' ? NO_RESULT : '';
  if (type === 'n') return shared.numberText(text, Number(style ?? 0));
  if (type === 'b') return text === '0' ? 'FALSE' : 'TRUE';
  if (type === 'd') return text.replace(/Z$/, '');
  if (type !== 's') return text;
  const sharedText = shared.strings[Number(text)];
  if (sharedText === undefined) throw new RangeError('A cell refers to a shared string that is not there');
  return sharedText;
}

/** `B7` is column 1 of row 7. */
function placeOf(address: string): { column: number; row: number } {
  const [, letters = '', digits] = /^([A-Z]{1,3})(\d+)$/.exec(address) ?? [];
  if (!digits) throw new RangeError('A cell has no valid address');
  const column = Array.from(letters).reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { column, row: Number(digits) };
}

function put({ cells }: Row, column: number, text: string): void {
  if (text === '') return;
  if (column >= MAX_COLUMNS) throw unreadable(tooManyColumns(MAX_COLUMNS));
  while (cells.length < column) cells.push('');
  cells[column] = text;
}

/** A cell merged downwards reads as its value in every row, though only the first stores it. */
function fillMerged(rows: Row[], ranges: string[]): void {
  if (ranges.length === 0) return;
  const indexes = new Map(rows.map((row, index) => [row.number, index]));
  for (const range of ranges) {
    const [first, last] = range.split(':', 2).map(placeOf);
    const top = first && indexes.get(first.row);
    if (top === undefined || !last || first?.column !== last.column) continue;
    const text = rows[top]?.cells[last.column] ?? '';
    for (let index = top + 1; text !== ''; index++) {
      const row = rows[index];
      if (!row || row.number > last.row || row.cells[last.column]) break;
      put(row, last.column, text);
    }
  }
}

/** The rows that hold something. */
export async function readRows(archive: Archive, part: string, shared: Shared): Promise<Row[]> {
  const rows: Row[] = [];
  const merged: string[] = [];
  const collector = textCollector();
  let row: Row = { number: 0, cells: [] };
  let column = -1;
  let cell: StoredCell = { attributes: {}, hasFormula: false, text: '' };
  await archive(part, {
    ...collector,
    open(element, attributes) {
      collector.open(element);
      if (element === 'c') {
        column = attributes.r === undefined ? column + 1 : placeOf(attributes.r).column;
        cell = { attributes, hasFormula: false, text: '' };
      } else if (element === 'row') {
        row = { number: Number(attributes.r) || row.number + 1, cells: [] };
        column = -1;
      } else if (element === 'f') cell.hasFormula = true;
      else if (element === 'mergeCell' && attributes.ref) merged.push(attributes.ref);
    },
    close(element) {
      collector.close(element);
      if (element === 'c') {
        cell.text = collector.take();
        put(row, column, cellText(cell, shared));
      } else if (element === 'row' && row.cells.length > 0) {
        if (rows.push(row) > MAX_ROWS + HEADER_ROWS) throw overRowLimit();
      }
    },
  });
  fillMerged(rows, merged);
  return rows;
}
