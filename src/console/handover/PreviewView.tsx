/** Who would get whom: before a hand-over, before an approval, and beside a draft of the policy. */
import { Alert } from 'antd';
import { groupBy } from '../../domain/sets.js';
import type { Preview } from '../api/types.js';
import { COLOURS } from '../styles/theme.js';
import { BarsByPerson } from '../ui/Bars.js';
import { DataTable } from '../ui/DataTable.js';
import { Facts, Noted } from '../ui/Facts.js';
import { Nothing } from '../ui/Loaded.js';
import { dotted, figure, listed, t } from '../words/language.js';
import { counted, holdingName, WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';

const NAMES_SHOWN = 5;

export function SkippedList({ skipped, kind }: Pick<Preview, 'skipped' | 'kind'>) {
  if (skipped.length === 0) return null;
  const count = counted(skipped.length, kind);
  const reasons = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, same]) => (
    <p key={reason}>
      {reason}{' '}
      <span className="muted">
        {listed(same.slice(0, NAMES_SHOWN).map(holdingName))}
        {same.length > NAMES_SHOWN &&
          t({ zh: `等 ${counted(same.length, kind)}`, en: ` and ${same.length - NAMES_SHOWN} more` })}
      </span>
    </p>
  ));
  return (
    <Alert
      type="warning"
      title={t({ zh: `${count}不在本次交接之列`, en: `Left out: ${count}` })}
      description={reasons}
    />
  );
}

export function PreviewShares({ preview }: { preview: Preview }) {
  const { kind, total, assigned, receivers, fallbacks, firstShardAt, lastShardAt } = preview;
  const some = (count: number) => count > 0 && counted(count, kind);
  const span =
    firstShardAt && lastShardAt && [...new Set([timeText(firstShardAt), timeText(lastShardAt)])].join(' – ');
  return (
    <>
      {total === 0 && (
        <Nothing>{t({ zh: '没有可以交接的内容', en: 'There is nothing to hand over' })}</Nothing>
      )}
      {receivers.length > 0 && (
        <BarsByPerson
          title={t(WORDS.shares)}
          rows={receivers.toSorted((one, other) => other.count - one.count)}
          labelOf={({ name }) => name}
          noteOf={({ count, after }) =>
            dotted(
              `+${figure(count)}`,
              after !== null && t({ zh: `共 ${figure(after)}`, en: `${figure(after)} in all` }),
            )
          }
          series={[
            { name: { zh: '分得', en: 'Gets' }, colour: COLOURS.primary, valueOf: ({ count }) => count },
          ]}
        />
      )}
      <Facts
        facts={[
          [{ zh: '已有接替人', en: 'With a receiver' }, some(assigned)],
          [{ zh: '其中超额轮流分配', en: 'Of those, by fallback' }, some(fallbacks.roundRobin)],
          [{ zh: '其中交给上级', en: 'Of those, to the supervisor' }, some(fallbacks.supervisor)],
          [{ zh: '进入公海', en: 'To the pool' }, some(fallbacks.pool)],
          [{ zh: '暂无接替人', en: 'Without a receiver' }, some(total - assigned - fallbacks.pool)],
          [{ zh: '预计发起时间', en: 'Would be sent' }, span],
        ]}
      />
      <SkippedList {...preview} />
    </>
  );
}

export function PreviewItems({ preview: { items } }: { preview: Preview }) {
  if (items.length === 0) return null;
  return (
    <DataTable
      isWhole
      rows={items}
      idOf={({ customer, group }) => customer ?? group ?? ''}
      columns={[
        {
          title: { zh: '分配明细', en: 'Who gets whom, and why' },
          cell: (item) => (
            <Noted note={item.reason}>{`${holdingName(item)} → ${item.toName ?? t(WORDS.undecided)}`}</Noted>
          ),
        },
      ]}
    />
  );
}
