import { Button } from 'antd';
import { useState } from 'react';
import { LIST, useApi } from '../api/queries.js';
import type { Schemas } from '../api/types.js';
import { Explanation } from '../transfers/Explanation.js';
import { Noted } from '../ui/Facts.js';
import { Page, Panel } from '../ui/Page.js';
import { PagedList, usePager } from '../ui/Paged.js';
import { NO_MATCH, useSearch } from '../ui/SearchBox.js';
import { dotted, t } from '../words/language.js';
import { customerName } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';

function Question({ transfer }: { transfer: Schemas['ExplainableTransfer'] }) {
  const [isAsked, setAsked] = useState(false);
  const { id, fromName, createdAt } = transfer;
  return (
    <div className="stack close">
      <div className="item">
        <Noted note={dotted(t({ zh: `原属${fromName}`, en: `Was ${fromName}’s` }), timeText(createdAt))}>
          <span className="strong">{transfer.groupName ?? customerName(transfer.customerName)}</span>
        </Noted>
        <Button aria-expanded={isAsked} onClick={() => setAsked(!isAsked)}>
          {t(isAsked ? { zh: '收起', en: 'Hide' } : { zh: '查看原因', en: 'Why?' })}
        </Button>
      </div>
      {isAsked && <Explanation id={id} />}
    </div>
  );
}

export default function WhyPage() {
  const { search, searchBox } = useSearch();
  const pager = usePager([search]);
  const query = useApi(
    'get',
    '/v1/explainable-transfers',
    { params: { query: { search, order: 'newest', ...pager.query } } },
    LIST,
  );
  return (
    <Page
      isNarrow
      title={t(TITLES.why)}
      about={t({
        zh: '本部门的每次分配都有理由。这里只说与你有关的那部分。',
        en: 'Every assignment in your department has a reason. You are told the part about you.',
      })}
    >
      <Panel>
        <div className="row">{searchBox}</div>
        <PagedList
          {...{ query, pager }}
          empty={
            search
              ? NO_MATCH
              : t({ zh: '本部门还没有分配过客户', en: 'Your department has assigned nobody yet' })
          }
        >
          {(transfer) => <Question transfer={transfer} />}
        </PagedList>
      </Panel>
    </Page>
  );
}
