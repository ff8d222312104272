/** Works out what a file would change, or refuses it with its faults. It does no I/O. */
import type { RefusalDetail } from '../../domain/refusal.js';
import type { Text } from '../../domain/text.js';
import type { Row } from '../../files/table.js';
import { BadCell, undamaged } from '../../files/values.js';
import type { CellValue } from '../../files/writeTable.js';
import { doubledRow, missingId, valueWithoutColumn } from '../../messages/imports.js';
import { MAX_FAULTS, refuseIfAny, type ImportFile } from './header.js';
import type { Column } from './sheet.js';

export interface Change {
  row: number;
  id: string;
  column: string;
  from: CellValue;
  to: CellValue;
}

export interface ImportOutcome {
  dryRun: boolean;
  rows: number;
  changed: number;
  unchanged: number;
  /** The first few. */
  changes: Change[];
}

export interface Records<Item> {
  /** Throws `BadCell` for an id that is nobody's. */
  find(id: string): Item;
  /** A fault that takes more than one cell to see. */
  check?(item: Item): { column: Column<Item>; text: Text } | null;
}

export const SHOWN_CHANGES = 100;

export function planChanges<Item>(file: ImportFile<Item>, records: Records<Item>, dryRun: boolean) {
  const faults: RefusalDetail[] = [];
  const changes: Change[] = [];
  const changed: Item[] = [];
  const rowOf = new Map<Item, number>();

  function atCell<Value>(row: Row, index: number, read: (cell: string) => Value): Value | undefined {
    try {
      return read(row.cells[index] ?? '');
    } catch (error) {
      if (!(error instanceof BadCell)) throw error;
      faults.push({ row: row.number, column: file.titleAt(index), text: error.text });
      return undefined;
    }
  }

  function identify(row: Row, id: string): Item {
    if (id === '') throw new BadCell(missingId);
    const item = records.find(undamaged(id));
    const firstRow = rowOf.get(item);
    if (firstRow !== undefined) throw new BadCell(doubledRow(firstRow));
    rowOf.set(item, row.number);
    return item;
  }

  function edit(row: Row, before: Item): Item {
    let item = before;
    const faultsBefore = faults.length;
    for (let index = 0; index < Math.max(file.columns.length, row.cells.length); index++) {
      const column = file.columns[index];
      atCell(row, index, (cell) => {
        if (!column && cell !== '') throw new BadCell(valueWithoutColumn(cell));
        if (column?.read) item = column.read(undamaged(cell), item);
      });
      if (faults.length >= MAX_FAULTS) break;
    }
    const fault = faults.length === faultsBefore && records.check?.(item);
    if (fault) {
      faults.push({
        row: row.number,
        column: file.titleAt(file.columns.indexOf(fault.column)),
        text: fault.text,
      });
    }
    return item;
  }

  function compare(row: Row, before: Item, after: Item): void {
    const differing = file.sheet.columns.filter((column) => column.write(before) !== column.write(after));
    if (differing.length > 0) changed.push(after);
    for (const column of differing.slice(0, SHOWN_CHANGES - changes.length)) {
      changes.push({
        row: row.number,
        id: String(file.sheet.key.write(before)),
        column: file.titleAt(file.columns.indexOf(column)),
        from: column.write(before),
        to: column.write(after),
      });
    }
  }

  for (const row of file.rows) {
    const before = atCell(row, file.keyIndex, (id) => identify(row, id));
    if (before !== undefined) compare(row, before, edit(row, before));
    if (faults.length >= MAX_FAULTS) break;
  }
  refuseIfAny(faults);
  const rows = file.rows.length;
  const outcome: ImportOutcome = {
    dryRun,
    rows,
    changed: changed.length,
    unchanged: rows - changed.length,
    changes,
  };
  return { changed, outcome };
}
