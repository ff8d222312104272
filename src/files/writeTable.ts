import { stringify } from 'csv-stringify/sync';
import writeXlsxFile from 'write-excel-file/node';
import { protectText } from './formulaGuard.js';

export const TABLE_FORMATS = ['csv', 'xlsx'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

export const MEDIA_TYPES: Record<TableFormat, string> = {
  csv: 'text/csv',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

export type CellValue = string | number | null;

const COLUMN_WIDTH = 20;

/** A workbook spells a control character as `_x000D_`, so text of that form needs its underscore spelt too. */
const spelt = (character: string) => `_x${character.charCodeAt(0).toString(16).padStart(4, '0')}_`;
const forWorkbook = (value: CellValue) =>
  typeof value === 'string' ? value.replace(/_(?=x[\da-f]{4}_)|[^\P{Cc}\t\n]/giu, spelt) : value;

/** Text stays text in a spreadsheet, whatever it starts with. */
export async function writeTable(
  format: TableFormat,
  header: string[],
  rows: CellValue[][],
): Promise<Buffer> {
  if (format === 'csv') {
    // Excel reads a file without a byte-order mark in the system's code page.
    const options = { bom: true, record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ } as const;
    return Buffer.from(stringify([header, ...rows], { ...options, cast: { string: protectText } }));
  }
  const titles = header.map((value) => ({ value, fontWeight: 'bold' as const }));
  const columns = header.map(() => ({ width: COLUMN_WIDTH }));
  const cells = rows.map((row) => row.map(forWorkbook));
  return writeXlsxFile([titles, ...cells], { columns, stickyRowsCount: 1 }).toBuffer();
}
