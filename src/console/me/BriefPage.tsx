import { useParams } from 'react-router';
import { byId } from '../api/client.js';
import { LIVE, useApi } from '../api/queries.js';
import { FollowUps } from '../customers/FollowUps.js';
import { CustomerFacts } from '../customers/record.js';
import { TransferState } from '../transfers/TransferState.js';
import { Facts } from '../ui/Facts.js';
import { Loaded } from '../ui/Loaded.js';
import { Page, Panel } from '../ui/Page.js';
import { t } from '../words/language.js';
import { holdingName, WORDS } from '../words/names.js';
import { TITLES } from '../words/titles.js';

const BRIEF = t({ zh: '交接简报', en: 'Hand-over brief' });

const AboutCustomer = ({ id }: { id: string }) => (
  <Loaded query={useApi('get', '/v1/customers/{id}', byId(id))}>
    {(customer) => (
      <>
        <Panel title={t(WORDS.profile)}>
          <CustomerFacts customer={customer} />
        </Panel>
        <FollowUps customer={customer} />
      </>
    )}
  </Loaded>
);

const AboutGroup = ({ id }: { id: string }) => (
  <Panel title={t(WORDS.group)}>
    <Loaded query={useApi('get', '/v1/groups/{id}', byId(id))}>
      {({ ownerName, memberCount, customerCount }) => (
        <Facts
          facts={[
            [{ zh: '群主', en: 'Owner' }, ownerName],
            [{ zh: '群人数', en: 'Members' }, memberCount],
            [{ zh: '其中客户', en: 'Of those, customers' }, customerCount],
          ]}
        />
      )}
    </Loaded>
  </Panel>
);

export default function BriefPage() {
  const query = useApi('get', '/v1/transfers/{id}', byId(Number(useParams().id)), LIVE);
  return (
    <Page
      isNarrow
      title={query.data ? holdingName(query.data) : BRIEF}
      back={{ to: '/me/incoming', label: t(TITLES.incoming) }}
    >
      <Loaded query={query}>
        {(transfer) => (
          <>
            <Panel title={BRIEF}>
              {transfer.note && <p className="quote">{transfer.note}</p>}
              <Facts
                facts={[
                  [WORDS.giver, transfer.fromName],
                  [WORDS.state, <TransferState transfer={transfer} />],
                  [WORDS.reason, transfer.reason],
                ]}
              />
            </Panel>
            {transfer.customer && <AboutCustomer id={transfer.customer} />}
            {transfer.group && <AboutGroup id={transfer.group} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
