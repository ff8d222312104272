import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { pino } from 'pino';
import { raw } from 'sql-template-tag';
import { createApp } from '../../src/api/app.js';
import { Refusal } from '../../src/domain/refusal.js';
import { credentials } from '../../src/simulator/credentials.js';
import { WeComError } from '../../src/wecom/api.js';
import { createTestDatabase } from '../support/servers.js';

export const NOW = new Date('2027-03-10T04:00:00Z');

const person = (name, role, memberId, scope) => ({ name, role, memberId, scope, readOnly: false });

/** Sales (department 2) is boss, ann, bob, cat and the leaver. Support (3) is chief and dan. */
const CALLERS = {
  admin: person('key:admin', 'admin', null, null),
  reader: { ...person('key:reader', 'admin', null, null), readOnly: true },
  boss: person('boss', 'manager', 1, [1, 2, 3, 4, 5]),
  ann: person('ann', 'member', 2, [2]),
  bob: person('bob', 'member', 3, [3]),
  cat: person('cat', 'member', 4, [4]),
  chief: person('chief', 'manager', 6, [6, 7]),
  dan: person('dan', 'member', 7, [7]),
};

const RANKED = `{"by":"ranking","field":{"by":"department","department":2},"decidedBy":"rotation","factors":[]}`;
const POOLED = `{"by":"pool","field":{"by":"department","department":2},"cause":"all_over_cap"}`;
const OFFERED = `{"by":"offer","field":{"by":"department","department":2}}`;

/** Batch 1 is the leaver's, with transfers 1 to 7. Batch 2, transfer 8, awaits bob's consent. */
const CORP = `
  insert into departments values (1, null, '公司'), (2, 1, '销售部'), (3, 1, '客服部');
  insert into members (userid, name, status, departments, can_serve, status_since, read_at)
  select userid, name, status, array[department], true, now(), now() from (values
    ('boss', '王总', 'active', 2), ('ann', '安娜', 'active', 2), ('bob', '包博', 'active', 2),
    ('cat', '曹婷', 'active', 2), ('Leaver', '李离', 'departed', 2), ('chief', '陈主管', 'active', 3),
    ('dan', '邓丹', 'active', 3)) as people (userid, name, status, department);
  insert into customers (id, name)
  select 'wm' || n, case n when 1 then '=1+1' else '客户' || n end from generate_series(1, 12) n;
  insert into relations (customer_id, member_id, since)
  select 'wm' || n, case when n = 1 or n > 7 then 2 else 5 end, now() from generate_series(1, 12) n;
  insert into batches (kind, route, giver_id, receiver_id, workflow_id, departed_at, gate, answer_by, send_at,
                       note, skipped, created_by, created_at) values
    ('departure', 'resigned', 5, null, 'departure/Leaver/1', '2027-03-09T03:00Z', null, null,
     '2027-03-09T03:05Z', null, '[]', 'system', '2027-03-09T03:00Z'),
    ('in_service', 'on_job', 2, 3, 'in-service/ann/2', null, 'consent', '2027-03-12T04:00Z', null, '周五前回电',
     '[{"subject":"wm2","problem":{"code":"not_givers"}}]', 'ann', '2027-03-10T03:00Z');
  update batches set first_sent_at = '2027-03-09T03:06Z' where id = 1;
  insert into transfers (batch_id, giver_id, customer_id, route, state, receiver_id, named_receiver_id, basis,
                         problem, waiting_for, pooled_at, deadline, closed_at, created_at) values
    (1, 5, 'wm1', 'resigned', 'completed', 2, null, '${RANKED}', null, null, null, null, '2027-03-09T16:30Z', now()),
    (1, 5, 'wm2', 'resigned', 'initiated', 3, null, '${RANKED}', null, null, null, now(), null, now()),
    (1, 5, 'wm3', 'resigned', 'manual', null, null, '${RANKED}', '{"code":"customer_refused"}', null, null, null, null, now()),
    (1, 5, 'wm4', 'resigned', 'pending', 3, null, '${RANKED}', null, null, null, null, null, now()),
    (1, 5, 'wm5', 'resigned', 'pending', null, null, '${POOLED}', null, 'claim', now(), null, null, now()),
    (1, 5, 'wm6', 'resigned', 'pending', null, null, '${OFFERED}', null, 'claim', null, null, null, now()),
    (1, 5, 'wm7', 'resigned', 'cancelled', null, null, null, '{"code":"gone"}', null, null, null, '2027-03-09T15:30Z', now()),
    (2, 2, 'wm8', 'on_job', 'pending', null, 3, null, null, null, null, null, null, now());
  insert into attempts (transfer_id, number, receiver_id, kind, reserved_at, route, sent_at) values
    (2, 1, 3, 'customer', now(), 'resigned', '2027-03-09T03:06Z'), (4, 1, 3, 'customer', now(), null, null);
  insert into transfer_steps (transfer_id, state, receiver_id, occurred_at) values
    (2, 'pending', 3, now()), (2, 'initiated', 3, now());`;

/** These tests are of what the API does by itself, so WeCom is down throughout. */
const unreachableWeCom = new Proxy(
  {},
  { get: (_, name) => () => Promise.reject(new WeComError(String(name), 'retry', null, 'no answer')) },
);

/** The API over a small corp, with no worker. A caller's key is their name. */
export async function startApi({ contacts = true } = {}) {
  const { db, drop } = await createTestDatabase();
  await db.pool.query(CORP);
  const { corpId, appToken, appAesKey, contactsToken, contactsAesKey } = credentials;
  const app = createApp({
    services: {
      db,
      wecom: unreachableWeCom,
      clock: { now: () => NOW },
      log: pino({ level: 'error' }),
      wecomTimeoutMs: 1000,
      publicUrl: 'https://handover.test',
    },
    config: {
      corpId,
      temporalUiUrl: 'https://temporal.test',
      temporalNamespace: 'default',
      callbacks: {
        app: { token: appToken, aesKey: appAesKey },
        contacts: contacts ? { token: contactsToken, aesKey: contactsAesKey } : undefined,
      },
    },
    access: {
      router: (_request, _response, next) => next(),
      async authenticate(request) {
        const caller = CALLERS[request.get('authorization')?.replace('Bearer ', '')];
        if (!caller) throw new Refusal('unauthenticated', 'wrong_key', { zh: '密钥有误', en: 'Wrong key' });
        return caller;
      },
    },
    metrics: async () => 'up 1\n',
  });
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  async function send(method, path, { as = 'admin', body = undefined, headers = {} } = {}) {
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${as}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  return {
    db,
    url,
    send,
    get: (path, options = {}) => send('GET', path, options),
    post: (path, body?, options = {}) => send('POST', path, { ...options, body }),
    sql: (statement: string) => db.rows<any>(raw(statement)),
    async stop() {
      server.close().closeAllConnections();
      await drop();
    },
  };
}

export type Api = Awaited<ReturnType<typeof startApi>>;

export const inEnglish = { headers: { 'accept-language': 'en-GB,en;q=0.9' } };

/** A problem's status, its code and the fields that it names. */
export const refusal = ({ status, body }) => [
  status,
  body.code,
  ...(body.errors ?? []).map(({ field }) => field),
];

export const idsIn = ({ body }) => body.items.map(({ id }) => id);
