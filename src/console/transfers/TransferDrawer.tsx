import { Drawer, Timeline } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import { stateNames } from '../../messages/batchExport.js';
import { byId } from '../api/client.js';
import { LIVE, useApi } from '../api/queries.js';
import type { Transfer } from '../api/types.js';
import { customerPath } from '../customers/record.js';
import { STATE_COLOURS } from '../styles/theme.js';
import { Facts, Noted } from '../ui/Facts.js';
import { Loaded } from '../ui/Loaded.js';
import { MemberSelect } from '../ui/pickers.js';
import { usePhone } from '../ui/usePhone.js';
import { dotted, t } from '../words/language.js';
import { holdingName, WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';
import { Explanation } from './Explanation.js';
import { TransferButtons } from './TransferButtons.js';
import { TransferState } from './TransferState.js';
import { WorkflowLink } from './WorkflowLink.js';

function WhyNot({ id }: { id: number }) {
  const [member, setMember] = useState<string>();
  const question = t({ zh: '为什么没分给某位同事？', en: 'Why not somebody else?' });
  return (
    <div className="stack close">
      <h3>{question}</h3>
      <MemberSelect aria-label={question} placeholder={t(WORDS.member)} value={member} onChange={setMember} />
      {member && <Explanation id={id} member={member} />}
    </div>
  );
}

function Detail({ id, manages }: { id: number; manages: boolean }) {
  return (
    <Loaded query={useApi('get', '/v1/transfers/{id}', byId(id), LIVE)}>
      {(transfer) => (
        <div className="stack roomy">
          <Facts
            facts={[
              [WORDS.state, <TransferState transfer={transfer} />],
              [WORDS.giver, transfer.fromName],
              [WORDS.receiver, transfer.toName ?? t(WORDS.undecided)],
              [WORDS.reason, transfer.reason],
              [WORDS.note, transfer.note],
            ]}
          />
          {manages && <TransferButtons transfer={transfer} />}
          <div className="stack">
            <h3>{t({ zh: '时间线', en: 'Timeline' })}</h3>
            <Timeline
              items={transfer.timeline.map(({ state, toName, reason, occurredAt }) => ({
                color: STATE_COLOURS[state],
                content: (
                  <Noted note={dotted(timeText(occurredAt), reason)}>
                    {dotted(t(stateNames[state]), toName)}
                  </Noted>
                ),
              }))}
            />
          </div>
          {manages && <WhyNot id={id} />}
          <WorkflowLink url={transfer.workflowUrl} />
        </div>
      )}
    </Loaded>
  );
}

export function TransferDrawer({
  transfer,
  manages,
  onClose,
}: {
  transfer?: Transfer;
  manages: boolean;
  onClose: () => void;
}) {
  return (
    <Drawer
      open={transfer !== undefined}
      size={usePhone() ? '100%' : 480}
      title={transfer && holdingName(transfer)}
      extra={
        transfer?.customer && (
          <Link to={customerPath(transfer.customer)}>{t({ zh: '客户档案', en: 'Record' })}</Link>
        )
      }
      onClose={onClose}
    >
      {transfer && <Detail id={transfer.id} manages={manages} />}
    </Drawer>
  );
}
