import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { WeComError } from '../../src/wecom/api.js';
import { createWeComClient } from '../../src/wecom/client.js';
import { memoryTokens } from '../../src/wecom/tokens.js';

export const SECRET = 'the-app-secret';
export const ok = (fields = {}) => ({ errcode: 0, errmsg: 'ok', ...fields });
export const failing = (errcode, fields = {}) => ({ errcode, errmsg: 'hint from 203.0.113.9', ...fields });

/**
 * A server for each test of the enclosing suite, for replies that a well-behaved WeCom would not give.
 * A handler returns the JSON reply, or nothing if it deals with the response itself.
 */
export function useScriptedServer() {
  let server;
  let handlers;
  let requests;
  const wecom = {
    url: '',
    reports: [],
    on(endpoint, handler) {
      handlers[endpoint] = typeof handler === 'function' ? handler : () => handler;
    },
    asked: (endpoint) => requests.filter((request) => request.endpoint === endpoint),
    client: (options = {}) =>
      createWeComClient({
        apiUrl: wecom.url,
        corpId: 'ww1',
        agentId: 7,
        secret: SECRET,
        timeoutMs: 20_000,
        tokens: memoryTokens(),
        onCall: (report) => wecom.reports.push(report),
        ...options,
      }),
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  beforeEach(async () => {
    requests = [];
    wecom.reports = [];
    handlers = {
      gettoken: () => ok({ access_token: `token-${wecom.asked('gettoken').length}`, expires_in: 7200 }),
    };
    server = createServer(async (incoming, response) => {
      const url = new URL(incoming.url, wecom.url);
      const raw = await text(incoming);
      const request = {
        endpoint: url.pathname.replace('/cgi-bin/', ''),
        query: Object.fromEntries(url.searchParams),
        body: raw ? JSON.parse(raw) : undefined,
        raw,
      };
      requests.push(request);
      const reply = await handlers[request.endpoint](request, response);
      if (reply) response.end(JSON.stringify(reply));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    wecom.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterEach(() => wecom.stop());
  return wecom;
}

export async function failureOf(call) {
  const error = await call.then(
    () => assert.fail('the call succeeded'),
    (thrown) => thrown,
  );
  assert.ok(error instanceof WeComError, String(error));
  return error;
}
