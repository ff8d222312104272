import { Segmented, Tag } from 'antd';
import { api } from '../api/client.js';
import { LIST, useApi } from '../api/queries.js';
import type { Policy } from '../api/types.js';
import { useSession } from '../shell/session.js';
import { PagedTable } from '../ui/DataTable.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Loaded } from '../ui/Loaded.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager } from '../ui/Paged.js';
import { NO_MATCH } from '../ui/SearchBox.js';
import { useChoice } from '../ui/useChoice.js';
import { dotted, listed, t } from '../words/language.js';
import { actorName, WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';
import { PolicyEditor } from './PolicyEditor.js';
import { changedSettings } from './settings.js';

const VIEWS = { settings: { zh: '当前策略', en: 'Settings' }, versions: { zh: '历史版本', en: 'Versions' } };

const versionName = ({ version }: Policy) => t({ zh: `第 ${version} 版`, en: `Version ${version}` });

const differences = (one: Policy, other: Policy) =>
  listed(changedSettings(one, other).map(({ label }) => t(label))) || t({ zh: '无', en: 'None' });

function Changes({ policy }: { policy: Policy }) {
  const version = policy.version - 1;
  const { data: before } = useApi(
    'get',
    '/v1/policy/versions/{version}',
    { params: { path: { version } } },
    { staleTime: 'static' },
  );
  return before && differences(before, policy);
}

function Versions({ current }: { current: Policy }) {
  const { isAdmin } = useSession();
  const pager = usePager([], 10);
  const query = useApi('get', '/v1/policy/versions', { params: { query: pager.query } }, LIST);
  const restoreButton = (policy: Policy) =>
    policy.version < current.version && (
      <DialogButton
        size="small"
        label={t({ zh: '恢复此版', en: 'Restore' })}
        act={() =>
          api.POST('/v1/policy/versions/{version}/restore', { params: { path: { version: policy.version } } })
        }
        done={t({ zh: '已恢复', en: 'Restored' })}
      >
        {t({
          zh: `${versionName(policy)}将另存为新版本并立即生效。与当前策略的不同：`,
          en: `${versionName(policy)} is saved anew and applies at once. It differs in: `,
        })}
        {differences(current, policy)}
      </DialogButton>
    );
  return (
    <Panel>
      <PagedTable
        {...{ query, pager }}
        idOf={({ version }) => version}
        empty={NO_MATCH}
        actions={isAdmin ? restoreButton : undefined}
        columns={[
          {
            title: { zh: '版本', en: 'Version' },
            width: 170,
            cell: (policy) => (
              <div className="row strong">
                {versionName(policy)}
                {policy.version === current.version && (
                  <Tag color="success">{t({ zh: '生效中', en: 'In force' })}</Tag>
                )}
              </div>
            ),
          },
          {
            title: { zh: '改动', en: 'Changes' },
            cell: (policy) =>
              policy.version > 1 ? (
                <Changes policy={policy} />
              ) : (
                t({ zh: '初始策略', en: 'The first policy' })
              ),
          },
          {
            title: { zh: '修改人', en: 'Author' },
            width: 150,
            cell: ({ author, authorName }) => actorName(author, authorName),
          },
          { title: WORDS.time, width: 150, cell: ({ createdAt }) => timeText(createdAt) },
        ]}
      />
    </Panel>
  );
}

export default function PolicyPage() {
  const { isAdmin } = useSession();
  const view = useChoice(VIEWS, 'settings');
  // A new version replaces the form, which must not happen merely because a person looked at another window.
  const query = useApi('get', '/v1/policy', {}, { refetchOnWindowFocus: false });
  const { data } = query;
  return (
    <Page
      title={t(TITLES.policy)}
      about={
        data &&
        dotted(
          versionName(data),
          actorName(data.author, data.authorName),
          timeText(data.createdAt),
          !isAdmin &&
            t({
              zh: '你可以试改并预览，保存须由管理员操作',
              en: 'You can try changes out; only an admin saves them',
            }),
        )
      }
      actions={<Segmented {...view} />}
    >
      <Loaded query={query}>
        {(policy) => (
          <>
            <div hidden={view.value !== 'settings'}>
              <PolicyEditor key={policy.version} policy={policy} />
            </div>
            {view.value === 'versions' && <Versions current={policy} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
