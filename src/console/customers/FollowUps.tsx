import { Button, Input } from 'antd';
import { useState } from 'react';
import { api, byId } from '../api/client.js';
import { LIST, useApi } from '../api/queries.js';
import type { Customer } from '../api/types.js';
import { useAction } from '../ui/ActionButton.js';
import { Noted } from '../ui/Facts.js';
import { Panel } from '../ui/Page.js';
import { PagedList, usePager } from '../ui/Paged.js';
import { dotted, t } from '../words/language.js';
import { actorName } from '../words/names.js';
import { timeText } from '../words/time.js';

function Composer({ id }: { id: string }) {
  const [text, setText] = useState('');
  const add = useAction({
    act: (body: { text: string }) => api.POST('/v1/customers/{id}/follow-ups', { ...byId(id), body }),
    onDone: () => setText(''),
  });
  const prompt = t({ zh: '记下这次沟通的要点', en: 'What came of the talk?' });
  return (
    <div className="stack close">
      <Input.TextArea
        autoSize={{ minRows: 2 }}
        maxLength={5000}
        aria-label={prompt}
        placeholder={prompt}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <div className="row">
        <Button
          type="primary"
          disabled={!text.trim()}
          loading={add.isPending}
          onClick={() => add.mutate({ text })}
        >
          {t({ zh: '添加跟进', en: 'Add a follow-up' })}
        </Button>
      </div>
    </div>
  );
}

export function FollowUps({ customer: { id, erasedAt } }: { customer: Customer }) {
  const pager = usePager([id], 10);
  const query = useApi(
    'get',
    '/v1/customers/{id}/follow-ups',
    { params: { path: { id }, query: pager.query } },
    LIST,
  );
  return (
    <Panel title={t({ zh: '跟进记录', en: 'Follow-ups' })}>
      {!erasedAt && <Composer id={id} />}
      <PagedList {...{ query, pager }} empty={t({ zh: '还没有跟进记录', en: 'No follow-ups yet' })}>
        {({ text, author, authorName, createdAt }) => (
          <Noted note={dotted(actorName(author, authorName), timeText(createdAt))}>
            <span className="prose">{text}</span>
          </Noted>
        )}
      </PagedList>
    </Panel>
  );
}
