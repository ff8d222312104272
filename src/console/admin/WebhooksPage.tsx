import { Input, InputNumber, Select, Tag } from 'antd';
import type { FeedType } from '../../domain/feed.js';
import type { Text } from '../../domain/text.js';
import { api, byId, reply } from '../api/client.js';
import { LIVE_LIST, useApi } from '../api/queries.js';
import type { Schemas } from '../api/types.js';
import { PagedTable } from '../ui/DataTable.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Noted } from '../ui/Facts.js';
import { CheckField, Field } from '../ui/Field.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager } from '../ui/Paged.js';
import { dotted, listed, optionsOf, t } from '../words/language.js';
import { WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';
import { useSecretOnce } from './useSecretOnce.js';

type Webhook = Schemas['Webhook'];
type Settings = Pick<Webhook, 'url' | 'types' | 'enabled'>;

const EVENTS: Record<FeedType, Text> = {
  'customer.added': { zh: '新增客户', en: 'Customer added' },
  'customer.owner_changed': { zh: '客户更换负责人', en: 'Customer’s owner changed' },
  'customer.lost': { zh: '客户流失', en: 'Customer lost' },
  'group.owner_changed': { zh: '客户群更换群主', en: 'Group’s owner changed' },
  'transfer.needs_attention': { zh: '转接需人工介入', en: 'Transfer needs a person' },
  'batch.finished': { zh: '批次结束', en: 'Batch finished' },
  'sending.paused': { zh: '暂停转接', en: 'Sending paused' },
};

const ADDRESS = { zh: '接收地址', en: 'Address' };
const EVERY_EVENT = t({ zh: '全部事件', en: 'Every event' });

const fields = (
  <>
    <Field name="url" label={ADDRESS} isRequired>
      <Input inputMode="url" placeholder="https://" maxLength={2000} />
    </Field>
    <Field name="types" label={{ zh: '事件', en: 'Events' }}>
      <Select mode="multiple" options={optionsOf(EVENTS)} placeholder={EVERY_EVENT} />
    </Field>
    <CheckField name="enabled" label={{ zh: '启用', en: 'Enabled' }} />
  </>
);

function Health({ webhook: { enabled, failures, lastFailure, lag, retryAt } }: { webhook: Webhook }) {
  if (enabled && failures === 0) return <Tag color="success">{t({ zh: '正常', en: 'Working' })}</Tag>;
  const note = dotted(
    failures > 0 && lastFailure?.reason,
    lag > 0 && t({ zh: `积压 ${lag} 条`, en: `${lag} behind` }),
    enabled && retryAt && t({ zh: `${timeText(retryAt)} 重试`, en: `next try ${timeText(retryAt)}` }),
  );
  return (
    <Noted note={note}>
      <Tag color={enabled ? 'error' : 'default'}>
        {t(enabled ? { zh: '推送失败', en: 'Failing' } : { zh: '已停用', en: 'Disabled' })}
      </Tag>
    </Noted>
  );
}

const buttons = ({ id, deliveredTo, ...settings }: Webhook) => (
  <>
    <DialogButton
      size="small"
      label={t(WORDS.edit)}
      okText={t(WORDS.save)}
      initialValues={settings}
      act={(body: Settings) => api.PATCH('/v1/webhooks/{id}', { ...byId(id), body })}
      done={t(WORDS.saved)}
    >
      {fields}
    </DialogButton>
    <DialogButton
      size="small"
      label={t({ zh: '重新推送', en: 'Replay' })}
      act={(body: { from: number }) => api.POST('/v1/webhooks/{id}/replay', { ...byId(id), body })}
      done={t({ zh: '已开始重新推送', en: 'The replay has begun' })}
    >
      <Field
        name="from"
        isRequired
        label={{ zh: '从第几号事件开始', en: 'From event number' }}
        hint={{
          zh: `目前已推送到第 ${deliveredTo} 号。`,
          en: `All is delivered up to number ${deliveredTo}.`,
        }}
      >
        <InputNumber min={1} precision={0} />
      </Field>
    </DialogButton>
    <DialogButton
      danger
      size="small"
      label={t(WORDS.remove)}
      act={() => api.DELETE('/v1/webhooks/{id}', byId(id))}
      done={t({ zh: '已删除', en: 'Deleted' })}
    >
      {t({ zh: `将不再向 ${settings.url} 推送事件。`, en: `No more events go to ${settings.url}.` })}
    </DialogButton>
  </>
);

export default function WebhooksPage() {
  const pager = usePager();
  const query = useApi('get', '/v1/webhooks', { params: { query: pager.query } }, LIVE_LIST);
  const show = useSecretOnce(t({ zh: '用这个密钥验证推送的签名', en: 'Verify signatures with this secret' }));
  return (
    <Page
      title={t(TITLES.webhooks)}
      about={t({
        zh: '把归属变更等事件推送给你的其他系统。',
        en: 'Tell your other systems of changes of owner, and more.',
      })}
      actions={
        <DialogButton
          type="primary"
          label={t({ zh: '添加推送', en: 'New webhook' })}
          initialValues={{ enabled: true }}
          act={(body: Settings) => reply(api.POST('/v1/webhooks', { body }))}
          onDone={({ secret }) => show(secret)}
        >
          {fields}
        </DialogButton>
      }
    >
      <Panel>
        <PagedTable
          {...{ query, pager }}
          empty={t({ zh: '还没有设置推送', en: 'No webhooks yet' })}
          actions={buttons}
          columns={[
            {
              title: ADDRESS,
              cell: ({ url, types }) => (
                <Noted note={listed(types.map((type) => t(EVENTS[type]))) || EVERY_EVENT}>{url}</Noted>
              ),
            },
            { title: WORDS.state, width: 340, cell: (webhook) => <Health webhook={webhook} /> },
          ]}
        />
      </Panel>
    </Page>
  );
}
