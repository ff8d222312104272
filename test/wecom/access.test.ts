import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import sql from 'sql-template-tag';
import { HOUR, MINUTE } from '../../src/domain/clock.js';
import { sharedRateLimit, sharedTokens } from '../../src/store/wecomAccess.js';
import { CORP_RATE, memoryRateLimit } from '../../src/wecom/rateLimit.js';
import { memoryTokens } from '../../src/wecom/tokens.js';
import { createTestDatabase } from '../support/servers.js';
import { until } from '../support/until.js';
import { failing, failureOf, ok, SECRET, useScriptedServer } from './scriptedServer.js';

const nobody = ok({ userlist: [] });
const succeeds = (call) =>
  call.then(
    () => true,
    () => false,
  );
const times = (count, run) => Promise.all(Array.from({ length: count }, run));

describe('WeCom client: token and rate limit', () => {
  let database;
  before(async () => (database = await createTestDatabase()));
  after(() => database.drop());

  const stores = {
    'in memory': async () => ({ tokens: memoryTokens(), limiter: memoryRateLimit() }),
    'in PostgreSQL': async () => {
      await database.db.run(sql`truncate wecom_tokens, wecom_rate_limits`);
      return { tokens: sharedTokens(database.db), limiter: sharedRateLimit(database.db) };
    },
  };

  it("stays within WeCom's limits for any minute and any hour", () => {
    assert.ok(CORP_RATE.burst + MINUTE / CORP_RATE.intervalMs < 10_000);
    assert.ok(CORP_RATE.burst + HOUR / CORP_RATE.intervalMs < 150_000);
  });

  for (const [where, open] of Object.entries(stores)) {
    describe(where, () => {
      const wecom = useScriptedServer();
      const tokensAsked = () => wecom.asked('gettoken').length;
      let shared;
      beforeEach(async () => {
        shared = await open();
        wecom.on('user/list', nobody);
      });

      for (const errcode of [40014, 42001, 40001]) {
        it(`gets one token for all clients, and one more after ${errcode}`, async () => {
          const clients = [1, 2, 3].map(() => wecom.client(shared));
          const readAtOnce = () => times(30, (_, index) => clients[index % 3].listMembers(1));
          await readAtOnce();
          assert.equal(tokensAsked(), 1);
          wecom.on('user/list', ({ query }) =>
            query.access_token === 'token-1' ? failing(errcode) : nobody,
          );
          await readAtOnce();
          assert.equal(tokensAsked(), 2);
        });
      }

      it('replays once and no more, even if WeCom gives the same token again', async () => {
        wecom.on('gettoken', ok({ access_token: 'same', expires_in: 7200 }));
        wecom.on('user/list', failing(42001));
        assert.equal((await failureOf(wecom.client(shared).listMembers(1))).action, 'retry');
        assert.deepEqual([tokensAsked(), wecom.asked('user/list').length], [2, 2]);
      });

      it('renews a token that has run out', async () => {
        wecom.on('gettoken', ok({ access_token: 'brief', expires_in: 1 }));
        const client = wecom.client(shared);
        await until('it is renewed', async () => (await client.listMembers(1)) && tokensAsked() === 2);
      });

      it('does not repeat a wrong secret, and takes a mended one at once', async () => {
        const granted = ok({ access_token: 't', expires_in: 7200 });
        wecom.on('gettoken', ({ query }) => (query.corpsecret === SECRET ? failing(40001) : granted));
        for (const client of [wecom.client(shared), wecom.client(shared)]) {
          const error = await failureOf(client.listMembers(1));
          assert.deepEqual([error.action, error.errcode], ['config', 40001]);
          assert.doesNotMatch(inspect(error), new RegExp(`${SECRET}|hint`));
        }
        assert.equal(tokensAsked(), 1);
        assert.deepEqual(await wecom.client({ ...shared, secret: 'mended' }).listMembers(1), []);
      });

      it('asks again once the back-off has passed', async () => {
        const replies = [failing(40001), ok({ access_token: 't', expires_in: 7200 })];
        wecom.on('gettoken', () => replies.shift());
        const client = wecom.client({ ...shared, badSecretBackoffMs: 100 });
        await until('a call succeeds', () => succeeds(client.listMembers(1)));
        assert.deepEqual([wecom.reports[0].action, wecom.reports.at(-1).action], ['config', 'ok']);
      });

      it('takes over the lease of a process that died', async () => {
        const lease = async (...request) => {
          await shared.tokens.lease(...request);
          throw new Error('killed');
        };
        await failureOf(wecom.client({ tokens: { lease }, timeoutMs: 600 }).listMembers(1));
        assert.deepEqual(await wecom.client(shared).listMembers(1), []);
      });

      it("lets no late failure displace another process's token", async () => {
        const credential = randomUUID();
        await shared.tokens.lease(credential, null, MINUTE);
        await shared.tokens.save(credential, { token: 'good', errcode: null, validForMs: HOUR });
        await shared.tokens.save(credential, { token: null, errcode: -1, validForMs: 0 });
        assert.equal((await shared.tokens.read(credential)).token, 'good');
      });

      it('has all clients leave a throttled endpoint alone, and only that one', async () => {
        wecom.on('user/get', failing(45009));
        const first = await failureOf(wecom.client(shared).getMember('amy'));
        const second = await failureOf(wecom.client(shared).getMember('amy'));
        assert.deepEqual([first.action, first.retryAfterMs, second.action], ['retry', MINUTE, 'retry']);
        assert.ok(second.retryAfterMs > 0 && second.retryAfterMs <= MINUTE);
        assert.equal(wecom.asked('user/get').length, 1);
        assert.deepEqual(await wecom.client(shared).listMembers(1), []);
      });

      it('waits out a block that is short', async () => {
        await shared.limiter.block('user/list', 100);
        assert.deepEqual(await wecom.client(shared).listMembers(1), []);
      });

      it('allows exactly the burst to callers who come at once', async () => {
        const waits = await times(40, () => shared.limiter.take('user/get', { intervalMs: HOUR, burst: 25 }));
        assert.equal(waits.filter((wait) => wait === 0).length, 25);
      });
    });
  }
});
