import assert from 'node:assert/strict';
import { encrypt, getSignature } from '@wecom/crypto';
import { credentials } from '../../src/simulator/credentials.js';
import { seal, toXml } from '../../src/simulator/envelope.js';
import { refusal, startApi, type Api } from './fixture.js';

const deletion = (UserID: string) =>
  toXml({
    CreateTime: 1_800_000_000,
    MsgType: 'event',
    Event: 'change_contact',
    ChangeType: 'delete_user',
    UserID,
  });

function signed(text: string, changes = {}) {
  const { appToken, appAesKey, corpId } = { ...credentials, ...changes };
  const ciphertext = encrypt(appAesKey, text, corpId);
  const query = `msg_signature=${getSignature(appToken, '1', '2', ciphertext)}&timestamp=1&nonce=2`;
  return { ciphertext, path: `/callbacks/app?${query}`, body: toXml({ Encrypt: ciphertext }) };
}

describe('the callback bridge', () => {
  let api: Api;
  before(async () => (api = await startApi()));
  beforeEach(() => api.sql('truncate inbox, outbox'));
  after(() => api.stop());

  const push = ({ path, body }) =>
    api.post(path, body, { as: 'nobody', headers: { 'content-type': 'text/xml' } });
  const stored = () => api.sql('select source, cue from inbox order by id');

  it("answers WeCom's check of the address", async () => {
    const { path, ciphertext } = signed('1616140317555161061');
    const reply = await api.get(`${path}&echostr=${encodeURIComponent(ciphertext)}`, { as: 'nobody' });
    assert.deepEqual([reply.status, reply.body], [200, '1616140317555161061']);
  });

  for (const source of ['app', 'contacts'] as const) {
    it(`stores an event of the ${source} configuration once, however often it comes`, async () => {
      for (const seconds of [1, 2, 3])
        assert.equal((await push(seal(source, deletion('00123'), seconds))).status, 200);
      assert.deepEqual(await stored(), [{ source, cue: { type: 'member.deleted', member: '00123' } }]);
      assert.deepEqual(await api.sql('select target from outbox'), [{ target: 'inbox' }]);
    });
  }

  it('stores nothing that it refuses, or that is of no interest', async () => {
    const forged = async (changes) => refusal(await push(signed(deletion('ann'), changes)));
    assert.deepEqual(await forged({ appToken: 'other' }), [403, 'callback_wrong_signature']);
    assert.deepEqual(await forged({ corpId: 'wwOther' }), [403, 'callback_wrong_corp']);
    assert.ok([400, 403].includes((await forged({ appAesKey: credentials.contactsAesKey }))[0]));
    assert.deepEqual(refusal(await push({ ...signed(''), body: '{}' })), [400, 'callback_malformed']);
    assert.deepEqual(refusal(await push({ ...signed(''), body: 'x'.repeat(200_000) })), [
      413,
      'body_too_large',
    ]);
    assert.equal((await push(signed(toXml({ MsgType: 'text', Content: 'hello' })))).status, 200);
    assert.deepEqual(await stored(), []);
  });

  it('commits a burst in fewer transactions than events, and loses none', async () => {
    const burst = Array.from({ length: 200 }, (_, index) => seal('app', deletion(`rep${index}`), 1));
    const replies = await Promise.all(burst.map(push));
    assert.ok(replies.every(({ status }) => status === 200));
    const [{ events, commits }] = await api.sql(
      'select count(*) as events, count(distinct xmin::text) as commits from inbox',
    );
    assert.equal(events, 200);
    assert.ok(commits < events, `${commits} commits`);
  });

  it('does not acknowledge what it could not commit, and takes the repeat', async () => {
    await api.sql(`
      create function fail() returns trigger language plpgsql as $$ begin raise disk_full; end $$`);
    await api.sql('create trigger failing before insert on outbox execute function fail()');
    const event = seal('app', deletion('ann'), 1);
    assert.deepEqual(refusal(await push(event)), [503, 'database_unavailable']);
    assert.deepEqual(await stored(), []);
    await api.sql('drop function fail cascade');
    assert.equal((await push(event)).status, 200);
    assert.equal((await stored()).length, 1);
  });

  it('says so when a configuration is not set up', async () => {
    const partial = await startApi({ contacts: false });
    const reply = await partial.post('/callbacks/contacts', '<xml/>').finally(partial.stop);
    assert.deepEqual(refusal(reply), [404, 'callback_not_set_up']);
  });

  it("takes another system's event once, and only a whole one", async () => {
    const cue = { type: 'member.departed', member: 'ann' };
    const [first, second] = [
      await api.post('/v1/events', { id: 'hr-1', ...cue }),
      await api.post('/v1/events', { id: 'hr-1', ...cue }),
    ];
    assert.deepEqual(
      [first.status, first.body.duplicate, second.status, second.body.duplicate],
      [202, false, 202, true],
    );
    assert.deepEqual(refusal(await api.post('/v1/events', { id: 'hr-2', type: cue.type })), [
      400,
      'invalid_request',
      'member',
    ]);
    assert.deepEqual(refusal(await api.post('/v1/events', { id: 'hr-3', type: 'hired' })), [
      400,
      'invalid_request',
      'type',
    ]);
    assert.deepEqual(await stored(), [{ source: 'api', cue }]);
  });
});
