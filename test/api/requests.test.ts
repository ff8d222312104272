import assert from 'node:assert/strict';
import { refusal, startApi, type Api } from './fixture.js';

describe('API requests to hand over', () => {
  let api: Api;
  before(async () => (api = await startApi()));
  after(() => api.stop());

  const handOver = (body, options?) =>
    api.post('/v1/in-service-transfers', { from: 'ann', ...body }, options);
  const batchCount = async () => (await api.sql('select count(*) from batches'))[0].count;

  it('refuses an unclear request, and creates nothing', async () => {
    const before = await batchCount();
    const faults = [
      [{}, 'invalid_selection', 'customers'],
      [{ all: false }, 'invalid_selection', 'customers'],
      [{ all: true, customers: ['wm9'] }, 'invalid_selection', 'customers'],
      [{ customers: [] }, 'invalid_request', 'customers'],
      [{ filter: {} }, 'invalid_request', 'filter'],
      [{ filter: { tags: [] } }, 'invalid_request', 'filter.tags'],
      [{ groups: ['wr1'] }, 'invalid_request', 'groups'],
      [{ all: true, message: '好'.repeat(201) }, 'invalid_request', 'message'],
      [{ all: true, consent: true }, 'invalid_request', 'consent'],
      [{ all: true, startAt: '2027-04-01T09:00:00' }, 'invalid_request', 'startAt'],
      [{ all: true, from: 'nobody' }, 'unknown_member', 'from'],
    ];
    for (const [body, ...expected] of faults)
      assert.deepEqual(refusal(await handOver(body)), [400, ...expected]);
    assert.equal(await batchCount(), before);
  });

  it('keeps each caller to what is theirs to decide', async () => {
    const forbidden = [
      ['bob', 'in-service-transfers', { from: 'ann', all: true }, 'out_of_scope'],
      ['chief', 'group-transfers', { from: 'ann', all: true }, 'out_of_scope'],
      ['ann', 'in-service-transfers', { from: 'ann', all: true, overrideCaps: true }, 'role_too_low'],
      ['ann', 'previews', { from: 'ann', policy: {} }, 'role_too_low'],
      ['ann', 'previews', { from: 'bob' }, 'out_of_scope'],
      ['ann', 'batches/2/approve', {}, 'role_too_low'],
      ['ann', 'batches/2/consent', {}, 'out_of_scope'],
      ['ann', 'batches/2/decline', {}, 'out_of_scope'],
      ['bob', 'batches/2/rollback', {}, 'out_of_scope'],
      ['bob', 'batches/1/send-now', {}, 'out_of_scope'],
      ['cat', 'pool/5/claim', { member: 'bob' }, 'out_of_scope'],
      ['reader', 'batches/2/rollback', {}, 'read_only_key'],
    ];
    for (const [as, path, body, code] of forbidden) {
      const reply = await api.post(`/v1/${path}`, body, { as });
      assert.deepEqual(refusal(reply).slice(0, 2), [403, code], `${as} ${path}`);
    }
  });

  it('previews for a read-only key, under a draft, with the loads before and after', async () => {
    const policy = { caps: { perBatch: 1 }, fallback: ['pool'] };
    const { status, body } = await api.post('/v1/previews', { from: 'ann', policy }, { as: 'reader' });
    assert.equal(status, 200);
    assert.deepEqual([body.assigned, body.fallbacks.pool], [3, body.total - 3]);
    assert.deepEqual(
      body.receivers.find(({ member }) => member === 'cat'),
      { member: 'cat', name: '曹婷', count: 1, before: 0, after: 1 },
    );
    assert.ok(body.items.every(({ customerName, reason }) => customerName && reason));
    const own = await api.post('/v1/previews', { from: 'ann', to: 'cat', customers: ['wm9'] }, { as: 'ann' });
    assert.deepEqual(own.body.receivers, [
      { member: 'cat', name: '曹婷', count: 1, before: null, after: null },
    ]);
  });

  it('makes one batch of repeats under one key, and refuses the key for another request', async () => {
    const before = await batchCount();
    const keyed = { headers: { 'idempotency-key': 'order-7' } };
    const message = '🙂'.repeat(200);
    const replies = await Promise.all([
      handOver({ to: 'cat', customers: ['wm9'], message }, keyed),
      handOver({ message, customers: ['wm9'], to: 'cat', consent: false }, keyed),
    ]);
    assert.deepEqual(
      replies.map(({ status, body }) => [status, body.id, body.total]),
      [
        [201, 3, 1],
        [201, 3, 1],
      ],
    );
    assert.deepEqual(refusal(await handOver({ to: 'cat', customers: ['wm10'] }, keyed)), [
      409,
      'idempotency_key_reused',
    ]);
    assert.equal(await batchCount(), before + 1);
  });

  it('says what a rollback undid and what it could not', async () => {
    const { body } = await api.post('/v1/batches/1/rollback');
    assert.ok(body.undone > 0 && body.alreadySent > 0);
    assert.match(
      body.sentence,
      new RegExp(`已撤回 ${body.undone} 条.*等待审批.*另有 ${body.alreadySent} 条`),
    );
    assert.deepEqual([body.id, body.gate], [1, 'approval']);
  });
});
