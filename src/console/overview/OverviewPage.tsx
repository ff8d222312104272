import { LIVE, useApi } from '../api/queries.js';
import { HandoverLink } from '../handover/HandoverLink.js';
import { useSession } from '../shell/session.js';
import { Loaded } from '../ui/Loaded.js';
import { Page } from '../ui/Page.js';
import { t } from '../words/language.js';
import { TITLES } from '../words/titles.js';
import { Checklist } from './Checklist.js';
import { Loads, NeedsMe, Outcomes, RunningBatches, TimeToSend } from './panels.js';
import { PauseButton, Troubles } from './Troubles.js';

const MODES = {
  approve: {
    zh: '有人离职时，客户经审批后分配。',
    en: 'When someone leaves, their customers are assigned once you approve.',
  },
  automatic: {
    zh: '有人离职时，客户自动分配。',
    en: 'When someone leaves, their customers are assigned automatically.',
  },
};

export default function OverviewPage() {
  const { status, isAdmin } = useSession();
  return (
    <Page
      title={t(TITLES.overview)}
      about={t(MODES[status.departuresMode])}
      actions={
        <>
          <PauseButton />
          <HandoverLink />
        </>
      }
    >
      <Troubles />
      <Loaded query={useApi('get', '/v1/overview', {}, LIVE)}>
        {(overview) => (
          <>
            {isAdmin && <Checklist overview={overview} />}
            <NeedsMe {...overview} />
            <div className="columns leaning">
              <RunningBatches {...overview} />
              <TimeToSend {...overview} />
              <Outcomes {...overview} />
              <Loads {...overview} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
