import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { memoryRateLimit } from '../../src/wecom/rateLimit.js';
import { failing, failureOf, ok, useScriptedServer } from './scriptedServer.js';

const SEND = 'externalcontact/transfer_customer';
const request = { route: 'on_job', giver: 'amy', receiver: 'bo', customers: ['c1'], message: null };
const rows = (...pairs) => ({ customer: pairs.map(([id, errcode]) => ({ external_userid: id, errcode })) });

const tokens = { lease: async () => false, read: async () => ({ token: 'token-1', validForMs: 60_000 }) };

describe('WeCom client: transfers', () => {
  const wecom = useScriptedServer();
  const send = async (client = wecom.client()) => (await client.transferCustomers(request))[0];

  it('matches results by id, and knows nothing of an item that is left out', async () => {
    wecom.on(SEND, ok(rows(['c3', 40096], ['other', 0], ['c1', 0], ['c1', 40129])));
    assert.deepEqual(await wecom.client().transferCustomers({ ...request, customers: ['c1', 'c2', 'c3'] }), [
      { id: 'c1', action: 'accepted', errcode: 0 },
      { id: 'c2', action: 'unknown', errcode: null },
      { id: 'c3', action: 'gone', errcode: 40096 },
    ]);
  });

  it('gives a code the same action for the call and for an item', async () => {
    const expected = {
      check_parties: [40003, 60111, 46004, 60011, 60021, 50002],
      redecide: [40130],
      redecide_once: [40143, 40205],
      not_resigned: [40097, 90500],
      resigned: [90502],
      retry: [6000, 45035, 45009, 45033, 45036, 42001],
      in_progress: [40129, 40100, 90504, 90507, 90508],
      gone: [40131, 84061, 40096, 49008, 40050, 86003],
      receiver_full: [40099],
      receiver_unverified: [40098],
      receiver_not_activated: [41054],
      on_job_limit: [40128],
      config: [60020, 48002, 40001],
      unknown: [-1],
      human: [40058, 90503, 84073, 999999],
    };
    for (const [action, codes] of Object.entries(expected)) {
      for (const errcode of codes) {
        for (const reply of [failing(errcode, rows()), ok(rows(['c1', errcode]))]) {
          wecom.on(SEND, reply);
          const outcome = await send();
          assert.deepEqual([outcome.errcode, outcome.action], [errcode, action]);
        }
      }
    }
  });

  it('sends the message as raw UTF-8, in service only, and never an empty one', async () => {
    const resigned = 'externalcontact/resigned/transfer_customer';
    for (const endpoint of [SEND, resigned]) wecom.on(endpoint, ok(rows(['c1', 0])));
    const client = wecom.client();
    await client.transferCustomers({ ...request, message: '您好' });
    await client.transferCustomers({ ...request, message: '' });
    await client.transferCustomers({ ...request, route: 'resigned', message: '您好' });
    const bare = { handover_userid: 'amy', takeover_userid: 'bo', external_userid: ['c1'] };
    assert.match(wecom.asked(SEND)[0].raw, /"transfer_success_msg":"您好"/);
    assert.deepEqual([wecom.asked(SEND)[1].body, wecom.asked(resigned)[0].body], [bare, bare]);
  });

  it('takes a group that is not among the failures for accepted', async () => {
    wecom.on(
      'externalcontact/groupchat/transfer',
      ok({ failed_chat_list: [{ chat_id: 'g2', errcode: 90500 }] }),
    );
    assert.deepEqual(
      await wecom.client().transferGroups({ route: 'resigned', receiver: 'bo', groups: ['g1', 'g2'] }),
      [
        { id: 'g1', action: 'accepted', errcode: 0 },
        { id: 'g2', action: 'not_resigned', errcode: 90500 },
      ],
    );
  });

  const unclearReplies = {
    'system busy': () => failing(-1),
    HTML: (_, response) => void response.end('<html>token-1 hint</html>'),
    'HTTP 502': (_, response) => void response.writeHead(502).end('{"errcode":0}'),
    'a redirect': (_, response) => void response.writeHead(307, { location: '/cgi-bin/gettoken' }).end(),
    'no errcode': () => rows(['c1', 0]),
    'no list': () => ok(),
    'half a body': (_, response) => void response.write('{"errcode":0,"cus', () => response.destroy()),
    'a dropped connection': (_, response) => void response.destroy(),
    'a body that stalls': (_, response) => void response.write('{"errcode":0,'),
    silence: () => undefined,
  };
  for (const [name, handler] of Object.entries(unclearReplies)) {
    it(`after ${name}, a write is unknown and a read may be retried`, async () => {
      wecom.on(SEND, handler);
      wecom.on('user/list', handler);
      const client = wecom.client({ tokens, timeoutMs: 1000 });
      const [outcome, error] = await Promise.all([send(client), failureOf(client.listMembers(1))]);
      assert.deepEqual([outcome.action, error.action], ['unknown', 'retry']);
      assert.equal(wecom.asked(SEND).length, 1);
      assert.doesNotMatch(inspect(error), /token-1|hint|127\.0\.0\.1|cgi-bin/);
    });
  }

  it('does not trust a failed call that also accepts an item', async () => {
    wecom.on(SEND, failing(40099, rows(['c1', 0])));
    assert.equal((await send()).action, 'unknown');
  });

  it('may retry a write when nothing listens', async () => {
    await wecom.stop();
    assert.equal((await send(wecom.client({ tokens }))).action, 'retry');
  });

  it('never sends a write whose time ran out while it waited', async () => {
    let giveTurn;
    const turn = new Promise((resolve) => (giveTurn = resolve));
    wecom.on(SEND, ok(rows(['later', 0])));
    const client = wecom.client({ tokens, timeoutMs: 1000, limiter: { take: () => turn } });
    const outcomes = await Promise.all(Array.from({ length: 8 }, () => send(client)));
    assert.deepEqual(new Set(outcomes.map((outcome) => outcome.action)), new Set(['retry']));
    giveTurn(0);
    await client.transferCustomers({ ...request, customers: ['later'] });
    assert.deepEqual(
      wecom.asked(SEND).map(({ body }) => body.external_userid),
      [['later']],
    );
  });

  it('may retry a write when the shared state cannot be read', async () => {
    const limiter = { take: () => Promise.reject(new Error('database down')) };
    assert.equal((await send(wecom.client({ limiter }))).action, 'retry');
    assert.equal(wecom.asked(SEND).length, 0);
  });

  it('keeps the accepted items of a reply even if a block cannot be stored', async () => {
    const limiter = { ...memoryRateLimit(), block: () => Promise.reject(new Error('database down')) };
    wecom.on(SEND, ok(rows(['c1', 0], ['c2', 45009])));
    assert.deepEqual(
      await wecom.client({ limiter }).transferCustomers({ ...request, customers: ['c1', 'c2'] }),
      [
        { id: 'c1', action: 'accepted', errcode: 0 },
        { id: 'c2', action: 'retry', errcode: 45009, retryAfterMs: 60_000 },
      ],
    );
  });

  it('reports a fault in the set-up at either level, and its end', async () => {
    for (const reply of [failing(60020), ok(rows(['c1', 48002])), ok(rows(['c1', 0]))]) {
      wecom.on(SEND, reply);
      await send();
    }
    assert.deepEqual(
      wecom.reports.map(({ endpoint, errcode, action }) => [endpoint, errcode, action]),
      [
        [SEND, 60020, 'config'],
        [SEND, 48002, 'config'],
        [SEND, 0, 'ok'],
      ],
    );
  });
});
