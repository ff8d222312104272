import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { pino } from 'pino';
import sql from 'sql-template-tag';
import { createAccess } from '../../src/api/access/index.js';
import { answerWithProblem } from '../../src/api/problems.js';
import type { Route } from '../../src/api/route.js';
import { serveRoutes } from '../../src/api/serveRoutes.js';
import { startSimulator } from '../../src/simulator/index.js';
import { createWeComClient } from '../../src/wecom/client.js';
import { memoryTokens } from '../../src/wecom/tokens.js';
import { createTestDatabase } from '../support/servers.js';

export const ADMIN_KEY = 'the-admin-key-of-this-test';

interface Call {
  method?: string;
  body?: unknown;
  headers?: Record<string, string>;
}

/** A caller who keeps one cookie, as a browser would, and follows no redirect. */
export class Visitor {
  cookie = '';

  constructor(
    private readonly origin: string,
    readonly headers: Record<string, string> = {},
  ) {}

  async call(path: string, { method = 'GET', body, headers }: Call = {}) {
    const response = await fetch(new URL(path, this.origin), {
      method,
      redirect: 'manual',
      headers: { cookie: this.cookie, 'content-type': 'application/json', ...this.headers, ...headers },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const setCookie = response.headers.get('set-cookie') ?? '';
    this.cookie = setCookie.split(';')[0] || this.cookie;
    const text = await response.text();
    const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
    return {
      status: response.status,
      location: response.headers.get('location') ?? '',
      setCookie,
      text,
      json,
    };
  }

  post = (path: string, body?: unknown) => this.call(path, { method: 'POST', body });
  patch = (path: string, body: unknown) => this.call(path, { method: 'PATCH', body });
  delete = (path: string) => this.call(path, { method: 'DELETE' });
}

/** These routes behind the real sign-in, with a database and a simulator of their own and no Temporal. */
export async function startSite(routes: Route[], { publicUrl }: { publicUrl?: string } = {}) {
  const [{ db, drop }, simulator] = await Promise.all([createTestDatabase(), startSimulator()]);
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { corpId, agentId, secret } = simulator.credentials;
  const timeoutMs = 10_000;
  const clock = {
    aheadMs: 0,
    now: () => new Date(Date.now() + clock.aheadMs),
  };
  const services = {
    db,
    clock,
    wecom: createWeComClient({
      apiUrl: simulator.url,
      corpId,
      agentId,
      secret,
      timeoutMs,
      tokens: memoryTokens(),
    }),
    log: pino({ level: 'error' }),
    wecomTimeoutMs: timeoutMs,
    publicUrl: publicUrl ?? url,
  };
  const access = createAccess({ services, adminKey: ADMIN_KEY, corpId, agentId, loginOrigin: simulator.url });
  const config = {
    corpId,
    temporalUiUrl: null,
    temporalNamespace: 'default',
    callbacks: {},
  };
  const api = serveRoutes(routes, { services, config, authenticate: access.authenticate });
  server.on('request', express().use(access.router, api).use(answerWithProblem(services.log)));

  const visitor = (headers?: Record<string, string>) => new Visitor(url, headers);
  const withKey = (key: string) => visitor({ authorization: `Bearer ${key}` });

  /** Goes to the simulator's sign-in page, picks the member, and comes back. */
  async function passWeCom(browser: Visitor, userid: string, query = '') {
    const page = new URL((await browser.call(`/auth/sign-in${query}`)).location);
    assert.equal(page.origin, simulator.url);
    page.searchParams.set('userid', userid);
    const back = new URL((await fetch(page, { redirect: 'manual' })).headers.get('location')!);
    return browser.call(back.pathname + back.search);
  }

  return {
    db,
    clock,
    services,
    simulator,
    access,
    visitor,
    withKey,
    admin: withKey(ADMIN_KEY),
    passWeCom,

    async signIn(userid: string) {
      const browser = visitor();
      assert.equal((await passWeCom(browser, userid)).location, '/');
      browser.headers['x-csrf-token'] = (await browser.call('/v1/me')).json.csrfToken;
      return browser;
    },

    /** In WeCom and in the local copy. Returns the id. */
    async addMember(
      userid: string,
      { name = userid, departments = [1], leads = [], role = null } = {} as any,
    ) {
      simulator.addMember(userid, { name, silent: true });
      const { id } = await db.one<{ id: number }>(sql`
        insert into members (userid, name, status, status_since, read_at, departments, leads, role, can_serve)
        values (${userid}, ${name}, 'active', now(), now(), ${departments}, ${leads}, ${role}, true) returning id`);
      return id;
    },

    async stop() {
      server.close().closeAllConnections();
      await Promise.all([simulator.close(), drop()]);
    },
  };
}

export type Site = Awaited<ReturnType<typeof startSite>>;

/** What a command prints on standard output. */
export async function printedBy(command: () => Promise<void>): Promise<string> {
  const { log, error } = console;
  const lines: unknown[] = [];
  Object.assign(console, { log: (line: unknown) => lines.push(line), error: () => undefined });
  await command().finally(() => Object.assign(console, { log, error }));
  return lines.join('\n');
}
