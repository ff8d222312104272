import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { NativeConnection, Worker } from '@temporalio/worker';
import sql from 'sql-template-tag';
import { Webhook } from 'standardwebhooks';
import { webhookRoutes } from '../../src/api/routes/webhooks.js';
import { HOUR } from '../../src/domain/clock.js';
import type { FeedType } from '../../src/domain/feed.js';
import { deliverFeed, webhooksBehind } from '../../src/operations/webhooks/deliver.js';
import { postEvent } from '../../src/operations/webhooks/post.js';
import { publish } from '../../src/store/feed.js';
import { startSite, type Site } from '../access/harness.js';
import { testTemporal } from '../support/servers.js';
import { until } from '../support/until.js';
import { startEndpoint, type Endpoint } from './endpoint.js';

describe('webhooks', () => {
  let site: Site;
  let endpoint: Endpoint;
  before(async () => (site = await startSite(webhookRoutes)));
  after(() => site.stop());
  beforeEach(async () => {
    endpoint = await startEndpoint();
    await site.db.run(
      sql`with w as (delete from webhooks), f as (delete from feed) update feed_counter set last_id = 0`,
    );
  });
  afterEach(() => endpoint.stop());

  const create = async (settings = {}) =>
    (await site.admin.post('/v1/webhooks', { url: endpoint.url, ...settings })).json;
  const read = async (id: number) => (await site.admin.call(`/v1/webhooks/${id}`)).json;
  const emit = (count: number, type: FeedType = 'customer.lost') =>
    site.db.transaction(async (tx) => publish(tx, Array(count).fill({ type, customer: 'wm1' }), new Date()));
  async function drain(webhookId: number) {
    for (;;) {
      const { inMs } = await deliverFeed(site.services, { webhookId });
      if (inMs !== 0) return inMs;
    }
  }

  it('signs each event from its creation on, and shows the secret once', async () => {
    await emit(2);
    const { id, secret } = await create();
    const toId = await site.addMember('rep01');
    const entry = { type: 'customer.added', customer: 'wm1', toId, detail: { welcomeCode: '欢迎' } } as const;
    await site.db.transaction(async (tx) => publish(tx, [entry], new Date('2027-01-05T08:00:00Z')));
    assert.deepEqual(await webhooksBehind(site.db), [id]);
    assert.equal(await drain(id), null);

    const [{ body, headers }, ...others] = endpoint.requests;
    assert.deepEqual(new Webhook(secret).verify(body, headers as any), {
      id: 3,
      type: 'customer.added',
      occurredAt: '2027-01-05T08:00:00.000Z',
      customer: 'wm1',
      from: null,
      to: 'rep01',
      welcomeCode: '欢迎',
    });
    assert.deepEqual([headers['webhook-id'], others, await webhooksBehind(site.db)], ['evt_3', [], []]);
    const audited = await site.db.column(sql`select a::text from audit a`);
    assert.ok(!((await site.admin.call('/v1/webhooks')).text + audited.join()).includes(secret));
  });

  it('drains thousands in order, passing over the types that are not wanted', async () => {
    const { id } = await create({ types: ['customer.lost'] });
    await emit(2000);
    await emit(1200, 'batch.finished');
    await emit(1);
    await drain(id);
    assert.deepEqual(endpoint.ids(), [...Array.from({ length: 2000 }, (_, index) => index + 1), 3201]);
  });

  it('backs off, longer each time and whatever wakes it, and then goes on in order', async () => {
    const { id } = await create();
    endpoint.answer = (event) => (event.id === 2 ? 500 : 200);
    await emit(3);
    const pauses = [];
    for (let round = 0; round < 12; round++) {
      site.clock.aheadMs += HOUR;
      await deliverFeed(site.services, { webhookId: id });
      const { retryAt, lastFailure } = await read(id);
      pauses.push((Date.parse(retryAt) - Date.parse(lastFailure.occurredAt)) / 1000);
    }
    assert.deepEqual(pauses, [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 600, 600]);
    assert.ok((await drain(id))! > 0);
    const { lag, failures, lastFailure } = await read(id);
    assert.deepEqual([lag, failures, lastFailure.reason], [2, 12, '接收方返回 500。']);

    endpoint.answer = () => 200;
    site.clock.aheadMs += HOUR;
    await drain(id);
    assert.deepEqual(endpoint.ids(), [1, ...Array(13).fill(2), 3]);
    const mended = await read(id);
    assert.deepEqual([mended.lag, mended.failures, mended.retryAt, mended.behindSince], [0, 0, null, null]);
  });

  it('takes a redirect, a silence and a closed port for failures', async () => {
    const webhook = await create();
    endpoint.answer = () => 307;
    assert.equal(await postEvent(webhook, { id: 1 }, 10_000), '307');
    assert.deepEqual(
      endpoint.requests.map(({ path }) => path),
      ['/hook'],
    );
    endpoint.answer = () => new Promise(() => undefined);
    assert.equal(await postEvent(webhook, { id: 1 }, 50), 'timeout');
    endpoint.stop();
    assert.equal(await postEvent(webhook, { id: 1 }, 10_000), 'unreachable');
  });

  it('is disabled by 410, and loses nothing when enabled again', async () => {
    const { id } = await create();
    endpoint.answer = () => 410;
    await emit(2);
    assert.equal(await drain(id), null);
    assert.deepEqual([(await read(id)).enabled, await webhooksBehind(site.db)], [false, []]);
    endpoint.answer = () => 200;
    await site.admin.patch(`/v1/webhooks/${id}`, { enabled: true });
    await drain(id);
    assert.deepEqual(endpoint.ids(), [1, 1, 2]);
  });

  it('replays from a feed id, even if asked in the middle of a delivery', async () => {
    await emit(2);
    const { id } = await create({ types: ['customer.lost'] });
    await emit(1);
    endpoint.answer = async () => {
      endpoint.answer = () => 200;
      return (await site.admin.post(`/v1/webhooks/${id}/replay`, { from: 2 })).status;
    };
    await drain(id);
    assert.deepEqual(endpoint.ids(), [3, 2, 3]);
    assert.equal(
      (await site.admin.post(`/v1/webhooks/${id}/replay`, { from: 5 })).json.code,
      'replay_past_end',
    );
  });

  it('changes only what is named, and stops when deleted', async () => {
    const { id } = await create({ types: ['customer.lost'], enabled: false });
    const { json } = await site.admin.patch(`/v1/webhooks/${id}`, { url: `${endpoint.url}2` });
    assert.deepEqual([json.url, json.types, json.enabled], [`${endpoint.url}2`, ['customer.lost'], false]);
    await site.admin.patch(`/v1/webhooks/${id}`, { enabled: true });
    await emit(1);
    assert.equal((await site.admin.delete(`/v1/webhooks/${id}`)).status, 204);
    assert.deepEqual([await drain(id), endpoint.ids()], [null, []]);
    assert.equal((await site.admin.patch(`/v1/webhooks/${id}`, { enabled: true })).status, 404);
  });

  it('refuses a bad address or type, naming the field', async () => {
    for (const url of [
      'no address',
      endpoint.url.replace('http', 'ftp'),
      endpoint.url.replace('//', '//a:b@'),
    ]) {
      assert.equal((await create({ url })).errors[0].field, 'url', url);
    }
    assert.match((await create({ types: ['customer.found'] })).errors[0].field, /^types/);
    assert.deepEqual((await site.admin.call('/v1/webhooks')).json.items, []);
  });

  it("retries on Temporal's timer, while an endpoint that hangs holds up no other", async () => {
    const { address } = await testTemporal();
    const [connection, native] = await Promise.all([
      Connection.connect({ address }),
      NativeConnection.connect({ address }),
    ]);
    const taskQueue = randomUUID();
    const worker = await Worker.create({
      connection: native,
      taskQueue,
      workflowsPath: fileURLToPath(new URL('../../src/workflows/webhookDelivery.ts', import.meta.url)),
      activities: { deliverFeed: (input) => deliverFeed(site.services, input) },
    });
    const run = (webhookId: number) =>
      new Client({ connection }).workflow.start('webhookDelivery', {
        taskQueue,
        workflowId: `${taskQueue}/${webhookId}`,
        args: [{ webhookId }],
      });
    const hanging = await startEndpoint();
    hanging.answer = () => new Promise(() => undefined);
    endpoint.answer = () => (endpoint.requests.length === 1 ? 503 : 200);
    const [stuck, flaky] = [await create({ url: hanging.url }), await create()];
    await emit(2);

    await worker
      .runUntil(async () => {
        const stuckRun = await run(stuck.id);
        await until('the first endpoint is called', () => hanging.requests.length);
        await run(flaky.id);
        await until('the second has all', () => endpoint.ids().includes(2));
        assert.deepEqual([endpoint.ids(), hanging.ids()], [[1, 1, 2], [1]]);
        await stuckRun.terminate();
        await site.admin.delete(`/v1/webhooks/${stuck.id}`);
        hanging.stop();
      })
      .finally(() => Promise.all([connection.close(), native.close()]));
  });
});
