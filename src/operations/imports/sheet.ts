/** One description of a kind of file serves its import, its export and its template. */
import type { Language, Text } from '../../domain/text.js';
import { writeTable, type CellValue, type TableFormat } from '../../files/writeTable.js';

export interface Heading {
  title: Text;
  /** Other names that people give the column. */
  aliases: string[];
}

export interface Column<Item> extends Heading {
  write(item: Item): CellValue;
  /** The item as this cell would have it. A column without this is there for people to read. */
  read?(cell: string, item: Item): Item;
  /** The English title of a column without which this one means nothing. */
  needs?: string;
}

export interface Sheet<Item> {
  /** Says whom a row is about. */
  key: Column<Item>;
  columns: Column<Item>[];
}

export interface FileOptions {
  format: TableFormat;
  language: Language;
}

export function writeSheet<Item>(sheet: Sheet<Item>, items: Item[], { format, language }: FileOptions) {
  const columns = [sheet.key, ...sheet.columns];
  const header = columns.map((column) => column.title[language]);
  const rows = items.map((item) => columns.map((column) => column.write(item)));
  return writeTable(format, header, rows);
}
