/** The demo's one control. Its routes are no part of the API, so the OpenAPI document does not describe them. */
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { send } from '../api/client.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Field } from '../ui/Field.js';
import { Picker } from '../ui/pickers.js';
import { dotted, t } from '../words/language.js';
import { counted } from '../words/names.js';

interface Staff {
  items: { userid: string; name: string; department: string; customers: number; groups: number }[];
}

const readStaff = async () => (await (await send(new Request('/demo/members'))).json()) as Staff;

const resign = (member: { userid: string }) =>
  send(
    new Request('/demo/resign', {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(member),
    }),
  );

function LeaverField() {
  const staff = useQuery({ queryKey: ['demo staff'], queryFn: readStaff });
  const options = staff.data?.items.map(({ userid, name, department, customers, groups }) => ({
    value: userid,
    label: name,
    note: dotted(department, counted(customers, 'customer'), counted(groups, 'group')),
  }));
  return (
    <Field
      name="userid"
      isRequired
      label={{ zh: '谁要离职', en: 'Who resigns' }}
      hint={{
        zh: '模拟的企业微信会删除这位员工，其客户和客户群随即进入离职继承。',
        en: 'The simulated WeCom deletes this member, and the hand-over of their customers and groups begins.',
      }}
    >
      <Picker query={staff} options={options} />
    </Field>
  );
}

export default function ResignButton() {
  const navigate = useNavigate();
  return (
    <DialogButton
      size="small"
      label={t({ zh: '模拟员工离职', en: 'Make someone resign' })}
      okText={t({ zh: '确认离职', en: 'Resign' })}
      act={resign}
      done={t({ zh: '已离职，交接批次马上出现', en: 'Resigned. The batch appears in a moment.' })}
      onDone={() => navigate('/batches')}
    >
      <LeaverField />
    </DialogButton>
  );
}
