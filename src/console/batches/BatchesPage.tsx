import { Segmented } from 'antd';
import { useState } from 'react';
import { LIVE_LIST, useApi } from '../api/queries.js';
import { HandoverLink } from '../handover/HandoverLink.js';
import { PagedTable } from '../ui/DataTable.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager, useTicks } from '../ui/Paged.js';
import { asFilter, MemberSelect } from '../ui/pickers.js';
import { useChoice } from '../ui/useChoice.js';
import { t } from '../words/language.js';
import { actorName, batchTitle, WORDS } from '../words/names.js';
import { TITLES } from '../words/titles.js';
import { ApproveManyButton } from './ApproveManyButton.js';
import { BatchName } from './BatchCard.js';
import { BatchProgress, StageTag } from './progress.js';

const VIEWS = {
  all: WORDS.all,
  approval: { zh: '待审批', en: 'To approve' },
  consent: { zh: '待同意', en: 'Consent' },
  open: { zh: '进行中', en: 'Running' },
  finished: { zh: '已结束', en: 'Finished' },
};

const FILTERS = {
  all: {},
  approval: { gate: 'approval' },
  consent: { gate: 'consent' },
  open: { open: 'true' },
  finished: { open: 'false' },
} as const;

export default function BatchesPage() {
  const view = useChoice(VIEWS, 'all');
  const [from, setFrom] = useState<string>();
  const pager = usePager([view.value, from]);
  const [ids, setIds] = useTicks(pager);
  const query = useApi(
    'get',
    '/v1/batches',
    { params: { query: { ...FILTERS[view.value], from, ...pager.query } } },
    LIVE_LIST,
  );
  const isApproving = view.value === 'approval';
  return (
    <Page
      title={t(TITLES.batches)}
      about={t({
        zh: '每次离职或在职交接都是一个批次，客户和客户群分开进行。',
        en: 'Each departure or hand-over is a batch. Customers and groups go separately.',
      })}
      actions={<HandoverLink />}
    >
      <Panel>
        <div className="row apart">
          <div className="row">
            <Segmented {...view} />
            <MemberSelect {...asFilter(WORDS.giver)} value={from} onChange={setFrom} />
          </div>
          {isApproving && (
            <ApproveManyButton batches={query.data?.items.filter(({ id }) => ids.includes(id)) ?? []} />
          )}
        </div>
        <PagedTable
          {...{ query, pager }}
          empty={t(
            isApproving
              ? { zh: '没有等待审批的批次', en: 'Nothing awaits approval' }
              : { zh: '这里还没有批次', en: 'No batches here yet' },
          )}
          selection={isApproving ? { ids, onChange: setIds, nameOf: batchTitle } : undefined}
          columns={[
            { title: { zh: '批次', en: 'Batch' }, cell: (batch) => <BatchName batch={batch} /> },
            { title: WORDS.state, width: 170, cell: (batch) => <StageTag batch={batch} /> },
            {
              title: { zh: '进度', en: 'Progress' },
              width: 320,
              isPlain: true,
              cell: (batch) => <BatchProgress batch={batch} />,
            },
            {
              title: WORDS.startedBy,
              width: 140,
              cell: (batch) => actorName(batch.createdBy, batch.createdByName),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
