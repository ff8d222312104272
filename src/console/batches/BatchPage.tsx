import { useParams } from 'react-router';
import { holdingKindOf } from '../../domain/transfer.js';
import { stateNames } from '../../messages/batchExport.js';
import { byId } from '../api/client.js';
import { LIVE, useApi } from '../api/queries.js';
import type { BatchDetail } from '../api/types.js';
import { PreviewShares, SkippedList } from '../handover/PreviewView.js';
import { useSession } from '../shell/session.js';
import { COLOURS, STATE_COLOURS } from '../styles/theme.js';
import { TransfersPanel } from '../transfers/TransfersPanel.js';
import { WorkflowLink } from '../transfers/WorkflowLink.js';
import { BarsByPerson } from '../ui/Bars.js';
import { Facts } from '../ui/Facts.js';
import { Loaded, Nothing } from '../ui/Loaded.js';
import { Page, Panel } from '../ui/Page.js';
import { figure, t } from '../words/language.js';
import { actorName, batchTitle, WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';
import { useBatchPreview } from './ApproveManyButton.js';
import { batchSummary } from './BatchCard.js';
import { AfterwardsButtons, ApprovalButtons } from './managerButtons.js';
import { GiverButtons, ReceiverButtons } from './partyButtons.js';
import { Dot, StageTag, StateBar, STATES_BY_PROGRESS, Waits } from './progress.js';

const Progress = ({ batch }: { batch: BatchDetail }) => (
  <Panel title={t({ zh: '进度', en: 'Progress' })} actions={<StageTag batch={batch} />}>
    <StateBar batch={batch} />
    <dl className="figures">
      {STATES_BY_PROGRESS.map((state) => (
        <div key={state}>
          <dt>
            <Dot state={state} />
            {t(stateNames[state])}
          </dt>
          <dd className={batch.counts[state] === 0 ? 'faint' : undefined}>{figure(batch.counts[state])}</dd>
        </div>
      ))}
    </dl>
    <Waits batch={batch} />
    <Facts
      facts={[
        [WORDS.startedBy, actorName(batch.createdBy, batch.createdByName)],
        [{ zh: '离职时间', en: 'Departed' }, batch.departedAt && timeText(batch.departedAt)],
        [{ zh: '结束时间', en: 'Finished' }, batch.finishedAt && timeText(batch.finishedAt)],
        [WORDS.note, batch.note],
        [WORDS.customerMessage, batch.message],
      ]}
    />
    <SkippedList skipped={batch.skipped} kind={holdingKindOf(batch)} />
    <WorkflowLink url={batch.workflowUrl} />
  </Panel>
);

const Shares = ({ batch: { receivers } }: { batch: BatchDetail }) => (
  <Panel title={t(WORDS.shares)}>
    {receivers.length === 0 ? (
      <Nothing>{t({ zh: '没有接替人', en: 'No receivers' })}</Nothing>
    ) : (
      <BarsByPerson
        title={t(WORDS.shares)}
        rows={receivers}
        labelOf={({ name }) => name}
        series={[
          {
            name: stateNames.completed,
            colour: STATE_COLOURS.completed,
            valueOf: ({ completed }) => completed,
          },
          {
            name: { zh: '未完成', en: 'Under way' },
            colour: COLOURS.paleBlue,
            valueOf: ({ count, completed }) => count - completed,
          },
        ]}
      />
    )}
  </Panel>
);

function BeforeApproval({ batch }: { batch: BatchDetail }) {
  const preview = useBatchPreview(batch.id);
  return (
    <>
      <div className="columns">
        <Progress batch={batch} />
        <Panel
          title={t({ zh: '分配预览', en: 'Preview' })}
          about={t({ zh: '如果现在批准，将这样分配。', en: 'How it would go if approved now.' })}
        >
          <Loaded query={preview}>{(data) => <PreviewShares preview={data} />}</Loaded>
        </Panel>
      </div>
      <TransfersPanel batch={batch} preview={preview.data} />
    </>
  );
}

export default function BatchPage() {
  const { isManager } = useSession();
  const query = useApi('get', '/v1/batches/{id}', byId(Number(useParams().id)), LIVE);
  const { data } = query;
  const manages = isManager && data?.actsFor.giver;
  return (
    <Page
      title={data ? batchTitle(data) : t(TITLES.batches)}
      about={data && batchSummary(data)}
      back={isManager ? { to: '/batches', label: t(TITLES.batches) } : undefined}
      actions={
        data && (
          <>
            {manages && <ApprovalButtons batch={data} />}
            <ReceiverButtons batch={data} />
            {!(manages && data.gate === 'approval') && <GiverButtons batch={data} />}
            {manages && <AfterwardsButtons batch={data} />}
          </>
        )
      }
    >
      <Loaded query={query}>
        {(batch) =>
          manages && batch.gate === 'approval' ? (
            <BeforeApproval batch={batch} />
          ) : (
            <>
              <div className="columns">
                <Progress batch={batch} />
                <Shares batch={batch} />
              </div>
              <TransfersPanel batch={batch} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
