import { Checkbox, Segmented, Select } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import { REVIEW_ACTIONS } from '../../domain/review.js';
import { idsOf } from '../../domain/sets.js';
import type { Text } from '../../domain/text.js';
import { LIVE_LIST, useApi } from '../api/queries.js';
import type { Review } from '../api/types.js';
import { customerPath } from '../customers/record.js';
import { PagedTable, type Column } from '../ui/DataTable.js';
import { Noted } from '../ui/Facts.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager, useTicks } from '../ui/Paged.js';
import { asFilter } from '../ui/pickers.js';
import { NO_MATCH, useSearch } from '../ui/SearchBox.js';
import { useChoice } from '../ui/useChoice.js';
import { dotted, optionsOf, t } from '../words/language.js';
import { ACTION_NAMES, holdingName } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';
import { VerdictButton, type ReviewSelection } from './VerdictButton.js';

const KINDS: Record<Review['kind'], Text> = {
  manual_transfer: { zh: '转接需人工介入', en: 'Transfer needs a person' },
  pool_overdue: { zh: '公海久未领取', en: 'Long in the pool' },
  member_unavailable: { zh: '成员无法服务', en: 'Member unavailable' },
  customer_difference: { zh: '客户归属不一致', en: 'Customer’s owner differs' },
  group_difference: { zh: '群主不一致', en: 'Group’s owner differs' },
};

const VIEWS = { open: { zh: '待处理', en: 'Open' }, closed: { zh: '已处理', en: 'Closed' } };
const RESOLUTIONS = { ...ACTION_NAMES, obsolete: { zh: '已自行解决', en: 'Resolved itself' } };

const isOfMember = ({ kind }: Review) => kind === 'member_unavailable';
const subjectOf = (review: Review) => (isOfMember(review) ? review.memberName : holdingName(review));

function Subject({ review }: { review: Review }) {
  const { batch, customer, kind } = review;
  const to = batch === null ? customer && customerPath(customer) : `/batches/${batch}`;
  return (
    <Noted note={t(KINDS[kind])}>
      <span className="strong">{to ? <Link to={to}>{subjectOf(review)}</Link> : subjectOf(review)}</span>
    </Noted>
  );
}

const COLUMNS: [Column<Review>, Column<Review>] = [
  { title: { zh: '事项', en: 'Item' }, width: 170, cell: (review) => <Subject review={review} /> },
  {
    title: { zh: '情况', en: 'What happened' },
    isPlain: true,
    cell: ({ sentence, remedy, openedAt, batch, memberName, evidence }) => (
      <Noted
        note={dotted(
          timeText(openedAt),
          batch !== null && [memberName, evidence.toName].filter(Boolean).join(' → '),
          remedy,
        )}
      >
        {sentence}
      </Noted>
    ),
  },
];

const RESOLUTION: Column<Review> = {
  title: { zh: '处理结果', en: 'Resolution' },
  width: 260,
  cell: ({ resolution, closedAt, note }) => (
    <Noted note={dotted(closedAt && timeText(closedAt), note)}>
      {resolution && t(RESOLUTIONS[resolution])}
    </Noted>
  ),
};

/** The suggested action, and the way out. The others are a tick away, in the bar of bulk actions. */
const rowButtons = (review: Review) =>
  review.actions
    .filter((action) => action === review.suggestedAction || action === 'dismiss')
    .map((action) => (
      <VerdictButton
        key={action}
        size="small"
        type={action === review.suggestedAction ? 'default' : 'text'}
        action={action}
        selection={{ ids: [review.id] }}
        subject={subjectOf(review)}
        mayLeaveToPolicy={isOfMember(review)}
      />
    ));

/** `filter` is given when the list goes on beyond this page. */
function BulkBar({ picked, filter }: { picked: Review[]; filter?: ReviewSelection }) {
  const [wantsAll, setWantsAll] = useState(false);
  const everything = wantsAll ? filter : undefined;
  const subject = t(
    everything
      ? { zh: '所有符合条件的事项', en: 'All that match' }
      : { zh: `已选 ${picked.length} 项`, en: `${picked.length} selected` },
  );
  return (
    <div className="panel save-bar row" role="group" aria-label={t({ zh: '批量处理', en: 'Bulk actions' })}>
      <span className="strong">{subject}</span>
      {filter && (
        <Checkbox checked={wantsAll} onChange={({ target }) => setWantsAll(target.checked)}>
          {t({ zh: '选择所有页', en: 'Select every page' })}
        </Checkbox>
      )}
      <span className="grow" />
      {REVIEW_ACTIONS.filter((action) => picked.some(({ actions }) => actions.includes(action))).map(
        (action) => (
          <VerdictButton
            key={action}
            action={action}
            subject={subject}
            selection={everything ?? { ids: idsOf(picked) }}
            mayLeaveToPolicy={picked.every(isOfMember)}
          />
        ),
      )}
    </div>
  );
}

export default function ReviewsPage() {
  const view = useChoice(VIEWS, 'open');
  const { search, searchBox } = useSearch();
  const [kind, setKind] = useState<Review['kind']>();
  const pager = usePager([view.value, search, kind]);
  const [ids, setIds] = useTicks(pager);
  const filter = { search, kind: kind && [kind] };
  const query = useApi(
    'get',
    '/v1/reviews',
    { params: { query: { ...filter, status: view.value, ...pager.query } } },
    LIVE_LIST,
  );
  const isOpen = view.value === 'open';
  const picked = query.data?.items.filter(({ id, closedAt }) => !closedAt && ids.includes(id)) ?? [];
  return (
    <Page
      title={t(TITLES.reviews)}
      about={t({
        zh: '这些事项需要你来决定。勾选后可批量处理，也有更多处理方式可选。',
        en: 'What needs a person’s decision. Tick items for bulk actions, and for more ways to settle them.',
      })}
    >
      <Panel>
        <div className="row">
          <Segmented {...view} />
          {searchBox}
          <Select
            {...asFilter({ zh: '类型', en: 'Kind' })}
            options={optionsOf(KINDS)}
            value={kind}
            onChange={setKind}
          />
        </div>
        <PagedTable
          {...{ query, pager }}
          empty={
            isOpen && !search && !kind ? t({ zh: '没有需要你处理的事项', en: 'Nothing needs you' }) : NO_MATCH
          }
          {...(isOpen
            ? {
                columns: COLUMNS,
                actions: rowButtons,
                selection: { ids, onChange: setIds, nameOf: subjectOf },
              }
            : { columns: [...COLUMNS, RESOLUTION] })}
        />
      </Panel>
      {picked.length > 0 && (
        <BulkBar picked={picked} filter={query.data?.nextCursor ? { ...filter, all: true } : undefined} />
      )}
    </Page>
  );
}
