/** Selects over the corp's people, departments and tags. */
import { Select, type SelectProps } from 'antd';
import { useState } from 'react';
import { distinct } from '../../domain/sets.js';
import type { Text } from '../../domain/text.js';
import { errorText } from '../api/client.js';
import { useColleagues, useDepartments, useTags } from '../api/directory.js';
import { LIST, useApi } from '../api/queries.js';
import type { Member } from '../api/types.js';
import { counted, departmentName } from '../words/names.js';
import { dotted, t } from '../words/language.js';
import { useSettled } from './useSettled.js';

interface Option {
  value: string | number;
  label: string;
  note?: string;
}

type PickerProps<Value> = SelectProps<Value, Option>;

/** The props of a select that narrows a list, and has no label beside it. */
export const asFilter = (label: Text) => ({
  className: 'filter',
  allowClear: true,
  placeholder: t(label),
  'aria-label': t(label),
});

export function Picker<Value>({
  query,
  ...select
}: PickerProps<Value> & { query: { isPending: boolean; error: unknown } }) {
  return (
    <Select<Value, Option>
      showSearch={{ optionFilterProp: 'label' }}
      loading={query.isPending}
      notFoundContent={query.error ? errorText(query.error) : undefined}
      popupMatchSelectWidth={select.className === 'filter' ? 280 : true}
      optionRender={({ data: { label, note } }) => (
        <>
          {label} <span className="muted small">{note}</span>
        </>
      )}
      labelRender={({ label }) =>
        label ?? (query.isPending ? '…' : t({ zh: '已不可选', en: 'No longer available' }))
      }
      {...select}
    />
  );
}

/** Anyone in the corp who may receive customers. */
export function ColleagueSelect<Value = string>({
  except,
  ...select
}: PickerProps<Value> & { except?: string }) {
  const colleagues = useColleagues();
  const names = new Map(useDepartments().data?.map(({ id, name }) => [id, name]));
  const options = colleagues.data
    ?.filter(({ userid }) => userid !== except)
    .map(({ userid, name, departments: [main = 0] }) => ({
      value: userid,
      label: name,
      note: names.get(main) ?? '',
    }));
  return <Picker query={colleagues} options={options} {...select} />;
}

interface MemberSelectProps extends PickerProps<string> {
  statuses?: Member['status'][];
  /** The name of the value that it starts with, which the first page of members may lack. */
  known?: { userid: string; name: string };
}

/** The members whom the caller manages. */
export function MemberSelect({ statuses: status, known, ...select }: MemberSelectProps) {
  const [typed, setTyped] = useState('');
  const search = useSettled(typed).trim() || undefined;
  const members = useApi('get', '/v1/members', { params: { query: { search, status, limit: 50 } } }, LIST);
  const options: Option[] = (members.data?.items ?? []).map(({ userid, name, departmentNames, holding }) => ({
    value: userid,
    label: name,
    note: dotted(departmentNames[0], counted(holding, 'customer')),
  }));
  if (known && !search && !options.some(({ value }) => value === known.userid)) {
    options.unshift({ value: known.userid, label: known.name });
  }
  return (
    <Picker
      query={members}
      options={options}
      showSearch={{ filterOption: false, onSearch: setTyped }}
      {...select}
    />
  );
}

export function DepartmentSelect<Value = number>(select: PickerProps<Value>) {
  const departments = useDepartments();
  const names = new Map(departments.data?.map(({ id, name }) => [id, name]));
  const options = departments.data?.map(({ id, name, parentId }) => ({
    value: id,
    label: departmentName(name),
    note: names.get(parentId ?? 0) ?? '',
  }));
  return <Picker query={departments} options={options} {...select} />;
}

export function TagSelect<Value = string>(select: PickerProps<Value>) {
  const tags = useTags();
  const groups = new Map(tags.data?.map(({ name, group }) => [name, group]));
  const options = [...groups].map(([name, group]) => ({ value: name, label: name, note: group }));
  return <Picker query={tags} options={options} labelRender={({ value }) => value} {...select} />;
}

/** Values of an attribute: typed freely, with the names of the corp's tags on offer. */
export function LabelsSelect(select: PickerProps<string[]>) {
  const options = distinct(useTags().data?.map(({ name }) => name) ?? []).map((name) => ({
    value: name,
    label: name,
  }));
  return <Select mode="tags" tokenSeparators={[',', '，', '、']} options={options} {...select} />;
}
