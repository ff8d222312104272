import { Tag } from 'antd';
import { Link } from 'react-router';
import { api } from '../api/client.js';
import { LIVE_LIST, useApi } from '../api/queries.js';
import type { Schemas } from '../api/types.js';
import { ActionButton } from '../ui/ActionButton.js';
import { PagedTable } from '../ui/DataTable.js';
import { Noted } from '../ui/Facts.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager } from '../ui/Paged.js';
import { figure, t } from '../words/language.js';
import { WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';

const STATUSES = {
  running: { colour: 'blue', zh: '进行中', en: 'Running' },
  completed: { colour: 'success', zh: '已完成', en: 'Completed' },
  failed: { colour: 'error', zh: '未完成', en: 'Failed' },
};

const FAILURES = {
  unread: { zh: '部分数据未能从企业微信读取', en: 'WeCom did not show everything' },
  timed_out: { zh: '用时过长', en: 'It took too long' },
  cancelled: { zh: '被运维人员取消', en: 'An operator cancelled it' },
  error: { zh: '运行出错，详见服务日志', en: 'It met an error; see the log' },
};

const status = ({ status, failure }: Schemas['Reconciliation']) => (
  <Noted note={failure && t(FAILURES[failure])}>
    <Tag color={STATUSES[status].colour}>{t(STATUSES[status])}</Tag>
  </Noted>
);

export default function ReconciliationsPage() {
  const pager = usePager();
  const query = useApi('get', '/v1/reconciliations', { params: { query: pager.query } }, LIVE_LIST);
  return (
    <Page
      title={t(TITLES.reconciliations)}
      about={t({
        zh: '每天与企业微信核对一次归属。差异只会列入待处理，不会自动修改。',
        en: 'Owners are compared with WeCom daily. A difference is filed for review, and never repaired unasked.',
      })}
      actions={
        <ActionButton
          type="primary"
          act={() => api.POST('/v1/reconciliations', { body: {} })}
          done={t({ zh: '对账已开始', en: 'It has begun' })}
        >
          {t({ zh: '立即对账', en: 'Reconcile now' })}
        </ActionButton>
      }
    >
      <Panel>
        <PagedTable
          {...{ query, pager }}
          empty={t({ zh: '还没有对过账', en: 'No reconciliation yet' })}
          columns={[
            {
              title: WORDS.time,
              cell: ({ startedAt, firstCopy }) => (
                <Noted note={firstCopy && t({ zh: '首次同步', en: 'The first copy' })}>
                  {timeText(startedAt)}
                </Noted>
              ),
            },
            { title: WORDS.state, cell: status },
            {
              title: { zh: '已核对成员', en: 'Members read' },
              cell: ({ membersRead, members }) => `${figure(membersRead)} / ${figure(members)}`,
            },
            { title: { zh: '客户关系', en: 'Relations' }, cell: ({ relations }) => figure(relations) },
            { title: WORDS.group, cell: ({ groups }) => figure(groups) },
            {
              title: { zh: '差异', en: 'Differences' },
              cell: ({ differences }) =>
                differences > 0 ? <Link to="/reviews">{figure(differences)}</Link> : 0,
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
