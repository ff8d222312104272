import { LIVE_LIST, useApi } from '../api/queries.js';
import { BatchCard } from '../batches/BatchCard.js';
import { GiverButtons } from '../batches/partyButtons.js';
import { HandoverLink } from '../handover/HandoverLink.js';
import { useMyUserid } from '../shell/session.js';
import { Page, Panel } from '../ui/Page.js';
import { PagedList, usePager } from '../ui/Paged.js';
import { t } from '../words/language.js';
import { TITLES } from '../words/titles.js';

export default function RequestsPage() {
  const pager = usePager();
  const query = useApi(
    'get',
    '/v1/batches',
    { params: { query: { from: useMyUserid(), ...pager.query } } },
    LIVE_LIST,
  );
  return (
    <Page isNarrow title={t(TITLES.requests)} actions={<HandoverLink />}>
      <Panel>
        <PagedList
          {...{ query, pager }}
          empty={t({ zh: '你还没有交出过客户', en: 'You have handed nothing over' })}
        >
          {(batch) => (
            <BatchCard batch={batch}>
              <GiverButtons batch={batch} />
            </BatchCard>
          )}
        </PagedList>
      </Panel>
    </Page>
  );
}
