import { Input } from 'antd';
import { CheckField, Field } from '../ui/Field.js';
import { ColleagueSelect } from '../ui/pickers.js';
import { t } from '../words/language.js';
import { WORDS } from '../words/names.js';

export interface ReceiverChoice {
  to: string;
  overrideCaps?: boolean;
}

export const ReceiverField = ({ giver, isOptional }: { giver?: string; isOptional?: boolean }) => (
  <Field name="to" label={WORDS.receiver} isRequired={!isOptional}>
    <ColleagueSelect except={giver} allowClear placeholder={isOptional && t(WORDS.byPolicy)} />
  </Field>
);

export const OverrideField = () => (
  <CheckField
    name="overrideCaps"
    label={{ zh: '允许超出接替人的上限', en: 'Allow it to exceed the receiver’s caps' }}
  />
);

export const ReceiverFields = (receiver: Parameters<typeof ReceiverField>[0]) => (
  <>
    <ReceiverField {...receiver} />
    <OverrideField />
  </>
);

export const DismissalField = () => (
  <Field
    name="note"
    isRequired
    label={{ zh: '关闭原因', en: 'Why' }}
    hint={{
      zh: '关闭后不再自动处理，原因会记入操作日志。',
      en: 'Nothing more is done about it. The note goes into the audit trail.',
    }}
  >
    <Input.TextArea rows={3} maxLength={1000} />
  </Field>
);
