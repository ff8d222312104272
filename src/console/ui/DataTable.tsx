import { Table, type TableProps } from 'antd';
import type { Key, ReactNode } from 'react';
import type { Text } from '../../domain/text.js';
import { t } from '../words/language.js';
import { WORDS } from '../words/names.js';
import { Facts } from './Facts.js';
import { Paged, type PagedProps } from './Paged.js';
import { usePhone } from './usePhone.js';

export interface Column<Row> {
  title: Text;
  cell: (row: Row) => ReactNode;
  width?: number;
  /** On a phone, it needs no label. */
  isPlain?: boolean;
}

export interface Selection<Row, Id> {
  ids: Id[];
  onChange: (ids: Id[]) => void;
  nameOf: (row: Row) => string;
}

interface TableOf<Row, Id> {
  /** The first one names the row. */
  columns: [Column<Row>, ...Column<Row>[]];
  /** For rows that have no `id`. */
  idOf?: (row: Row) => Id;
  actions?: (row: Row) => ReactNode;
  selection?: Selection<Row, Id>;
}

const ROWS_PER_PAGE = 5;

/** On a phone, each row is a card. `isWhole` pages rows that were not read page by page. */
export function DataTable<Row extends object, Id extends Key>(
  props: TableOf<Row, Id> & { rows: Row[]; isWhole?: boolean },
) {
  const { rows, columns, idOf, actions, selection, isWhole } = props;
  const isPhone = usePhone();
  const [first, ...others] = columns;
  const buttons = (row: Row) => <div className="row">{actions?.(row)}</div>;
  const card = (row: Row) => (
    <div className="stack tight">
      <div className="row apart">
        <div className="grow">{first.cell(row)}</div>
        {others.length === 0 && buttons(row)}
      </div>
      {others
        .filter(({ isPlain }) => isPlain)
        .map(({ title, cell }) => (
          <div key={title.en}>{cell(row)}</div>
        ))}
      <Facts
        isCompact
        facts={others.filter(({ isPlain }) => !isPlain).map(({ title, cell }) => [title, cell(row)])}
      />
      {others.length > 0 && buttons(row)}
    </div>
  );
  const shown: TableProps<Row>['columns'] = isPhone
    ? [{ title: t(first.title), render: card }]
    : columns.map(({ title, cell, width }) => ({ title: t(title), width, render: cell }));
  if (actions && !isPhone) shown.push({ title: t(WORDS.actions), render: buttons, className: 'actions' });

  return (
    <Table<Row>
      size="middle"
      dataSource={rows}
      columns={shown}
      rowKey={idOf ?? 'id'}
      showHeader={!isPhone || selection !== undefined}
      pagination={
        isWhole
          ? { pageSize: ROWS_PER_PAGE, hideOnSinglePage: true, showSizeChanger: false, simple: true }
          : false
      }
      rowSelection={
        selection && {
          selectedRowKeys: selection.ids,
          preserveSelectedRowKeys: true,
          onChange: (ids) => selection.onChange(ids as Id[]),
          getCheckboxProps: (row) => ({ 'aria-label': selection.nameOf(row) }),
          getTitleCheckboxProps: () => ({ 'aria-label': t({ zh: '全选本页', en: 'Select this page' }) }),
        }
      }
    />
  );
}

export function PagedTable<Row extends object, Id extends Key>({
  query,
  pager,
  empty,
  ...table
}: TableOf<Row, Id> & PagedProps<Row>) {
  return <Paged {...{ query, pager, empty }}>{(rows) => <DataTable rows={rows} {...table} />}</Paged>;
}
