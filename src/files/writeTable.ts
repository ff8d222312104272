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
  return writeXlsxFile([titles, ...rows], { columns, stickyRowsCount: 1 }).toBuffer();
}
