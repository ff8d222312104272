/** The first run, from connecting WeCom to automatic departures. Each step ticks itself. */
import { CheckCircleFilled, ClockCircleOutlined } from '@ant-design/icons';
import { Button } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import type { Text } from '../../domain/text.js';
import { api } from '../api/client.js';
import { useApi } from '../api/queries.js';
import type { Overview, Status } from '../api/types.js';
import { useSession } from '../shell/session.js';
import { STATE_COLOURS } from '../styles/theme.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Noted } from '../ui/Facts.js';
import { Panel } from '../ui/Page.js';
import { figure, t } from '../words/language.js';

const HIDDEN = 'handover.checklistHidden';

interface Step {
  isDone: boolean;
  title: Text;
  how: Text;
  to?: string;
}

function stepsOf(
  { pauses, ready, firstCopy, callbacks }: Status,
  { departures }: Overview,
  policyVersion: number,
): Step[] {
  const relations = figure(firstCopy?.relations ?? 0);
  return [
    {
      isDone:
        (ready || Boolean(firstCopy?.members)) && !pauses.some(({ cause }) => cause === 'configuration'),
      title: { zh: '连接企业微信', en: 'Connect WeCom' },
      how: {
        zh: '在服务器上运行 handover doctor，按提示补全配置。',
        en: 'Run handover doctor on the server, and follow its advice.',
      },
    },
    {
      isDone: ready,
      title: { zh: '同步成员和客户', en: 'Copy members and customers' },
      how: {
        zh: `连接后自动进行，已同步 ${relations} 条客户关系。`,
        en: `This happens by itself. Relations copied so far: ${relations}.`,
      },
    },
    {
      isDone: Object.values(callbacks).some(({ lastHeardAt }) => lastHeardAt),
      title: { zh: '接收企业微信回调', en: 'Hear WeCom’s callbacks' },
      how: {
        zh: `在企业微信管理后台填入 ${callbacks.app.url}`,
        en: `In WeCom’s admin console, enter ${callbacks.app.url}`,
      },
    },
    {
      isDone: policyVersion > 1,
      title: { zh: '调整分配策略', en: 'Go through the policy' },
      how: { zh: '预览谁会分到哪些客户，按需调整。', en: 'Preview who would get whom, and adjust it.' },
      to: '/policy',
    },
    {
      isDone: departures.some(({ firstSentAt }) => firstSentAt),
      title: { zh: '审批第一次离职继承', en: 'Approve a first departure' },
      how: {
        zh: '有人离职后，批次会等你预览并批准。',
        en: 'When someone leaves, their batch waits for you.',
      },
      to: '/batches?show=approval',
    },
  ];
}

const Mark = ({ isDone }: { isDone: boolean }) =>
  isDone ? (
    <CheckCircleFilled
      aria-label={t({ zh: '已完成', en: 'Done' })}
      style={{ color: STATE_COLOURS.completed }}
    />
  ) : (
    <ClockCircleOutlined aria-label={t({ zh: '未完成', en: 'To do' })} className="faint" />
  );

export function Checklist({ overview }: { overview: Overview }) {
  const { status } = useSession();
  const { data: policy } = useApi('get', '/v1/policy');
  const [isHidden, setHidden] = useState(localStorage.getItem(HIDDEN) !== null);
  if (!policy || isHidden || status.departuresMode === 'automatic') return null;
  function hide() {
    localStorage.setItem(HIDDEN, 'yes');
    setHidden(true);
  }
  return (
    <Panel
      title={t({ zh: '上线清单', en: 'Getting started' })}
      actions={
        <Button size="small" type="text" onClick={hide}>
          {t({ zh: '不再显示', en: 'Hide this' })}
        </Button>
      }
    >
      <ol className="checklist">
        {stepsOf(status, overview, policy.version).map(({ isDone, title, how, to }) => (
          <li key={title.en} className="item">
            <Mark isDone={isDone} />
            <Noted note={!isDone && t(how)}>
              {to && !isDone ? <Link to={to}>{t(title)}</Link> : t(title)}
            </Noted>
          </li>
        ))}
        <li className="item">
          <Mark isDone={false} />
          <DialogButton
            size="small"
            label={t({ zh: '开启自动继承', en: 'Make departures automatic' })}
            act={() => api.PATCH('/v1/policy', { body: { departures: { mode: 'automatic' } } })}
            done={t({ zh: '已开启自动继承', en: 'Departures are automatic now' })}
          >
            {t({
              zh: '今后有人离职时，客户会按策略自动分配，不再等待审批。短时间内多人离职时仍需审批。',
              en: 'From now on a leaver’s customers are assigned without approval, unless many leave at once.',
            })}
          </DialogButton>
        </li>
      </ol>
    </Panel>
  );
}
