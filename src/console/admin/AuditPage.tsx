import { Select } from 'antd';
import { useState } from 'react';
import { Link } from 'react-router';
import { LIST, useApi } from '../api/queries.js';
import type { Schemas } from '../api/types.js';
import { customerPath } from '../customers/record.js';
import { PagedTable } from '../ui/DataTable.js';
import { Noted } from '../ui/Facts.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager } from '../ui/Paged.js';
import { asFilter, MemberSelect } from '../ui/pickers.js';
import { NO_MATCH } from '../ui/SearchBox.js';
import { optionsOf, t } from '../words/language.js';
import { actorName, customerName, WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';
import { AUDIT_ACTIONS } from './auditWords.js';

const ACTOR = { zh: '操作人', en: 'Who' };
const ACTION = { zh: '操作', en: 'Did what' };

function subjectOf({ subject, subjectName, detail: { version, host } }: Schemas['AuditEntry']) {
  const [, kind, id = ''] = /^(\w+):?(.*)$/s.exec(subject ?? '') ?? [];
  if (kind === 'batch')
    return (
      <Link to={`/batches/${id}`}>
        {subjectName ? t({ zh: `${subjectName}的批次`, en: `${subjectName}’s batch` }) : t(TITLES.batches)}
      </Link>
    );
  if (kind === 'customer') return <Link to={customerPath(id)}>{customerName(subjectName)}</Link>;
  if (kind === 'key') return actorName(`key:${id}`);
  if (typeof version === 'number') return t({ zh: `第 ${version} 版`, en: `Version ${version}` });
  return typeof host === 'string' ? host : subjectName;
}

export default function AuditPage() {
  const [actor, setActor] = useState<string>();
  const [action, setAction] = useState<string>();
  const pager = usePager([actor, action]);
  const query = useApi('get', '/v1/audit', { params: { query: { actor, action, ...pager.query } } }, LIST);
  return (
    <Page
      title={t(TITLES.audit)}
      about={t({
        zh: '谁在何时做了什么。记录不能修改或删除。',
        en: 'Who did what, and when. No entry can be changed or deleted.',
      })}
    >
      <Panel>
        <div className="row">
          <MemberSelect {...asFilter(ACTOR)} value={actor} onChange={setActor} />
          <Select
            {...asFilter(ACTION)}
            showSearch={{ optionFilterProp: 'label' }}
            popupMatchSelectWidth={260}
            options={optionsOf(AUDIT_ACTIONS)}
            value={action}
            onChange={setAction}
          />
        </div>
        <PagedTable
          {...{ query, pager }}
          empty={NO_MATCH}
          columns={[
            {
              title: ACTION,
              cell: ({ action, detail: { note } }) => (
                <Noted note={typeof note === 'string' && note}>
                  {t(AUDIT_ACTIONS[action] ?? { zh: '其他操作', en: 'Something else' })}
                </Noted>
              ),
            },
            { title: { zh: '对象', en: 'Subject' }, cell: subjectOf },
            { title: ACTOR, cell: (entry) => actorName(entry.actor, entry.actorName) },
            { title: WORDS.time, width: 180, cell: ({ occurredAt }) => timeText(occurredAt) },
          ]}
        />
      </Panel>
    </Page>
  );
}
