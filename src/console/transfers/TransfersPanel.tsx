import { Button, Select } from 'antd';
import { useState } from 'react';
import { stateNames } from '../../messages/batchExport.js';
import { LIVE_LIST, useApi } from '../api/queries.js';
import type { BatchDetail, Preview, State, Transfer } from '../api/types.js';
import { useSession } from '../shell/session.js';
import { PagedTable } from '../ui/DataTable.js';
import { Panel } from '../ui/Page.js';
import { usePager } from '../ui/Paged.js';
import { asFilter } from '../ui/pickers.js';
import { NO_MATCH, useSearch } from '../ui/SearchBox.js';
import { optionsOf, t } from '../words/language.js';
import { holdingName, WORDS } from '../words/names.js';
import { AssignButton } from './TransferButtons.js';
import { TransferDrawer } from './TransferDrawer.js';
import { TransferState } from './TransferState.js';

/** With a `preview`, a transfer that is not decided yet shows how it would be. */
export function TransfersPanel({ batch, preview }: { batch: BatchDetail; preview?: Preview }) {
  const manages = useSession().isManager && batch.actsFor.giver;
  const { search, searchBox } = useSearch();
  const [state, setState] = useState<State>();
  const [to, setTo] = useState<string>();
  const [opened, setOpened] = useState<Transfer>();
  const pager = usePager([search, state, to]);
  const query = useApi(
    'get',
    '/v1/transfers',
    { params: { query: { batch: batch.id, search, to, state: state && [state], ...pager.query } } },
    LIVE_LIST,
  );
  const planned = new Map(preview?.items.map((item) => [item.customer ?? item.group, item]));
  const outcomeOf = (transfer: Transfer) => planned.get(transfer.customer ?? transfer.group) ?? transfer;
  return (
    <Panel
      title={t({ zh: '转接明细', en: 'Transfers' })}
      actions={
        <>
          {searchBox}
          <Select
            {...asFilter(WORDS.state)}
            options={optionsOf(stateNames)}
            value={state}
            onChange={setState}
          />
          {batch.receivers.length > 1 && (
            <Select
              {...asFilter(WORDS.receiver)}
              options={batch.receivers.map(({ member, name }) => ({ value: member, label: name }))}
              value={to}
              onChange={setTo}
            />
          )}
        </>
      }
    >
      <PagedTable
        {...{ query, pager }}
        empty={NO_MATCH}
        columns={[
          {
            title: batch.kind === 'groups' ? WORDS.group : WORDS.customer,
            width: 200,
            cell: (transfer) => (
              <Button type="link" className="name-button" onClick={() => setOpened(transfer)}>
                {holdingName(transfer)}
              </Button>
            ),
          },
          {
            title: preview ? { zh: '预计接替人', en: 'Would go to' } : WORDS.receiver,
            width: 120,
            cell: (transfer) =>
              outcomeOf(transfer).toName ?? <span className="muted">{t(WORDS.undecided)}</span>,
          },
          { title: WORDS.state, width: 220, cell: (transfer) => <TransferState transfer={transfer} /> },
          { title: WORDS.reason, cell: (transfer) => outcomeOf(transfer).reason },
        ]}
        actions={
          manages && batch.counts.pending + batch.counts.manual > 0
            ? (transfer) => <AssignButton transfer={transfer} size="small" />
            : undefined
        }
      />
      <TransferDrawer transfer={opened} manages={manages} onClose={() => setOpened(undefined)} />
    </Panel>
  );
}
