import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { ensureAdminKey } from '../../src/api/access/index.js';
import { auditRoutes } from '../../src/api/routes/audit.js';
import { keyRoutes } from '../../src/api/routes/keys.js';
import { createKey, listKeys, revokeKey } from '../../src/cli/keys.js';
import { ADMIN_KEY, printedBy, startSite, type Site } from './harness.js';

describe('API keys', () => {
  let site: Site;
  before(async () => (site = await startSite([...keyRoutes, ...auditRoutes])));
  after(() => site.stop());

  const create = async (name: string, access = 'write') =>
    (await site.admin.post('/v1/keys', { name, access })).json;
  const statusWith = async (key: string) => (await site.withKey(key).call('/v1/me')).status;

  it('answers 401 to a missing or wrong credential', async () => {
    const [missing, wrong] = [
      await site.visitor().call('/v1/me'),
      await site.withKey(`${ADMIN_KEY}x`).call('/v1/me'),
    ];
    assert.deepEqual([missing.status, missing.json.code, missing.setCookie], [401, 'no_credential', '']);
    assert.deepEqual([wrong.status, wrong.json.code], [401, 'wrong_key']);
  });

  it('shows a key once, stores no key, and refuses it once revoked', async () => {
    const { id, key } = await create('crm');
    assert.deepEqual((await site.withKey(key).call('/v1/me')).json, {
      userid: null,
      name: 'key:crm',
      role: 'admin',
      readOnly: false,
      csrfToken: null,
      demo: false,
    });
    const list = await site.admin.call('/v1/keys');
    assert.ok(list.json.items.find((item) => item.id === id).lastUsedAt);
    const stored = await site.db.column(
      sql`select k::text from api_keys k union all select a::text from audit a`,
    );
    for (const secret of [key.slice(10), ADMIN_KEY]) assert.ok(!(list.text + stored.join()).includes(secret));

    assert.equal((await site.admin.delete(`/v1/keys/${id}`)).status, 204);
    assert.equal(await statusWith(key), 401);
    assert.equal((await site.admin.delete('/v1/keys/999')).status, 404);
    assert.equal(await statusWith((await create('crm')).key), 200);
  });

  it('lets a read key read and not write', async () => {
    const reader = site.withKey((await create('reports', 'read')).key);
    assert.equal((await reader.call('/v1/keys')).status, 200);
    assert.equal(
      (await reader.post('/v1/keys', { name: 'more', access: 'write' })).json.code,
      'read_only_key',
    );
  });

  it('refuses a name that is taken, reserved or unprintable', async () => {
    await create('hr');
    const codes = await Promise.all(['hr', 'admin', 'a\nb'].map(async (name) => (await create(name)).code));
    assert.deepEqual(codes, ['key_name_taken', 'key_name_taken', 'bad_key_name']);
  });

  it('makes one key for a repeated request', async () => {
    const request = {
      method: 'POST',
      body: { name: 'once', access: 'read' },
      headers: { 'idempotency-key': 'k1' },
    };
    const [first, second] = [
      await site.admin.call('/v1/keys', request),
      await site.admin.call('/v1/keys', request),
    ];
    assert.deepEqual(second.json, { ...first.json, key: null });
    assert.equal(await statusWith(first.json.key), 200);
  });

  it('generates an admin key once, however many processes start and even after it is revoked', async () => {
    const keys = (await Promise.all([1, 2, 3].map(() => ensureAdminKey(site.db)))).filter(
      (key) => key !== null,
    );
    assert.equal(keys.length, 1);
    assert.equal(await statusWith(keys[0]), 200);
    await printedBy(() => revokeKey(site.db, 'admin'));
    assert.equal(await ensureAdminKey(site.db), null);
    assert.deepEqual([await statusWith(keys[0]), await statusWith(ADMIN_KEY)], [401, 200]);
  });

  it('creates, lists and revokes from the command line', async () => {
    const key = await printedBy(() => createKey(site.db, 'bi', { readOnly: true }));
    assert.equal((await site.withKey(key).call('/v1/me')).json.readOnly, true);
    assert.match(await printedBy(() => listKeys(site.db)), new RegExp(`bi.*read.*${key.slice(0, 10)}…`));
    await printedBy(() => revokeKey(site.db, 'bi'));
    assert.equal(await statusWith(key), 401);
    await assert.rejects(revokeKey(site.db, 'nothing'), { code: 'unknown_key' });
  });

  it('pages and filters the audit trail, newest first, with names', async () => {
    await site.addMember('boss', { name: '王总', role: 'admin' });
    const boss = await site.signIn('boss');
    await boss.delete(`/v1/keys/${(await boss.post('/v1/keys', { name: 'brief', access: 'read' })).json.id}`);

    const first = (await boss.call('/v1/audit?actor=boss&limit=2')).json;
    const second = (await boss.call(`/v1/audit?actor=boss&limit=2&cursor=${first.nextCursor}`)).json;
    assert.deepEqual(
      [...first.items, ...second.items].map((row) => [
        row.actorName,
        row.action,
        row.subject,
        row.subjectName,
      ]),
      [
        ['王总', 'key.revoked', 'key:brief', null],
        ['王总', 'key.created', 'key:brief', null],
        ['王总', 'session.started', 'member:boss', '王总'],
      ],
    );
    assert.equal(second.nextCursor, null);
    assert.equal((await boss.call('/v1/audit?subject=key:brief&action=key.created')).json.items.length, 1);
    assert.deepEqual((await boss.call('/v1/audit?until=2000-01-01T00:00:00Z')).json.items, []);
  });

  it('answers 429 to many wrong keys, and never to a right one', async () => {
    const statuses = await Promise.all(Array.from({ length: 70 }, () => statusWith('mistyped')));
    assert.deepEqual(new Set(statuses), new Set([401, 429]));
    assert.equal(await statusWith((await create('after')).key), 200);
  });
});
