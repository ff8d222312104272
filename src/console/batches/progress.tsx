/** Where a batch stands: in a word, as a bar, and in what it waits for. */
import { Tag } from 'antd';
import { useEffect, useReducer } from 'react';
import { HOUR, SECOND } from '../../domain/clock.js';
import { stateNames } from '../../messages/batchExport.js';
import type { Batch, State, WaitingFor } from '../api/types.js';
import { STATE_COLOURS } from '../styles/theme.js';
import { Noted } from '../ui/Facts.js';
import { dotted, figure, t } from '../words/language.js';
import { WAIT_NAMES } from '../words/names.js';
import { countdownText, msUntil, timeText } from '../words/time.js';

/** The furthest along first, so that the bar fills from the left. */
export const STATES_BY_PROGRESS = Object.keys(STATE_COLOURS) as State[];

export const Dot = ({ state }: { state: State }) => (
  <span className="dot" style={{ background: STATE_COLOURS[state] }} />
);

const countsText = ({ counts }: Batch): string =>
  dotted(
    ...STATES_BY_PROGRESS.map(
      (state) => counts[state] > 0 && `${t(stateNames[state])} ${figure(counts[state])}`,
    ),
  );

export const StateBar = ({ batch }: { batch: Batch }) => (
  <div className="state-bar" aria-hidden>
    {STATES_BY_PROGRESS.filter((state) => batch.counts[state] > 0).map((state) => (
      <span key={state} style={{ flexGrow: batch.counts[state], background: STATE_COLOURS[state] }} />
    ))}
  </div>
);

export const BatchProgress = ({ batch }: { batch: Batch }) => (
  <div className="stack tight">
    <StateBar batch={batch} />
    <span className="muted small">{countsText(batch)}</span>
  </div>
);

function stageOf({ finishedAt, counts, total, gate, waiting: [commonest] }: Batch) {
  if (finishedAt && counts.cancelled === total) return { colour: 'default', name: stateNames.cancelled };
  if (finishedAt) return { colour: 'success', name: stateNames.completed };
  if (gate) return { colour: 'orange', name: WAIT_NAMES[gate] };
  if (counts.manual > 0) return { colour: 'error', name: { zh: '需人工介入', en: 'Needs a person' } };
  if (commonest) return { colour: 'blue', name: WAIT_NAMES[commonest.for] };
  return { colour: 'blue', name: { zh: '等待企业微信确认', en: 'Awaiting WeCom' } };
}

export function StageTag({ batch }: { batch: Batch }) {
  const { colour, name } = stageOf(batch);
  return (
    <Tag className="nowrap" color={colour}>
      {t(name)}
    </Tag>
  );
}

export function waitText(wait: WaitingFor, until: string | null): string {
  const name = t(WAIT_NAMES[wait]);
  if (!until || msUntil(until) < 0) return name;
  const time = timeText(until);
  return t(
    wait === 'slot'
      ? { zh: `${name}，下一次${time}`, en: `${name}, next ${time}` }
      : { zh: `${name}，至${time}`, en: `${name}, until ${time}` },
  );
}

function Countdown({ until }: { until: string }) {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, SECOND);
    return () => clearInterval(timer);
  }, []);
  const leftMs = msUntil(until);
  return (
    <div className="countdown">
      <span className="big" role="timer">
        {countdownText(leftMs)}
      </span>
      <Noted
        note={t({
          zh: '在此之前撤回，客户不会察觉。',
          en: 'Roll back before then, and no customer notices.',
        })}
      >
        {t(
          leftMs < HOUR
            ? { zh: '倒计时结束后发起转接', en: 'Sending begins when the time is up' }
            : { zh: `${timeText(until)} 发起转接`, en: `Sending begins ${timeText(until)}` },
        )}
      </Noted>
    </div>
  );
}

export const isHeld = ({ waiting }: Batch): boolean =>
  waiting.some((wait) => wait.for === 'undo' || wait.for === 'start');

function Gate({ batch: { gateReason, answerBy } }: { batch: Batch }) {
  const deadline =
    answerBy &&
    t({
      zh: `${timeText(answerBy)} 前无人答复将自动撤回。`,
      en: `It is called off unless answered by ${timeText(answerBy)}.`,
    });
  return <p className="quote">{[gateReason, deadline].filter(Boolean).join('\n')}</p>;
}

export function Waits({ batch }: { batch: Batch }) {
  return batch.waiting.map(({ for: wait, count, until }) => {
    if (wait === batch.gate) return <Gate key={wait} batch={batch} />;
    if (wait === 'undo' && until) return <Countdown key={wait} until={until} />;
    return (
      <p key={wait} className="quote">
        {waitText(wait, until)}
        {count < batch.total && t({ zh: `（${figure(count)} 条）`, en: ` (${figure(count)})` })}
      </p>
    );
  });
}
