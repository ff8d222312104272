import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express from 'express';
import pino from 'pino';
import { raw } from 'sql-template-tag';
import { answerWithProblem } from '../../src/api/problems.js';
import { customerRoutes } from '../../src/api/routes/customers.js';
import { groupRoutes } from '../../src/api/routes/groups.js';
import { importRoutes } from '../../src/api/routes/imports.js';
import { memberRoutes } from '../../src/api/routes/members.js';
import { policyRoutes } from '../../src/api/routes/policy.js';
import { serveRoutes } from '../../src/api/serveRoutes.js';
import type { Caller } from '../../src/domain/actor.js';
import { createTestDatabase } from '../support/servers.js';

export const NOW = new Date('2027-01-06T02:00:00Z');

const SEED = `
  insert into departments values (1, null, '公司'), (2, 1, '华东'), (3, 2, '上海'), (4, 1, '华南');
  insert into members (userid, name, status, departments, can_serve, status_since, read_at)
  select *, true, now(), now() from (values
    ('boss', '王总', 'active', '{2}'::int[]), ('ZhangSan', '张三', 'active', '{3}'), ('lisi', '李四', 'active', '{4}'),
    ('007', '赵七', 'active', '{4}'), ('gone', '钱八', 'departed', '{4}')) given;
  insert into tags values ('t1', '华东', '地区'), ('t2', '重点', '等级');
  insert into customers (id, name, remark, corp_name, unionid, tag_ids, add_way, source_state) values
    ('wmA', '陈小明', '老陈', '星海科技', 'uA', '{t2,t1}', 1, 'expo'), ('wmB', 'Anna 100%', null, null, null, '{}', 2, null),
    ('wmC', '明小陈', null, null, null, '{t1}', 3, null);
  insert into relations (customer_id, member_id, since) values ('wmA', 2, now()), ('wmB', 3, now()), ('wmC', 3, now());
  insert into groups (id, name, owner_id, since, dismissed_at) values
    ('wr1', '华东客户群', 2, now(), null), ('wr2', '华南客户群', 3, now(), null), ('wr3', '旧群', 2, now(), now());`;

const CALLERS = {
  key: { name: 'key:crm', role: 'admin', memberId: null, scope: null },
  boss: { name: 'boss', role: 'manager', memberId: 1, scope: [1, 2] },
  zhangsan: { name: 'ZhangSan', role: 'member', memberId: 2, scope: [2] },
  lisi: { name: 'lisi', role: 'member', memberId: 3, scope: [3] },
} satisfies Record<string, Omit<Caller, 'readOnly'>>;

type Who = keyof typeof CALLERS;

/** A small made-up company behind the routes of its records. */
export async function startCorp() {
  const { db, drop } = await createTestDatabase();
  await db.pool.query(SEED);
  const log = pino({ level: 'error' });
  const routes = [...policyRoutes, ...memberRoutes, ...customerRoutes, ...groupRoutes, ...importRoutes];
  const context: any = {
    services: { db, log, clock: { now: () => NOW } },
    authenticate: async (request: express.Request) => ({
      ...CALLERS[request.get('who') as Who],
      readOnly: false,
    }),
  };
  const server = express().use(serveRoutes(routes, context), answerWithProblem(log)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function as(who: Who, headers: Record<string, string> = {}) {
    const send = (method: string) => async (path: string, body?: object | string) => {
      const isFile = typeof body === 'string' || body instanceof Buffer;
      const response = await fetch(url + path, {
        method,
        headers: { who, 'accept-language': 'en', 'content-type': 'application/json', ...headers },
        body: isFile ? body : JSON.stringify(body),
      });
      const bytes = Buffer.from(await response.arrayBuffer());
      const isJson = response.headers.get('content-type')?.includes('json');
      return { status: response.status, body: isJson ? JSON.parse(bytes.toString()) : bytes };
    };
    return { get: send('GET'), post: send('POST'), patch: send('PATCH') };
  }

  return {
    ...as('key'),
    as,
    db,
    url,
    query: (statement: string) => db.rows<any>(raw(statement)),
    /** An unsent transfer of wmA from ZhangSan to lisi. */
    startTransfer: () =>
      db.pool.query(`
        insert into batches (kind, route, giver_id, workflow_id, send_at, note, created_by, created_at)
        values ('in_service', 'on_job', 2, 'w', now(), '陈小明在等报价', 'boss', now());
        insert into transfers (batch_id, giver_id, customer_id, route, receiver_id, created_at)
        values (1, 2, 'wmA', 'on_job', 3, now())`),
    async stop() {
      server.close().closeAllConnections();
      await drop();
    },
  };
}

export type Corp = Awaited<ReturnType<typeof startCorp>>;

/** Gives each test of the suite a company of its own. */
export function useCorp(): Corp {
  const corp = {} as Corp;
  beforeEach(async () => void Object.assign(corp, await startCorp()));
  afterEach(() => corp.stop());
  return corp;
}

export const pluck = (reply: { body: { items: any[] } }, field: string) =>
  reply.body.items.map((item) => item[field]);
