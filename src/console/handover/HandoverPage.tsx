import { useQuery } from '@tanstack/react-query';
import { Alert, Button, Steps } from 'antd';
import { useState } from 'react';
import { useLocation } from 'react-router';
import { distinct } from '../../domain/sets.js';
import { byId } from '../api/client.js';
import { LIVE, useApi } from '../api/queries.js';
import type { Preview } from '../api/types.js';
import { BatchCard } from '../batches/BatchCard.js';
import { GiverButtons } from '../batches/partyButtons.js';
import { useAction } from '../ui/ActionButton.js';
import { Failure, Loaded } from '../ui/Loaded.js';
import { Page, Panel } from '../ui/Page.js';
import { t } from '../words/language.js';
import { counted } from '../words/names.js';
import { TITLES } from '../words/titles.js';
import { DraftForm } from './DraftForm.js';
import { PreviewItems, PreviewShares } from './PreviewView.js';
import { kindsOf, newKey, previewOf, start, type Draft } from './request.js';

const STEPS = [
  { zh: '选择', en: 'Pick' },
  { zh: '预览', en: 'Preview' },
  { zh: '提交', en: 'Done' },
].map((title) => ({ title: t(title) }));

const Started = ({ id }: { id: number }) => (
  <Panel>
    <Loaded query={useApi('get', '/v1/batches/{id}', byId(id), LIVE)}>
      {(batch) => (
        <BatchCard batch={batch}>
          <GiverButtons batch={batch} />
        </BatchCard>
      )}
    </Loaded>
  </Panel>
);

interface ConfirmProps {
  draft: Draft;
  onStarted: (batchId: number) => void;
  onDone: () => void;
  onBack: () => void;
}

function Confirm({ draft, onStarted, onDone, onBack }: ConfirmProps) {
  const [key] = useState(newKey);
  const previews = useQuery({
    queryKey: ['hand-over preview', key],
    queryFn: () => Promise.all(kindsOf(draft).map((kind) => previewOf(draft, kind))),
    staleTime: 'static',
  });
  async function startAll(wanted: Preview[]) {
    for (const { kind } of wanted) onStarted((await start(draft, kind, key)).id);
  }
  const submit = useAction({ act: startAll, onDone }, { showsOwnError: true });
  const wanted = previews.data?.filter(({ total }) => total > 0) ?? [];
  return (
    <>
      <Loaded query={previews}>
        {(all) =>
          all.map((preview) => (
            <Panel
              key={preview.kind}
              title={t({
                zh: `${preview.fromName}的 ${counted(preview.total, preview.kind)}`,
                en: `${counted(preview.total, preview.kind)} of ${preview.fromName}`,
              })}
            >
              <PreviewShares preview={preview} />
              <PreviewItems preview={preview} />
            </Panel>
          ))
        }
      </Loaded>
      <Failure error={submit.error} />
      <div className="panel save-bar row">
        <Button
          type="primary"
          disabled={wanted.length === 0}
          loading={submit.isPending}
          onClick={() => submit.mutate(wanted)}
        >
          {t({ zh: '确认交接', en: 'Confirm' })}
        </Button>
        <Button onClick={onBack}>{t({ zh: '返回修改', en: 'Back' })}</Button>
      </div>
    </>
  );
}

function Wizard() {
  const [draft, setDraft] = useState<Draft>();
  const [started, setStarted] = useState<number[]>([]);
  const [isDone, setDone] = useState(false);
  return (
    <Page
      isNarrow
      title={t(TITLES.handover)}
      about={t({
        zh: '把在职同事的客户或客户群交给别人。离职继承会自动开始，无需在此发起。',
        en: 'Pass on the customers or groups of someone who stays. A departure starts by itself.',
      })}
    >
      <Steps
        size="small"
        responsive={false}
        current={isDone ? 2 : Number(draft !== undefined)}
        items={STEPS}
      />
      {isDone && (
        <Alert type="success" showIcon title={t({ zh: '交接已提交', en: 'The hand-over is submitted' })} />
      )}
      {started.map((id) => (
        <Started key={id} id={id} />
      ))}
      {/* Hidden and not removed, so that going back finds the form as it was left. */}
      <div hidden={draft !== undefined}>
        <DraftForm onDone={setDraft} />
      </div>
      {draft && !isDone && (
        <Confirm
          draft={draft}
          onStarted={(id) => setStarted((ids) => distinct([...ids, id]))}
          onDone={() => setDone(true)}
          onBack={() => setDraft(undefined)}
        />
      )}
    </Page>
  );
}

/** Following the menu's link again starts a new hand-over. */
export default function HandoverPage() {
  return <Wizard key={useLocation().key} />;
}
