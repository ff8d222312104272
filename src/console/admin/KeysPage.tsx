import { Input, Radio, Tag } from 'antd';
import { api, byId, reply } from '../api/client.js';
import { LIST, useApi } from '../api/queries.js';
import type { Schemas } from '../api/types.js';
import { PagedTable } from '../ui/DataTable.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Noted } from '../ui/Facts.js';
import { Field } from '../ui/Field.js';
import { Page, Panel } from '../ui/Page.js';
import { usePager } from '../ui/Paged.js';
import { optionsOf, t } from '../words/language.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';
import { useSecretOnce } from './useSecretOnce.js';

type ApiKey = Schemas['ApiKey'];

const NAME = { zh: '名称', en: 'Name' };
const ACCESS = { zh: '权限', en: 'Access' };
const LEVELS = { read: { zh: '只读', en: 'Read' }, write: { zh: '读写', en: 'Write' } };
const REVOKED = t({ zh: '已吊销', en: 'Revoked' });

function CreateButton() {
  const show = useSecretOnce(t({ zh: '密钥已创建', en: 'The key is made' }));
  return (
    <DialogButton
      type="primary"
      label={t({ zh: '新建密钥', en: 'New key' })}
      initialValues={{ access: 'read' }}
      act={(body: Pick<ApiKey, 'name' | 'access'>) => reply(api.POST('/v1/keys', { body }))}
      onDone={({ key }) => show(key)}
    >
      <Field name="name" label={NAME} isRequired>
        <Input maxLength={64} />
      </Field>
      <Field
        name="access"
        label={ACCESS}
        hint={{ zh: '读写密钥拥有管理员的全部权限。', en: 'A write key may do all that an admin may.' }}
      >
        <Radio.Group options={optionsOf(LEVELS)} />
      </Field>
    </DialogButton>
  );
}

const revokeButton = ({ id, name, revokedAt }: ApiKey) =>
  revokedAt ? (
    <Tag>{REVOKED}</Tag>
  ) : (
    <DialogButton
      danger
      size="small"
      label={t({ zh: '吊销', en: 'Revoke' })}
      act={() => api.DELETE('/v1/keys/{id}', byId(id))}
      done={REVOKED}
    >
      {t({
        zh: `使用“${name}”的程序将立即无法访问，且不能恢复。`,
        en: `Programs that use “${name}” lose access at once, and for good.`,
      })}
    </DialogButton>
  );

export default function KeysPage() {
  const pager = usePager();
  const query = useApi('get', '/v1/keys', { params: { query: pager.query } }, LIST);
  return (
    <Page
      title={t(TITLES.keys)}
      about={t({
        zh: '供客户管理、人事等其他系统调用接口。',
        en: 'For other systems, such as a CRM or HR, to call the API.',
      })}
      actions={<CreateButton />}
    >
      <Panel>
        <PagedTable
          {...{ query, pager }}
          empty={t({ zh: '还没有密钥', en: 'No keys yet' })}
          actions={revokeButton}
          columns={[
            {
              title: NAME,
              cell: ({ name, prefix }) => (
                <Noted note={<code>{prefix}…</code>}>
                  <span className="strong">{name}</span>
                </Noted>
              ),
            },
            { title: ACCESS, cell: ({ access }) => t(LEVELS[access]) },
            { title: { zh: '创建时间', en: 'Created' }, cell: ({ createdAt }) => timeText(createdAt) },
            {
              title: { zh: '最近使用', en: 'Last used' },
              cell: ({ lastUsedAt }) =>
                lastUsedAt ? timeText(lastUsedAt) : t({ zh: '从未使用', en: 'Never' }),
            },
          ]}
        />
      </Panel>
    </Page>
  );
}
