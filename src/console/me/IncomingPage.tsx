import { RightOutlined } from '@ant-design/icons';
import { Segmented } from 'antd';
import { Link } from 'react-router';
import { OPEN_STATES } from '../../domain/states.js';
import { stateNames } from '../../messages/batchExport.js';
import { LIVE, LIVE_LIST, useApi } from '../api/queries.js';
import { BatchCard } from '../batches/BatchCard.js';
import { ReceiverButtons } from '../batches/partyButtons.js';
import { useMyUserid } from '../shell/session.js';
import { outlookOf } from '../transfers/TransferState.js';
import { Noted } from '../ui/Facts.js';
import { Initial } from '../ui/Initial.js';
import { Failure } from '../ui/Loaded.js';
import { Page, Panel } from '../ui/Page.js';
import { PagedList, usePager } from '../ui/Paged.js';
import { useChoice } from '../ui/useChoice.js';
import { dotted, t } from '../words/language.js';
import { holdingName, WORDS } from '../words/names.js';
import { TITLES } from '../words/titles.js';

const VIEWS = { coming: { zh: '即将接收', en: 'On their way' }, arrived: { zh: '已接收', en: 'Received' } };

function AwaitingMyAnswer({ to }: { to: string }) {
  const { data, error } = useApi('get', '/v1/batches', { params: { query: { to, gate: 'consent' } } }, LIVE);
  if (!data?.items.length) return <Failure error={error} />;
  return (
    <Panel title={t({ zh: '等你答复', en: 'Awaiting your answer' })}>
      {data.items.map((batch) => (
        <BatchCard key={batch.id} batch={batch}>
          <ReceiverButtons batch={batch} />
        </BatchCard>
      ))}
    </Panel>
  );
}

export default function IncomingPage() {
  const to = useMyUserid();
  const anyComing = { params: { query: { to, state: [...OPEN_STATES], limit: 1 } } };
  const hasNoneComing = useApi('get', '/v1/transfers', anyComing, LIVE).data?.items.length === 0;
  // A notice may lead here after its customers have arrived.
  const view = useChoice(VIEWS, hasNoneComing ? 'arrived' : 'coming');
  const isComing = view.value === 'coming';
  const pager = usePager([view.value]);
  const query = useApi(
    'get',
    '/v1/transfers',
    {
      params: {
        query: { to, state: isComing ? [...OPEN_STATES] : ['completed'], order: 'newest', ...pager.query },
      },
    },
    LIVE_LIST,
  );
  return (
    <Page
      isNarrow
      title={t(TITLES.incoming)}
      about={t({
        zh: '点开客户，先看交接简报再打招呼。',
        en: 'Read a customer’s brief before you say hello.',
      })}
    >
      <AwaitingMyAnswer to={to} />
      <Panel>
        <Segmented block {...view} />
        <PagedList
          {...{ query, pager }}
          empty={t(
            isComing
              ? { zh: '暂时没有客户要交给你', en: 'Nothing is on its way to you' }
              : { zh: '你还没有接收过客户', en: 'You have received nothing yet' },
          )}
        >
          {(transfer) => (
            <Link className="item" to={`/me/incoming/${transfer.id}`}>
              <Initial name={holdingName(transfer)} />
              <Noted note={outlookOf(transfer) ?? t(stateNames[transfer.state])}>
                <span className="strong">{holdingName(transfer)}</span>{' '}
                <span className="muted small">
                  {dotted(
                    transfer.kind === 'group' && t(WORDS.group),
                    t({ zh: `来自${transfer.fromName}`, en: `from ${transfer.fromName}` }),
                  )}
                </span>
              </Noted>
              <RightOutlined aria-hidden className="faint small" />
            </Link>
          )}
        </PagedList>
      </Panel>
    </Page>
  );
}
