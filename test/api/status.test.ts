import assert from 'node:assert/strict';
import { recordFault } from '../../src/operations/pause.js';
import { NOW, refusal, startApi, type Api } from './fixture.js';

describe('API status', () => {
  let api: Api;
  before(async () => (api = await startApi()));
  after(() => api.stop());

  const status = async (as = 'admin') => (await api.get('/v1/status', { as })).body;

  it('is ready once the first copy is made, and shows its progress before', async () => {
    await api.sql(`
      insert into reconciliations (first_copy, started_by, started_at, deadline, members, members_read)
      values (true, 'system', now(), now(), 7, 3)`);
    assert.deepEqual(refusal(await api.get('/readyz', { as: 'nobody' })), [503, 'not_copied_yet']);
    const { ready, firstCopy } = await status();
    assert.deepEqual([ready, firstCopy.status, firstCopy.membersRead], [false, 'running', 3]);
    await api.sql('update installation set copied_at = now()');
    assert.equal((await api.get('/readyz', { as: 'nobody' })).status, 200);
  });

  it('keeps metrics behind a key', async () => {
    const replies = await Promise.all(['nobody', 'boss', 'reader'].map((as) => api.get('/metrics', { as })));
    assert.deepEqual(
      replies.map((reply) => reply.status),
      [401, 403, 200],
    );
  });

  it('pauses and resumes, but stays paused while the set-up is at fault', async () => {
    const paused = (await api.post('/v1/pause')).body;
    assert.deepEqual([paused.paused, paused.pauses[0].by], [true, 'key:admin']);
    assert.equal((await api.get('/v1/transfers/4')).body.waitingFor, 'paused');
    assert.equal((await api.post('/v1/resume')).body.paused, false);

    await api.db.transaction((tx) => recordFault(tx, { endpoint: 'gettoken', errcode: 60020 }, NOW));
    const faulty = (await api.post('/v1/resume')).body;
    assert.deepEqual([faulty.paused, faulty.pauses[0].cause], [true, 'configuration']);
    assert.match(faulty.pauses[0].remedy, /企业可信IP/);
  });

  it('shows a suspended receiver to their own manager, while the suspension lasts', async () => {
    await api.sql(`
      update members set suspended_for = 'full', suspended_until = '2027-03-08'::timestamptz + id * interval '1 day'
       where userid in ('boss', 'cat')`);
    assert.deepEqual(
      (await status('boss')).suspendedReceivers.map(({ member }) => member),
      ['cat'],
    );
    assert.deepEqual((await status('chief')).suspendedReceivers, []);
  });

  it('calls callbacks silent only when a change went unannounced', async () => {
    const isSilent = async () => (await status()).callbacks.app.silent;
    const hear = (at) =>
      api.sql(`
        insert into inbox (source, event_id, cue, occurred_at, received_at, not_before)
        values ('app', '${at}', '{}', now(), '${at}', now())`);
    await hear('2027-03-01T00:00Z');
    assert.equal(await isSilent(), false);
    await api.sql(
      `insert into owner_changes (customer_id, cause, occurred_at) values ('wm1', 'transfer', '2027-03-10T03:00Z')`,
    );
    assert.equal(await isSilent(), true);
    await hear('2027-03-10T02:58Z');
    assert.equal(await isSilent(), false);
  });
});
