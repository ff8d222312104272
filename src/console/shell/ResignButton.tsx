/** The demo's one control. */
import { useNavigate } from 'react-router';
import { api } from '../api/client.js';
import { useApi } from '../api/queries.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Field } from '../ui/Field.js';
import { Picker } from '../ui/pickers.js';
import { dotted, t } from '../words/language.js';
import { counted } from '../words/names.js';

function LeaverField() {
  const staff = useApi('get', '/demo/members');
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
      act={(body: { userid: string }) => api.POST('/demo/resign', { body })}
      done={t({ zh: '已离职，交接批次马上出现', en: 'Resigned. The batch appears in a moment.' })}
      onDone={() => navigate('/batches')}
    >
      <LeaverField />
    </DialogButton>
  );
}
