import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import getPort from 'get-port';
import { ROUTES } from '../../src/api/routes/index.js';
import { outageOf } from '../../src/operations/outage.js';
import { openDatabase } from '../../src/store/database.js';
import { WeComError } from '../../src/wecom/api.js';
import { skipOnPglite } from '../support/servers.js';
import { until } from '../support/until.js';
import { inEnglish, refusal, startApi, type Api } from './fixture.js';

describe('API problems', () => {
  let api: Api;
  before(async () => (api = await startApi()));
  after(() => api.stop());

  const handOver = (body, options?) => api.post('/v1/in-service-transfers', body, options);

  it('names every faulty field, unknown ones too, in the language asked for', async () => {
    const body = { all: true, startAt: 'tomorrow', filter: { colour: 'red', tier: 'vip' }, too: 'bob' };
    const [chinese, english] = [await handOver(body), await handOver(body, inEnglish)];
    assert.deepEqual(refusal(chinese), [400, 'invalid_request', 'from', 'filter.colour', 'startAt', 'too']);
    assert.match(chinese.headers.get('content-type'), /^application\/problem\+json/);
    for (const { detail } of chinese.body.errors) assert.match(detail, /\p{Script=Han}/u);
    assert.equal(english.body.detail, 'The request is not valid: from: This is required.');
    assert.doesNotMatch(JSON.stringify(english.body), /\p{Script=Han}/u);
  });

  const unreadableBodies = {
    'broken JSON': ['{"from":', 400, 'malformed_json'],
    'a list': ['[]', 400, 'invalid_request', ''],
    null: ['null', 400, 'invalid_request', ''],
    'GBK text': [Buffer.from('{"note":"\xd5\xc5"}', 'latin1'), 400, 'not_utf8'],
    'a NUL': [{ from: 'ann', customers: ['a\0'] }, 400, 'invalid_request', 'customers[0]'],
    'half a surrogate pair': [{ from: 'ann', message: '\ud83d' }, 400, 'invalid_request', 'message'],
    'deep nesting': ['['.repeat(200_000) + ']'.repeat(200_000), 400, 'nested_too_deep'],
    'too many values': [{ customers: Array(200_000).fill(0) }, 413, 'too_many_values'],
    'too many bytes': [{ note: 'x'.repeat(3_000_000) }, 413, 'body_too_large'],
  };
  for (const [name, [body, ...expected]] of Object.entries(unreadableBodies)) {
    it(`refuses a body of ${name}`, async () => assert.deepEqual(refusal(await handOver(body)), expected));
  }

  it('refuses a body of another type or a broken encoding', async () => {
    const sentAs = async (headers, body = '{}') => refusal(await handOver(body, { headers }));
    assert.deepEqual(await sentAs({ 'content-type': 'application/x-www-form-urlencoded' }), [
      415,
      'not_json',
    ]);
    assert.deepEqual(await sentAs({ 'content-encoding': 'rot13' }), [415, 'unsupported_encoding']);
    assert.deepEqual(await sentAs({ 'content-encoding': 'gzip' }), [400, 'unreadable_request']);
    const swelling = gzipSync(' '.repeat(3_000_000));
    assert.deepEqual(await sentAs({ 'content-encoding': 'gzip' }, swelling), [413, 'body_too_large']);
  });

  it('refuses a body on an action that takes none, rather than act on more than was meant', async () => {
    const reply = await api.post('/v1/batches/1/rollback', { transfers: [4] });
    assert.deepEqual(refusal(reply), [400, 'invalid_request', 'transfers']);
  });

  it('names a faulty parameter', async () => {
    const faults = {
      '/v1/batches/99999999999999999999': 'id',
      '/v1/transfers/1e3': 'id',
      '/v1/transfers?limit=1001': 'limit',
      '/v1/transfers?limit=1&limit=2': 'limit',
      '/v1/transfers?cursor=abc': 'cursor',
      '/v1/transfers?state=done': 'state[0]',
      '/v1/transfers?customer=%00': 'customer',
      '/v1/transfers?stat=manual': 'stat',
    };
    for (const [path, field] of Object.entries(faults)) {
      assert.deepEqual(refusal(await api.get(path)).slice(0, 3), [400, 'invalid_request', field], path);
    }
    assert.deepEqual(refusal(await api.get('/v1/batches/%E0')), [400, 'unreadable_request']);
  });

  it('tells an unknown route from a wrong method and a missing key', async () => {
    assert.deepEqual(refusal(await api.get('/v1/nothing')), [404, 'no_such_route']);
    assert.deepEqual(refusal(await api.get('/nothing')), [404, 'no_such_route']);
    const wrongMethod = await api.get('/v1/pause');
    assert.deepEqual([wrongMethod.status, wrongMethod.headers.get('allow')], [405, 'POST']);
    const stranger = await api.get('/v1/status', { as: 'nobody' });
    assert.deepEqual([stranger.status, stranger.headers.get('www-authenticate')], [401, 'Bearer']);
  });

  it('answers no odd parameter of any route with a 500', async () => {
    for (const { method, path, params, query } of ROUTES) {
      for (const odd of ['%00', '2147483647', '-1', "'%25_%5C", '%F0%9F%98%80']) {
        const filled = path.replace(/\{\w+\}/g, odd);
        const addresses = Object.keys(query?.shape ?? {}).map(
          (name) => `${path.replace(/\{\w+\}/g, '1')}?${name}=${odd}`,
        );
        for (const address of [...(params ? [filled] : []), ...addresses]) {
          assert.notEqual(
            (await api.send(method.toUpperCase(), address)).status,
            500,
            `${method} ${address}`,
          );
        }
      }
    }
  });

  it('lets a page load over plain HTTP, with no script but its own', async () => {
    const policy = (await api.get('/healthz')).headers.get('content-security-policy');
    assert.match(policy, /script-src 'self';/);
    assert.doesNotMatch(policy, /upgrade-insecure-requests/);
  });

  it('counts a refused connection and a WeCom failure as outages, and a faulty statement as none', async () => {
    const db = openDatabase({
      url: `postgresql://127.0.0.1:${await getPort()}/none`,
      onError: () => undefined,
    });
    const refused = await db.pool.query('select 1').catch((error) => error);
    await db.close();
    assert.equal(outageOf(refused)?.code, 'database_unavailable');
    assert.match(outageOf(new WeComError('gettoken', 'config', 60020, ''))?.text.en, /60020/);
    assert.equal(outageOf(await api.sql('select 1 / 0').catch((error) => error)), null);
  });

  it('asks for a repeat when a member is merged away while the request waits for their lock', async function () {
    await skipOnPglite(this);
    await api.sql(
      `insert into members (userid, name, status, status_since, read_at) values ('twin', '', 'active', now(), now())`,
    );
    const merge = await api.db.pool.connect();
    await merge.query(`begin; delete from members where userid = 'twin'`);
    const reply = handOver({ from: 'twin', all: true });
    const waiting = `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    await until('it waits', async () => (await api.db.pool.query(waiting)).rowCount);
    await merge.query('commit');
    merge.release();
    assert.deepEqual(refusal(await reply), [503, 'member_changing']);
  });

  it('stays up without its database, and answers 503', async () => {
    const alone = await startApi();
    await alone.db.close();
    const [list, ready, health] = await Promise.all(
      ['/v1/batches', '/readyz', '/healthz'].map((path) => alone.get(path)),
    );
    await alone.stop();
    assert.deepEqual(refusal(list), [503, 'database_unavailable']);
    assert.deepEqual([list.headers.get('retry-after'), ready.status, health.status], ['5', 503, 200]);
  });
});
