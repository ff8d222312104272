import { useState } from 'react';
import { Link } from 'react-router';
import { LIST, useApi } from '../api/queries.js';
import type { Customer } from '../api/types.js';
import { HandoverLink } from '../handover/HandoverLink.js';
import { useSession } from '../shell/session.js';
import { PagedTable, type Column } from '../ui/DataTable.js';
import { Noted } from '../ui/Facts.js';
import { ImportButton } from '../ui/ImportButton.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager } from '../ui/Paged.js';
import { asFilter, MemberSelect, TagSelect } from '../ui/pickers.js';
import { NO_MATCH, useSearch } from '../ui/SearchBox.js';
import { dotted, listed, t } from '../words/language.js';
import { customerName, WORDS } from '../words/names.js';
import { dayText } from '../words/time.js';
import { TITLES } from '../words/titles.js';
import { customerPath, TagList } from './record.js';

const NAME: Column<Customer> = {
  title: WORDS.customer,
  cell: ({ id, name, company, remark }) => (
    <Noted note={dotted(company, remark)}>
      <Link className="strong" to={customerPath(id)}>
        {customerName(name)}
      </Link>
    </Noted>
  ),
};
const TAGS: Column<Customer> = {
  title: WORDS.tags,
  isPlain: true,
  cell: ({ tags }) => tags.length > 0 && <TagList tags={tags} />,
};
const FOR_MANAGERS: Column<Customer>[] = [
  {
    title: WORDS.owner,
    width: 180,
    cell: ({ relations }) => listed(relations.map(({ ownerName }) => ownerName)),
  },
  { title: WORDS.firstAdded, width: 150, cell: ({ firstAddedAt }) => firstAddedAt && dayText(firstAddedAt) },
];

export default function CustomersPage() {
  const { isManager, isAdmin } = useSession();
  const { search, searchBox } = useSearch({ zh: '搜索名称或备注', en: 'Search names and remarks' });
  const [owner, setOwner] = useState<string>();
  const [tag, setTag] = useState<string>();
  const pager = usePager([search, owner, tag]);
  const query = useApi(
    'get',
    '/v1/customers',
    { params: { query: { search, owner, tag, ...pager.query } } },
    LIST,
  );
  return (
    <Page
      title={t(TITLES.customers)}
      actions={
        <>
          {isAdmin && <ImportButton subject="customers" />}
          <HandoverLink />
        </>
      }
    >
      <Panel>
        <div className="row">
          {searchBox}
          <TagSelect {...asFilter(WORDS.tags)} value={tag} onChange={setTag} />
          {isManager && <MemberSelect {...asFilter(WORDS.owner)} value={owner} onChange={setOwner} />}
        </div>
        <PagedTable
          {...{ query, pager }}
          empty={(search ?? owner ?? tag) ? NO_MATCH : t({ zh: '还没有客户', en: 'No customers yet' })}
          columns={[NAME, TAGS, ...(isManager ? FOR_MANAGERS : [])]}
        />
      </Panel>
    </Page>
  );
}
