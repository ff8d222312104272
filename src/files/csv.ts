import { CsvError, parse, type Options } from 'csv-parse/sync';
import { detect } from 'jschardet';
import { lineTooLong, notText, tooManyColumns, unpairedQuote } from '../messages/imports.js';
import { unprotectText } from './formulaGuard.js';
import {
  HEADER_ROWS,
  MAX_COLUMNS,
  MAX_ROWS,
  overRowLimit,
  tableIn,
  unreadable,
  type HeaderTest,
  type Row,
  type Table,
} from './table.js';

const ENCODINGS = ['utf-8', 'gb18030', 'utf-16-le', 'utf-16-be'];
const DELIMITERS = [',', '\t', ';', '|'];
const MAX_LINE_LENGTH = 200_000;

const AS_PEOPLE_TYPE: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  trim: true,
};

function decode(file: Buffer): string {
  const { encoding } = detect(file, { detectEncodings: ENCODINGS });
  try {
    return new TextDecoder(String(encoding).replace('16-', '16'), { fatal: true }).decode(file);
  } catch {
    throw unreadable(notText);
  }
}

/** Counting lines takes a hundredth of the time that parsing them does. */
function refuseBeyondLimits(text: string): void {
  let lines = 0;
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    if (++lines > MAX_ROWS + HEADER_ROWS) throw overRowLimit();
    if (line.length > MAX_LINE_LENGTH) throw unreadable(lineTooLong(MAX_LINE_LENGTH));
  }
}

/** Excel keeps the zeros of a cell written as `="007"`, so many programs export ids that way. */
const cellText = (field: string) => unprotectText(field.trim().replace(/^="([^"]*)"$/, '$1'));

/** Excel pads a row with empty cells up to the last one that was ever formatted. */
function withinColumns(fields: string[]): string[] {
  if (fields.length <= MAX_COLUMNS) return fields;
  if (fields.findLastIndex(Boolean) >= MAX_COLUMNS) throw unreadable(tooManyColumns(MAX_COLUMNS));
  return fields.slice(0, MAX_COLUMNS);
}

function parseRows(text: string, options: Options, limited = (fields: string[]) => fields): Row[] {
  const rows: Row[] = [];
  try {
    parse(text, {
      ...AS_PEOPLE_TYPE,
      ...options,
      on_record(fields, { empty_lines: emptyLines }) {
        rows.push({ number: rows.length + 1 + emptyLines, cells: limited(fields).map(cellText) });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw unreadable(unpairedQuote(rows.length + 1 + Number(error.empty_lines)));
  }
  return rows;
}

/** The delimiter is the one that makes a header of one of the first rows. */
export function readCsv(file: Buffer, isHeader: HeaderTest): Table | null {
  const text = decode(file);
  refuseBeyondLimits(text);
  const top = text.slice(0, MAX_LINE_LENGTH);
  const delimiter = DELIMITERS.find((candidate) =>
    tableIn(
      parseRows(top, { delimiter: candidate, to: HEADER_ROWS, skip_records_with_error: true }),
      isHeader,
    ),
  );
  return delimiter === undefined ? null : tableIn(parseRows(text, { delimiter }, withinColumns), isHeader);
}
