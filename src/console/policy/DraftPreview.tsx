import { useQuery } from '@tanstack/react-query';
import { Alert } from 'antd';
import { useState } from 'react';
import { api, errorText, problemOf, reply } from '../api/client.js';
import { LIST, useApi } from '../api/queries.js';
import { PreviewItems, PreviewShares } from '../handover/PreviewView.js';
import { Loaded, Nothing } from '../ui/Loaded.js';
import { Panel } from '../ui/Page.js';
import { MemberSelect } from '../ui/pickers.js';
import { useSettled } from '../ui/useSettled.js';
import { t } from '../words/language.js';
import { SETTINGS } from './settings.js';

export type Patch = Record<string, unknown>;

/** Names each setting at fault as the form does. */
export function PolicyFailure({ error }: { error: unknown }) {
  if (!error) return null;
  const faults = (problemOf(error)?.errors ?? []).map(({ field = '', detail }) => {
    const setting = SETTINGS.find(({ path }) => field.startsWith(path.join('.')));
    return setting ? t(setting.label) + t({ zh: '：', en: ': ' }) + detail : detail;
  });
  return (
    <Alert
      type="error"
      showIcon
      title={<span className="prose">{faults.join('\n') || errorText(error)}</span>}
    />
  );
}

function Outcome({ from, patch, version }: { from: string; patch: Patch; version: number }) {
  const settled = useSettled(JSON.stringify(patch));
  const query = useQuery({
    queryKey: ['policy preview', from, settled, version],
    queryFn: () => reply(api.POST('/v1/previews', { body: { from, policy: JSON.parse(settled) as Patch } })),
    ...LIST,
  });
  if (problemOf(query.error)?.status === 400) return <PolicyFailure error={query.error} />;
  return (
    <Loaded query={query}>
      {(preview) => (
        <>
          <PreviewShares preview={preview} />
          <PreviewItems preview={preview} />
        </>
      )}
    </Loaded>
  );
}

export function DraftPreview(draft: { patch: Patch; version: number }) {
  const [chosen, choose] = useState<string>();
  const fullest = useApi('get', '/v1/overview', {}, { staleTime: 'static' }).data?.loads[0];
  const from = chosen ?? fullest?.member;
  const question = t({ zh: '假如这位同事现在离职', en: 'If this member left now' });
  return (
    <Panel
      title={t({ zh: '效果预览', en: 'Preview' })}
      about={t({
        zh: '随你的修改即时更新，不会真的分配。',
        en: 'It follows your edits, and assigns nothing.',
      })}
    >
      <div className="item">
        <span className="nowrap">{question}</span>
        <MemberSelect
          className="grow"
          aria-label={question}
          statuses={['active']}
          known={fullest && { userid: fullest.member, name: fullest.name }}
          value={from}
          onChange={choose}
        />
      </div>
      {from ? (
        <Outcome from={from} {...draft} />
      ) : (
        <Nothing>{t({ zh: '选择一位同事', en: 'Choose a member' })}</Nothing>
      )}
    </Panel>
  );
}
