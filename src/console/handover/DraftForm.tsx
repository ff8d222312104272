import { Button, Form, Input, Radio } from 'antd';
import { useSearchParams } from 'react-router';
import { MAX_NOTICE_LENGTH } from '../../domain/wecomRules.js';
import { useSession } from '../shell/session.js';
import { OverrideField, ReceiverField } from '../transfers/ReceiverFields.js';
import { CheckField, Field } from '../ui/Field.js';
import { Panel } from '../ui/Page.js';
import { MemberSelect, TagSelect } from '../ui/pickers.js';
import { WhenInput } from '../ui/WhenInput.js';
import { optionsOf, t } from '../words/language.js';
import { WORDS } from '../words/names.js';
import { HoldingPicker } from './HoldingPicker.js';
import { kindsOf, type Draft } from './request.js';

const PICKED = { zh: '逐个挑选', en: 'Pick' };
const NONE = { zh: '不交接', en: 'None' };
const CUSTOMERS_BY = optionsOf({
  all: WORDS.all,
  tags: { zh: '按标签', en: 'By tag' },
  picked: PICKED,
  none: NONE,
});
const GROUPS_BY = optionsOf({ all: WORDS.all, picked: PICKED, none: NONE });
const AT_LEAST_ONE = [{ required: true, message: t({ zh: '请至少选择一个', en: 'Pick at least one' }) }];

export function DraftForm({ onDone }: { onDone: (draft: Draft) => void }) {
  const { me, isManager } = useSession();
  const [params] = useSearchParams();
  const [form] = Form.useForm<Draft>();
  // A customer's record links here with its owner and itself.
  const [owner, customer] = [params.get('from'), params.get('customer')];
  const initial: Draft = {
    from: (isManager ? owner : me.userid) ?? '',
    customersBy: customer ? 'picked' : 'all',
    customers: customer ? [customer] : [],
    groupsBy: 'none',
  };
  const draft =
    (Form.useWatch((values: Draft) => values, { form, preserve: true }) as Draft | undefined) ?? initial;
  const { from, to, customersBy, groupsBy } = draft;
  return (
    <Form<Draft>
      form={form}
      name="handover"
      layout="vertical"
      className="stack"
      requiredMark={false}
      scrollToFirstError
      initialValues={{ ...initial, from: initial.from || undefined }}
      onFinish={onDone}
    >
      <Panel title={t({ zh: '交接什么', en: 'What to hand over' })}>
        <div>
          <Field name="from" label={WORDS.giver} isRequired hidden={!isManager}>
            {isManager ? (
              <MemberSelect
                statuses={['active', 'disabled']}
                known={owner ? { userid: owner, name: params.get('name') ?? '' } : undefined}
                onChange={() => form.setFieldsValue({ customers: [], groups: [], to: undefined })}
              />
            ) : (
              <Input />
            )}
          </Field>
          <Field name="customersBy" label={WORDS.customer}>
            <Radio.Group optionType="button" options={CUSTOMERS_BY} />
          </Field>
          {customersBy === 'tags' && (
            <Field name="tags" label={{ zh: '带有以下任一标签', en: 'With any of these tags' }} isRequired>
              <TagSelect mode="multiple" />
            </Field>
          )}
          {from && customersBy === 'picked' && (
            <Form.Item name="customers" rules={AT_LEAST_ONE}>
              <HoldingPicker kind="customer" owner={from} />
            </Form.Item>
          )}
          <Field
            name="groupsBy"
            label={WORDS.group}
            hint={{
              zh: '交接客户不会连带转移客户群，需要的话请一并选择。',
              en: 'Moving customers never moves a group. Choose groups too if they should go.',
            }}
          >
            <Radio.Group optionType="button" options={GROUPS_BY} />
          </Field>
          {from && groupsBy === 'picked' && (
            <Form.Item name="groups" rules={AT_LEAST_ONE}>
              <HoldingPicker kind="group" owner={from} />
            </Form.Item>
          )}
        </div>
      </Panel>
      <Panel title={t({ zh: '交给谁', en: 'To whom' })}>
        <div>
          <ReceiverField giver={from} isOptional />
          {to && (
            <CheckField name="consent" label={{ zh: '先征得接替人同意', en: 'Ask the receiver first' }} />
          )}
          {to && isManager && <OverrideField />}
          <Field name="note" label={WORDS.note}>
            <Input.TextArea
              rows={2}
              maxLength={2000}
              placeholder={t({ zh: '写给接替人，客户看不到', en: 'For the receiver. No customer sees it.' })}
            />
          </Field>
          {customersBy !== 'none' && (
            <Field name="message" label={WORDS.customerMessage}>
              <Input.TextArea
                rows={2}
                maxLength={MAX_NOTICE_LENGTH}
                showCount
                placeholder={t({
                  zh: '不填则使用企业微信的默认通知',
                  en: 'Without one, WeCom sends its own.',
                })}
              />
            </Field>
          )}
          <Field
            name="startAt"
            label={{ zh: '发起时间', en: 'Start' }}
            hint={{ zh: '不填则尽快发起。', en: 'Without one, as soon as possible.' }}
          >
            <WhenInput hasTime />
          </Field>
        </div>
      </Panel>
      <div className="row">
        <Button type="primary" size="large" htmlType="submit" disabled={kindsOf(draft).length === 0}>
          {t({ zh: '下一步：预览', en: 'Next: preview' })}
        </Button>
      </div>
    </Form>
  );
}
