import { api } from '../api/client.js';
import { LIVE_LIST, useApi } from '../api/queries.js';
import type { Transfer } from '../api/types.js';
import { useSession } from '../shell/session.js';
import { AssignButton } from '../transfers/TransferButtons.js';
import { ActionButton } from '../ui/ActionButton.js';
import { Noted } from '../ui/Facts.js';
import { Initial } from '../ui/Initial.js';
import { Page, Panel } from '../ui/Page.js';
import { PagedList, usePager } from '../ui/Paged.js';
import { NO_MATCH, useSearch } from '../ui/SearchBox.js';
import { dotted, t } from '../words/language.js';
import { holdingName, WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';

function timingOf({ pooledAt, waitingUntil }: Transfer) {
  if (pooledAt)
    return t({ zh: `${timeText(pooledAt)} 进入公海`, en: `in the pool since ${timeText(pooledAt)}` });
  return (
    waitingUntil && t({ zh: `抢单至${timeText(waitingUntil)}`, en: `claim by ${timeText(waitingUntil)}` })
  );
}

function Offer({ transfer }: { transfer: Transfer }) {
  const { me, isManager } = useSession();
  const { id, kind, fromName, reason } = transfer;
  const name = holdingName(transfer);
  return (
    <div className="item">
      <Initial name={name} />
      <Noted
        note={dotted(
          kind === 'group' && t(WORDS.group),
          t({ zh: `原属${fromName}`, en: `Was ${fromName}’s` }),
          timingOf(transfer),
          isManager && reason,
        )}
      >
        <span className="strong">{name}</span>
      </Noted>
      {isManager && <AssignButton transfer={transfer} />}
      {me.userid && (
        <ActionButton
          type="primary"
          ghost
          act={() =>
            api.POST('/v1/pool/{transferId}/claim', { params: { path: { transferId: id } }, body: {} })
          }
          done={t({ zh: '领取成功，可在“我接收的”中查看', en: 'Claimed. It is under Incoming now.' })}
        >
          {t({ zh: '领取', en: 'Claim' })}
        </ActionButton>
      )}
    </div>
  );
}

export default function PoolPage() {
  const { search, searchBox } = useSearch();
  const pager = usePager([search]);
  const query = useApi('get', '/v1/pool', { params: { query: { search, ...pager.query } } }, LIVE_LIST);
  return (
    <Page
      title={t(TITLES.pool)}
      about={t({
        zh: '这些客户还没有接替人，先领先得。',
        en: 'These have no receiver yet. First come, first served.',
      })}
    >
      <Panel>
        <div className="row">{searchBox}</div>
        <PagedList
          {...{ query, pager }}
          empty={search ? NO_MATCH : t({ zh: '公海里暂时没有客户', en: 'The pool is empty' })}
        >
          {(transfer) => <Offer transfer={transfer} />}
        </PagedList>
      </Panel>
    </Page>
  );
}
