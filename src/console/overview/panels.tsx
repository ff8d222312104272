import { Link } from 'react-router';
import { SECOND } from '../../domain/clock.js';
import { stateNames } from '../../messages/batchExport.js';
import type { Overview } from '../api/types.js';
import { BatchHead } from '../batches/BatchCard.js';
import { StateBar } from '../batches/progress.js';
import { COLOURS, STATE_COLOURS } from '../styles/theme.js';
import { BarsByDay, BarsByPerson } from '../ui/Bars.js';
import { Noted } from '../ui/Facts.js';
import { Nothing } from '../ui/Loaded.js';
import { Panel } from '../ui/Page.js';
import { figure, t } from '../words/language.js';
import { WORDS } from '../words/names.js';
import { dayOfYearText, spanText, timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';

const SHOWN = { batches: 5, departures: 4, members: 9 };

export function NeedsMe({ needsMe: { approvals, consents, manual, reviews, pool } }: Overview) {
  const tiles = [
    {
      to: '/batches?show=approval',
      count: approvals,
      isUrgent: true,
      name: { zh: '待我审批', en: 'To approve' },
      note: { zh: '批准后才会发起', en: 'Batches that wait for you' },
    },
    {
      to: '/reviews',
      count: reviews,
      isUrgent: true,
      name: TITLES.reviews,
      note: { zh: `其中人工介入 ${manual} 条`, en: `Transfers among them: ${manual}` },
    },
    {
      to: '/pool',
      count: pool,
      name: { zh: '公海待领取', en: 'In the pool' },
      note: { zh: '可直接指派', en: 'You can assign them' },
    },
    {
      to: '/batches?show=consent',
      count: consents,
      name: { zh: '待接替人同意', en: 'Awaiting consent' },
      note: { zh: '主管可代为答复', en: 'You can answer for them' },
    },
  ];
  return (
    <div className="tiles">
      {tiles.map(({ to, count, isUrgent, name, note }) => (
        <Link key={to} to={to} className="panel tile">
          <div>{t(name)}</div>
          <div className={isUrgent && count > 0 ? 'big danger' : 'big'}>{figure(count)}</div>
          <div className="muted small">{t(note)}</div>
        </Link>
      ))}
    </div>
  );
}

export const RunningBatches = ({ runningBatches }: Overview) => (
  <Panel
    title={t({ zh: '进行中的批次', en: 'Running batches' })}
    actions={<Link to="/batches?show=open">{t(WORDS.all)}</Link>}
  >
    {runningBatches.length === 0 && (
      <Nothing>{t({ zh: '目前没有进行中的交接', en: 'Nothing is being handed over' })}</Nothing>
    )}
    <ul className="stack">
      {runningBatches.slice(0, SHOWN.batches).map((batch) => (
        <li key={batch.id} className="stack tight">
          <BatchHead batch={batch} />
          <StateBar batch={batch} />
        </li>
      ))}
    </ul>
  </Panel>
);

export function TimeToSend({ departures }: Overview) {
  const seconds = departures
    .flatMap(({ secondsToSend }) => secondsToSend ?? [])
    .sort((one, other) => one - other);
  const median = seconds[Math.floor(seconds.length / 2)];
  return (
    <Panel title={t({ zh: '从离职到发起用时', en: 'From departure to sending' })}>
      {departures.length === 0 && <Nothing>{t({ zh: '还没有人离职', en: 'Nobody has left yet' })}</Nothing>}
      {median !== undefined && (
        <Noted
          note={t({
            zh: `最近 ${seconds.length} 次的中位数，含等待审批的时间`,
            en: `The median of the last ${seconds.length}, approval included`,
          })}
        >
          <span className="big">{spanText(median * SECOND)}</span>
        </Noted>
      )}
      <ul className="items grow">
        {departures.slice(0, SHOWN.departures).map(({ batch, fromName, departedAt, secondsToSend }) => (
          <li key={batch}>
            <Link className="item" to={`/batches/${batch}`}>
              <Noted note={t({ zh: `${timeText(departedAt)} 离职`, en: `Left ${timeText(departedAt)}` })}>
                <span className="strong">{fromName}</span>
              </Noted>
              {secondsToSend === null ? (
                <span className="muted">{t({ zh: '尚未发起', en: 'Not sent yet' })}</span>
              ) : (
                spanText(secondsToSend * SECOND)
              )}
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function Outcomes({ outcomes }: Overview) {
  const title = t({
    zh: `近 ${outcomes.length} 天的转接结果`,
    en: `Outcomes of the last ${outcomes.length} days`,
  });
  const states = ['completed', 'manual', 'cancelled'] as const;
  return (
    <Panel title={title}>
      {outcomes.some((day) => states.some((state) => day[state] > 0)) ? (
        <BarsByDay
          title={title}
          rows={outcomes}
          labelOf={({ day }) => dayOfYearText(day)}
          series={states.map((state) => ({
            name: stateNames[state],
            colour: STATE_COLOURS[state],
            valueOf: (day: Overview['outcomes'][number]) => day[state],
          }))}
        />
      ) : (
        <Nothing>{t({ zh: '这段时间没有结束的转接', en: 'No transfer ended in this time' })}</Nothing>
      )}
    </Panel>
  );
}

export function Loads({ loads }: Overview) {
  const title = t({ zh: '客户最多的成员', en: 'The fullest members' });
  return (
    <Panel title={title} actions={<Link to="/members">{t(WORDS.all)}</Link>}>
      {loads.length === 0 ? (
        <Nothing>{t({ zh: '还没有同步到成员', en: 'No members are copied yet' })}</Nothing>
      ) : (
        <BarsByPerson
          title={title}
          rows={loads.slice(0, SHOWN.members)}
          labelOf={({ name }) => name}
          noteOf={({ holding, incoming, cap }) => `${figure(holding + incoming)} / ${figure(cap)}`}
          series={[
            {
              name: { zh: '现有客户', en: 'Holds' },
              colour: COLOURS.primary,
              valueOf: ({ holding }) => holding,
            },
            {
              name: { zh: '即将接收', en: 'Incoming' },
              colour: COLOURS.paleBlue,
              valueOf: ({ incoming }) => incoming,
            },
          ]}
        />
      )}
    </Panel>
  );
}
