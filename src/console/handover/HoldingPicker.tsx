import type { HoldingKind } from '../../domain/transfer.js';
import { LIST, useApi } from '../api/queries.js';
import { TagList } from '../customers/record.js';
import { PagedTable } from '../ui/DataTable.js';
import { usePager } from '../ui/Paged.js';
import { NO_MATCH, useSearch } from '../ui/SearchBox.js';
import { t } from '../words/language.js';
import { counted, customerName, groupName, WORDS } from '../words/names.js';

interface PickerProps {
  kind: HoldingKind;
  owner: string;
  /** These two come from the form's field. */
  value?: string[];
  onChange?: (ids: string[]) => void;
}

export function HoldingPicker({ kind, owner, value: ids = [], onChange }: PickerProps) {
  const { search, searchBox } = useSearch();
  const pager = usePager([owner, search], 8);
  const query = useApi('get', `/v1/${kind}s`, { params: { query: { owner, search, ...pager.query } } }, LIST);
  const nameOf = ({ name }: { name: string | null }) =>
    kind === 'group' ? groupName(name) : customerName(name);
  return (
    <div className="stack close">
      <div className="row apart">
        {searchBox}
        <span className="muted">
          {t({ zh: `已选 ${counted(ids.length, kind)}`, en: `${counted(ids.length, kind)} picked` })}
        </span>
      </div>
      <PagedTable<{ id: string; name: string | null; tags?: string[] }, string>
        {...{ query, pager }}
        empty={NO_MATCH}
        selection={{ ids, onChange: (picked) => onChange?.(picked), nameOf }}
        columns={[
          {
            title: WORDS[kind],
            cell: (row) => (
              <div className="row">
                {nameOf(row)}
                <TagList tags={row.tags ?? []} />
              </div>
            ),
          },
        ]}
      />
    </div>
  );
}
