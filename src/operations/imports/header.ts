/** Finds a file's header and tells which of a sheet's columns each title means. */
import { Refusal, type RefusalDetail } from '../../domain/refusal.js';
import { readTable } from '../../files/readTable.js';
import { columnLetters, type Row } from '../../files/table.js';
import {
  doubledColumn,
  needsColumn,
  noHeader,
  nothingImported,
  shown,
  unknownColumn,
} from '../../messages/imports.js';
import type { Column, Heading, Sheet } from './sheet.js';

export interface ImportFile<Item> {
  sheet: Sheet<Item>;
  rows: Row[];
  keyIndex: number;
  /** By position; a gap where the header's cell is empty. */
  columns: (Column<Item> | undefined)[];
  /** A column as the file names it, or by its letter if it has no title. */
  titleAt(index: number): string;
}

export const MAX_FAULTS = 100;

export function refuseIfAny(faults: RefusalDetail[]): void {
  const [first] = faults;
  if (first)
    throw new Refusal('invalid', 'invalid_file', nothingImported(first), faults.slice(0, MAX_FAULTS));
}

const bare = (title: string) =>
  title
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}_\-*:]/gu, '');

const namesOf = ({ title, aliases }: Heading) => [title.zh, title.en, ...aliases].map(bare);

export async function openFile<Item>(file: Buffer, sheet: Sheet<Item>): Promise<ImportFile<Item>> {
  const known = [sheet.key, ...sheet.columns];
  const byName = new Map(known.flatMap((column) => namesOf(column).map((name) => [name, column])));
  const columnFor = (title: string) => byName.get(bare(title));
  const table = await readTable(file, (cells) => cells.some((cell) => columnFor(cell) === sheet.key));
  if (!table) throw new Refusal('invalid', 'no_header', noHeader(sheet.key.title));

  const titles = table.header.cells;
  const columns = titles.map(columnFor);
  const titleAt = (index: number) => shown(titles[index] ?? '') || columnLetters(index);
  const unknown = unknownColumn(known.map(({ title }) => title));
  function faultOf(column: Column<Item> | undefined, index: number) {
    if (!column) return titles[index] ? unknown : null;
    if (columns.indexOf(column) < index) return doubledColumn(titleAt(columns.indexOf(column)));
    const partner = columnFor(column.needs ?? '');
    return partner && !columns.includes(partner) ? needsColumn(partner.title) : null;
  }
  refuseIfAny(
    columns.flatMap((column, index) => {
      const text = faultOf(column, index);
      return text ? [{ row: table.header.number, column: titleAt(index), text }] : [];
    }),
  );
  return { sheet, rows: table.rows, keyIndex: columns.indexOf(sheet.key), columns, titleAt };
}
