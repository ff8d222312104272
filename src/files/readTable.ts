import { Refusal } from '../domain/refusal.js';
import { fileTooLarge, oldOrLockedWorkbook } from '../messages/imports.js';
import { readCsv } from './csv.js';
import { MAX_FILE_BYTES, unreadable, type HeaderTest, type Table } from './table.js';
import { readWorkbook } from './xlsx/workbook.js';

const ZIP_SIGNATURE = '504b0304';
const COMPOUND_FILE_SIGNATURE = 'd0cf11e0';

export function refuseOversized(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new Refusal('too_large', 'file_too_large', fileTooLarge(MAX_FILE_BYTES));
}

/** Reads a CSV or XLSX file, told apart by content. Null if no row is a header. */
export async function readTable(file: Buffer, isHeader: HeaderTest): Promise<Table | null> {
  refuseOversized(file.length);
  const signature = file.toString('hex', 0, 4);
  if (signature === COMPOUND_FILE_SIGNATURE) throw unreadable(oldOrLockedWorkbook);
  return signature === ZIP_SIGNATURE ? readWorkbook(file, isHeader) : readCsv(file, isHeader);
}
