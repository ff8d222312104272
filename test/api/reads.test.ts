import assert from 'node:assert/strict';
import { publish } from '../../src/store/feed.js';
import { idsIn, inEnglish, NOW, refusal, startApi, type Api } from './fixture.js';

describe('API reads', () => {
  let api: Api;
  before(async () => (api = await startApi()));
  after(() => api.stop());

  const ids = async (path, as = 'admin') => idsIn(await api.get(path, { as }));

  async function pages(path: string) {
    const found = [];
    for (let cursor = ''; cursor !== null;) {
      const reply = await api.get(cursor ? `${path}&cursor=${cursor}` : path);
      found.push(idsIn(reply));
      cursor = reply.body.nextCursor;
    }
    return found;
  }

  it('pages in either order, and ends without an empty page', async () => {
    assert.deepEqual(await pages('/v1/transfers?limit=4'), [
      [1, 2, 3, 4],
      [5, 6, 7, 8],
    ]);
    assert.deepEqual(await pages('/v1/transfers?limit=5&order=newest'), [
      [8, 7, 6, 5, 4],
      [3, 2, 1],
    ]);
    assert.deepEqual(await pages('/v1/batches?limit=1'), [[2], [1]]);
  });

  it('filters lists', async () => {
    const expected = {
      'transfers?batch=1&state=pending': [4, 5, 6],
      'transfers?state=manual,completed': [1, 3],
      'transfers?waitingFor=consent&waitingFor=slot': [4, 8],
      'transfers?customer=wm2': [2],
      'transfers?from=ANN': [8],
      'transfers?from=nobody': [],
      'transfers?to=bob': [2, 4, 8],
      'transfers?search=户3': [3],
      'transfers?search=%25': [],
      'batches?from=leaver': [1],
      'batches?to=ann': [1],
      'batches?kind=in_service': [2],
      'batches?gate=consent': [2],
      'batches?open=false': [],
    };
    for (const [path, found] of Object.entries(expected))
      assert.deepEqual(await ids(`/v1/${path}`), found, path);
  });

  it('describes a batch', async () => {
    const { body } = await api.get('/v1/batches/1');
    assert.deepEqual(body.counts, {
      pending: 3,
      initiated: 1,
      retrying: 0,
      manual: 1,
      completed: 1,
      cancelled: 1,
    });
    assert.deepEqual(
      body.waiting.map((wait) => [wait.for, wait.count]),
      [
        ['claim', 2],
        ['slot', 1],
      ],
    );
    assert.deepEqual(body.receivers, [
      { member: 'bob', name: '包博', count: 2, completed: 0 },
      { member: 'ann', name: '安娜', count: 1, completed: 1 },
    ]);
    assert.equal(
      body.workflowUrl,
      'https://temporal.test/namespaces/default/workflows/departure%2FLeaver%2F1',
    );
    assert.equal(body.giverId, undefined);
  });

  it("gives the reason for what was skipped, but not the name of another member's customer", async () => {
    const { skipped, waiting } = (await api.get('/v1/batches/2', { as: 'ann' })).body;
    assert.deepEqual(
      skipped.map((item) => [item.customer, item.customerName, item.problem]),
      [['wm2', null, 'not_givers']],
    );
    assert.deepEqual(waiting, [{ for: 'consent', count: 1, until: '2027-03-12T04:00:00.000Z' }]);
  });

  it('describes a transfer', async () => {
    const { body } = await api.get('/v1/transfers/2');
    assert.deepEqual(
      [body.customerName, body.fromName, body.to, body.workflowId],
      ['客户2', '李离', 'bob', 'departure/Leaver/1/wm2'],
    );
    assert.match(body.reason, /包博/);
    assert.deepEqual(
      body.attempts.map(({ to, sentAt }) => [to, sentAt]),
      [['bob', '2027-03-09T03:06:00.000Z']],
    );
    assert.deepEqual(
      body.timeline.map(({ state }) => state),
      ['pending', 'initiated'],
    );
    assert.match((await api.get('/v1/transfers/3', inEnglish)).body.reason, /customer/);
    assert.equal((await api.get('/v1/transfers/8', { as: 'bob' })).body.note, '周五前回电');
  });

  it('shows each caller their own share and no more', async () => {
    assert.deepEqual(await ids('/v1/transfers', 'bob'), [2, 4, 8]);
    assert.deepEqual(await ids('/v1/batches', 'bob'), [2, 1]);
    const { total, receivers } = (await api.get('/v1/batches/1', { as: 'bob' })).body;
    assert.deepEqual([total, receivers.map(({ member }) => member)], [2, ['bob']]);
    assert.deepEqual((await api.get('/v1/batches/2', { as: 'bob' })).body.skipped, []);
    assert.deepEqual([await ids('/v1/batches', 'chief'), await ids('/v1/transfers', 'chief')], [[], []]);
    for (const path of ['batches/1', 'batches/1/export', 'transfers/2', 'transfers/2/explanation']) {
      assert.equal((await api.get(`/v1/${path}`, { as: 'chief' })).status, 404, path);
    }
  });

  it("opens the pool to everyone, and a department's offer to that department", async () => {
    assert.deepEqual([await ids('/v1/pool', 'cat'), await ids('/v1/pool', 'dan')], [[5, 6], [5]]);
  });

  it("lets a member ask about their department's transfers, about themselves alone", async () => {
    const { body } = await api.get('/v1/explainable-transfers?search=客户2', { as: 'cat' });
    assert.deepEqual(
      body.items.map(({ createdAt, ...item }) => item),
      [{ id: 2, batch: 1, from: 'Leaver', fromName: '李离', customerName: '客户2', groupName: null }],
    );
    assert.deepEqual(await ids('/v1/explainable-transfers', 'dan'), [5]);
    assert.deepEqual(refusal(await api.get('/v1/transfers/2/explanation?member=bob', { as: 'cat' })), [
      403,
      'out_of_scope',
    ]);
    assert.deepEqual(refusal(await api.get('/v1/transfers/2/explanation')), [
      400,
      'invalid_request',
      'member',
    ]);
  });

  it('exports a batch, with a name like a formula kept as text', async () => {
    const { body, headers } = await api.get('/v1/batches/1/export');
    const lines = body.trim().split('\r\n');
    assert.match(headers.get('content-disposition'), /^attachment; filename="?batch-1\.csv/);
    assert.equal(lines.length, 8);
    assert.match(lines[1], /^1,wm1,'=1\+1,Leaver,李离,ann,安娜,已完成,.+,2027-03-10 00:30:00$/);
    assert.match((await api.get('/v1/batches/1/export?format=xlsx')).body, /^PK/);
  });

  it("sums up a manager's business, by the days of the policy's time zone", async () => {
    const { body } = await api.get('/v1/overview?days=2', { as: 'boss' });
    assert.deepEqual(body.needsMe, { approvals: 0, consents: 1, manual: 1, pool: 2, reviews: 0 });
    assert.equal(body.departures[0].secondsToSend, 360);
    assert.deepEqual(body.outcomes, [
      { day: '2027-03-09', completed: 0, cancelled: 1, manual: 0 },
      { day: '2027-03-10', completed: 1, cancelled: 0, manual: 0 },
    ]);
    assert.deepEqual(body.loads[1], { member: 'bob', name: '包博', holding: 0, incoming: 2, cap: 5000 });
    const other = (await api.get('/v1/overview', { as: 'chief' })).body;
    assert.deepEqual([other.runningBatches, other.departures, other.loads.length], [[], [], 2]);
  });

  it('ends the feed with a cursor from which to go on', async () => {
    const lose = (...customers) =>
      api.db.transaction(async (tx) =>
        publish(
          tx,
          customers.map((customer) => ({ type: 'customer.lost', customer, fromId: 2 })),
          NOW,
        ),
      );
    const start = (await api.get('/v1/feed')).body.resumeCursor;
    await lose('wm9', 'wm10', 'wm11');
    assert.deepEqual(await pages('/v1/feed?limit=2'), [[1, 2], [3]]);
    const { resumeCursor, nextCursor } = (await api.get(`/v1/feed?cursor=${start}`)).body;
    assert.equal(nextCursor, null);
    await lose('wm12');
    assert.deepEqual((await api.get(`/v1/feed?cursor=${resumeCursor}`)).body.items, [
      {
        id: 4,
        type: 'customer.lost',
        occurredAt: NOW.toISOString(),
        customer: 'wm12',
        from: 'ann',
        to: null,
      },
    ]);
    assert.deepEqual(await ids('/v1/feed?after=2'), [3, 4]);
  });
});
