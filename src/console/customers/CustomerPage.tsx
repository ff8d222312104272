import { Input } from 'antd';
import { Link, useParams } from 'react-router';
import { api, byId } from '../api/client.js';
import { LIST, useApi } from '../api/queries.js';
import type { Customer } from '../api/types.js';
import { useSession } from '../shell/session.js';
import { outlookOf, StateName } from '../transfers/TransferState.js';
import { DialogButton } from '../ui/DialogButton.js';
import { Noted } from '../ui/Facts.js';
import { Field } from '../ui/Field.js';
import { LinkButton } from '../ui/LinkButton.js';
import { Loaded } from '../ui/Loaded.js';
import { Page, Panel } from '../ui/Page.js';
import { PagedList, usePager } from '../ui/Paged.js';
import { dotted, optionsOf, t } from '../words/language.js';
import { ATTRIBUTE_NAMES, customerName, WORDS } from '../words/names.js';
import { timeText } from '../words/time.js';
import { TITLES } from '../words/titles.js';
import { FollowUps } from './FollowUps.js';
import { CustomerFacts } from './record.js';

const EDITABLE = {
  ...ATTRIBUTE_NAMES,
  company: WORDS.company,
  externalId: { zh: '外部系统编号', en: 'Id in your own system' },
};
type Settings = Pick<Customer, keyof typeof EDITABLE>;

const CAUSES = {
  transfer: { zh: '经交接', en: 'By a hand-over' },
  wecom: { zh: '在企业微信中变更', en: 'Changed in WeCom' },
  review: { zh: '对账后更正', en: 'Corrected after a reconciliation' },
};

function EditButton({ customer }: { customer: Customer }) {
  const changed = (values: Settings) =>
    Object.fromEntries(
      optionsOf(EDITABLE).flatMap(({ value: key }) =>
        values[key] === customer[key] ? [] : [[key, values[key]?.trim() || null]],
      ),
    );
  return (
    <DialogButton<Settings, unknown>
      label={t(WORDS.edit)}
      okText={t(WORDS.save)}
      initialValues={customer}
      act={(values) => api.PATCH('/v1/customers/{id}', { ...byId(customer.id), body: changed(values) })}
      done={t(WORDS.saved)}
    >
      <div className="fields">
        {Object.entries(EDITABLE).map(([name, label]) => (
          <Field key={name} name={name} label={label}>
            <Input maxLength={200} />
          </Field>
        ))}
      </div>
    </DialogButton>
  );
}

function Buttons({ customer }: { customer: Customer }) {
  const { me, isManager, isAdmin } = useSession();
  const { id, relations, erasedAt } = customer;
  const giver = relations.find(({ owner }) => owner === me.userid) ?? (isManager ? relations[0] : undefined);
  return (
    <>
      {giver && (
        <LinkButton
          to={`/handover?${new URLSearchParams({ from: giver.owner, name: giver.ownerName, customer: id }).toString()}`}
        >
          {t({ zh: '交给同事', en: 'Hand over' })}
        </LinkButton>
      )}
      {isManager && !erasedAt && <EditButton customer={customer} />}
      {isAdmin && !erasedAt && (
        <DialogButton
          danger
          label={t({ zh: '清除个人信息', en: 'Erase personal data' })}
          act={() => api.POST('/v1/customers/{id}/erase', byId(id))}
          done={t({ zh: '已清除', en: 'Erased' })}
        >
          {t({
            zh: '这位客户在本系统中的名称、备注和跟进记录将被永久清除，无法恢复。',
            en: 'This customer’s name, remarks and follow-ups are erased from Handover for good.',
          })}
        </DialogButton>
      )}
    </>
  );
}

function Ownership({ id }: { id: string }) {
  const pager = usePager([id]);
  const query = useApi(
    'get',
    '/v1/customers/{id}/timeline',
    { params: { path: { id }, query: pager.query } },
    LIST,
  );
  const open = useApi('get', '/v1/transfers', {
    params: { query: { customer: id, state: ['pending', 'initiated', 'retrying', 'manual'] } },
  });
  const nobody = t({ zh: '无人', en: 'Nobody' });
  return (
    <Panel title={t({ zh: '归属变更', en: 'Changes of owner' })}>
      <Loaded query={open}>
        {({ items }) =>
          items.map((transfer) => (
            <div key={transfer.id} className="quote item">
              <Noted note={outlookOf(transfer)}>
                <Link
                  to={`/batches/${transfer.batch}`}
                >{`${transfer.fromName} → ${transfer.toName ?? t(WORDS.undecided)}`}</Link>
              </Noted>
              <StateName transfer={transfer} />
            </div>
          ))
        }
      </Loaded>
      <PagedList
        {...{ query, pager }}
        empty={t({ zh: '负责人还没有变更过', en: 'The owner has not changed' })}
      >
        {({ fromName, toName, cause, occurredAt }) => (
          <Noted
            note={dotted(t(CAUSES[cause]), timeText(occurredAt))}
          >{`${fromName ?? nobody} → ${toName ?? nobody}`}</Noted>
        )}
      </PagedList>
    </Panel>
  );
}

export default function CustomerPage() {
  const query = useApi('get', '/v1/customers/{id}', byId(useParams().id ?? ''));
  const { data } = query;
  return (
    <Page
      title={data ? customerName(data.name) : t(WORDS.customer)}
      back={{ to: '/customers', label: t(TITLES.customers) }}
      actions={data && <Buttons customer={data} />}
    >
      <Loaded query={query}>
        {(customer) => (
          <div className="columns">
            <div className="stack">
              <Panel title={t(WORDS.profile)}>
                <CustomerFacts customer={customer} />
              </Panel>
              <Ownership id={customer.id} />
            </div>
            <FollowUps customer={customer} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
