import { Radio, Select, Switch, Tag } from 'antd';
import { useState } from 'react';
import { MEMBER_STATUSES } from '../../domain/member.js';
import type { Text } from '../../domain/text.js';
import { api, byId } from '../api/client.js';
import { LIST, useApi } from '../api/queries.js';
import type { Member } from '../api/types.js';
import { TagList } from '../customers/record.js';
import { useAction } from '../ui/ActionButton.js';
import { PagedTable, type Column } from '../ui/DataTable.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Noted } from '../ui/Facts.js';
import { Field } from '../ui/Field.js';
import { ImportButton } from '../ui/ImportButton.js';
import { Initial } from '../ui/Initial.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager } from '../ui/Paged.js';
import { asFilter, DepartmentSelect } from '../ui/pickers.js';
import { NO_MATCH, useSearch } from '../ui/SearchBox.js';
import { dotted, figure, listed, optionsOf, t } from '../words/language.js';
import { departmentName, ROLE_NAMES, WORDS } from '../words/names.js';
import { TITLES } from '../words/titles.js';
import { LiftSuspensionButton } from './LiftSuspensionButton.js';
import { EditMemberButton, patchMember, SKILLS } from './MemberDialog.js';

const STATUSES: Record<Member['status'], Text> = {
  active: { zh: '在职', en: 'Active' },
  disabled: { zh: '已禁用', en: 'Disabled' },
  not_activated: { zh: '未激活', en: 'Not activated' },
  quit: { zh: '已退出企业', en: 'Quit' },
  missing: { zh: '已删除或不可见', en: 'Deleted or out of sight' },
  departed: { zh: '已离职', en: 'Departed' },
};

const NOT_DEPARTED = MEMBER_STATUSES.filter((status) => status !== 'departed');

const ACCEPTING = { zh: '接收新客户', en: 'Accepting' };

function standingOf({
  status,
  reportedDepartedAt,
  canServe,
  suspendedUntil,
  onLeave,
}: Member): [string, Text] {
  if (status !== 'active') return ['default', STATUSES[status]];
  if (reportedDepartedAt) return ['error', { zh: '人事已报离职', en: 'Reported as gone' }];
  if (!canServe) return ['default', { zh: '无客户联系权限', en: 'May not have customers' }];
  if (suspendedUntil) return ['error', { zh: '暂停接收', en: 'Suspended' }];
  return onLeave ? ['orange', { zh: '休假中', en: 'On leave' }] : ['success', STATUSES.active];
}

function Standing({ member }: { member: Member }) {
  const [colour, name] = standingOf(member);
  return (
    <div className="row">
      <Tag color={colour}>{t(name)}</Tag>
      {member.suspendedUntil && <LiftSuspensionButton userid={member.userid} />}
    </div>
  );
}

function AcceptingSwitch({ member: { userid, name, accepting, status, canServe } }: { member: Member }) {
  const change = useAction({ act: (wanted: boolean) => patchMember(userid, { accepting: wanted }) });
  if (status === 'departed' || !canServe) return <span className="faint">—</span>;
  return (
    <Switch
      aria-label={dotted(t(ACCEPTING), name)}
      checked={accepting}
      loading={change.isPending}
      onChange={(wanted) => change.mutate(wanted)}
    />
  );
}

const COLUMNS: [Column<Member>, ...Column<Member>[]] = [
  {
    title: WORDS.member,
    cell: ({ name, departmentNames, role, leads }) => (
      <div className="item">
        <Initial name={name} />
        <Noted
          note={dotted(
            listed(departmentNames.map(departmentName)),
            t(ROLE_NAMES[role ?? (leads.length > 0 ? 'manager' : 'member')]),
          )}
        >
          <span className="strong">{name}</span>
        </Noted>
      </div>
    ),
  },
  { title: WORDS.state, cell: (member) => <Standing member={member} /> },
  {
    title: { zh: '客户 / 上限', en: 'Customers / cap' },
    cell: ({ holding, effectiveCaps }) => (
      <span className="nowrap">
        {figure(holding)} <span className="muted">/ {figure(effectiveCaps.holding)}</span>
      </span>
    ),
  },
  {
    title: WORDS.covers,
    cell(member) {
      const skills = SKILLS.flatMap(({ name }) => member[name]);
      return skills.length > 0 && <TagList tags={skills} />;
    },
  },
  { title: ACCEPTING, width: 120, cell: (member) => <AcceptingSwitch member={member} /> },
];

const DepartmentButton = ({ department }: { department?: number }) => (
  <DialogButton
    label={t({ zh: '按部门设置', en: 'Set a department' })}
    okText={t(WORDS.save)}
    initialValues={{ id: department, accepting: false }}
    act={({ id, accepting }: { id: number; accepting: boolean }) =>
      api.PATCH('/v1/departments/{id}/members', { ...byId(id), body: { accepting } })
    }
    done={t(WORDS.saved)}
  >
    <Field
      name="id"
      label={WORDS.department}
      hint={{ zh: '包含其下级部门。', en: 'With the departments below it.' }}
      isRequired
    >
      <DepartmentSelect />
    </Field>
    <Field name="accepting" label={ACCEPTING}>
      <Radio.Group
        options={[
          { value: false, label: t({ zh: '全员不接收', en: 'Nobody accepts' }) },
          { value: true, label: t({ zh: '全员接收', en: 'Everybody accepts' }) },
        ]}
      />
    </Field>
  </DialogButton>
);

export default function MembersPage() {
  const { search, searchBox } = useSearch({ zh: '搜索姓名', en: 'Search by name' });
  const [department, setDepartment] = useState<number>();
  const [status, setStatus] = useState<Member['status']>();
  const pager = usePager([search, department, status]);
  const query = useApi(
    'get',
    '/v1/members',
    { params: { query: { search, department, status: status ? [status] : NOT_DEPARTED, ...pager.query } } },
    LIST,
  );
  return (
    <Page
      title={t(TITLES.members)}
      about={t({
        zh: '名单来自企业微信。在这里设置谁接收客户、接收哪些、接收多少。',
        en: 'The list comes from WeCom. Set here who receives customers, which, and how many.',
      })}
      actions={
        <>
          <DepartmentButton department={department} />
          <ImportButton subject="members" />
        </>
      }
    >
      <Panel>
        <div className="row">
          {searchBox}
          <DepartmentSelect {...asFilter(WORDS.department)} value={department} onChange={setDepartment} />
          <Select
            {...asFilter(WORDS.state)}
            options={optionsOf(STATUSES)}
            value={status}
            onChange={setStatus}
          />
        </div>
        <PagedTable
          {...{ query, pager }}
          idOf={({ userid }) => userid}
          empty={NO_MATCH}
          columns={COLUMNS}
          actions={(member) => member.status !== 'departed' && <EditMemberButton member={member} />}
        />
      </Panel>
    </Page>
  );
}
