import { DeleteOutlined, PlusOutlined } from '@ant-design/icons';
import { Button, Form } from 'antd';
import { DateTime } from 'luxon';
import type { Text } from '../../domain/text.js';
import { Field } from '../ui/Field.js';
import { WhenInput } from '../ui/WhenInput.js';
import { t } from '../words/language.js';
import { WORDS } from '../words/names.js';

/** A program may have set an instant. It shows as its day, and stays as it is unless it is edited. */
const asDay = (end?: string) => ({ value: end && DateTime.fromISO(end).toISODate() });

const End = ({ name, label }: { name: [number, string]; label: Text }) => (
  <Field className="grow" name={name} label={label} isRequired getValueProps={asDay}>
    <WhenInput />
  </Field>
);

export const LeaveFields = () => (
  <Form.List name="leave">
    {(periods, { add, remove }) => (
      <>
        {periods.map(({ key, name }) => (
          <div key={key} className="period">
            <End name={[name, 'from']} label={{ zh: '第一天', en: 'First day' }} />
            <End name={[name, 'to']} label={{ zh: '最后一天', en: 'Last day' }} />
            <Button
              type="text"
              aria-label={t(WORDS.remove)}
              icon={<DeleteOutlined />}
              onClick={() => remove(name)}
            />
          </div>
        ))}
        <Button block type="dashed" icon={<PlusOutlined aria-hidden />} onClick={() => add()}>
          {t({ zh: '添加休假', en: 'Add leave' })}
        </Button>
      </>
    )}
  </Form.List>
);
