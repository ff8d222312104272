import assert from 'node:assert/strict';
import { pluck, useCorp } from './corp.js';

describe('customers and groups', () => {
  const corp = useCorp();
  const followUps = '/v1/customers/wmA/follow-ups';

  it('show owners, tags, source, and attributes from a person or from tags', async () => {
    await corp.patch('/v1/policy', { tagGroups: { 地区: 'region', 等级: 'tier' } });
    const { body } = await corp.patch('/v1/customers/wmA', { tier: 'vip', externalId: '0042' });
    assert.deepEqual(
      [body.owners, body.tags, body.source, body.region, body.company, body.externalId],
      [['ZhangSan'], ['重点', '华东'], { addWay: 1, state: 'expo' }, null, '星海科技', '0042'],
    );
    assert.deepEqual(body.effectiveAttributes, {
      region: '华东',
      industry: null,
      language: null,
      tier: 'vip',
    });
    assert.equal(
      (await corp.patch('/v1/customers/wmA', { tier: null })).body.effectiveAttributes.tier,
      '重点',
    );
    assert.deepEqual(pluck(await corp.get('/v1/tags'), 'name').sort(), ['华东', '重点']);
  });

  it('are found by owner, name, tag and attribute, page by page', async () => {
    await corp.patch('/v1/policy', { tagGroups: { 地区: 'region' } });
    await corp.patch('/v1/customers/wmC', { region: 'South' });
    const expected = {
      'owner=LISI': ['wmB', 'wmC'],
      'owner=nobody': [],
      'search=小明': ['wmA'],
      'search=老陈': ['wmA'],
      'search=ANNA': ['wmB'],
      'search=%25': ['wmB'],
      'search=wmC': ['wmC'],
      'tag=华东': ['wmA', 'wmC'],
      'region=华东': ['wmA'],
      'region=south&owner=lisi': ['wmC'],
      'company=星海科技': ['wmA'],
    };
    for (const [query, ids] of Object.entries(expected)) {
      assert.deepEqual(pluck(await corp.get(`/v1/customers?${query}`), 'id'), ids, query);
    }
    const { nextCursor } = (await corp.get('/v1/customers?owner=lisi&limit=1')).body;
    assert.deepEqual(pluck(await corp.get(`/v1/customers?owner=lisi&cursor=${nextCursor}`), 'id'), ['wmC']);
  });

  it('may be read by the owner and the coming receiver, and never show the target', async () => {
    const lisi = corp.as('lisi');
    for (const path of ['/v1/customers/wmA', followUps, '/v1/customers/wmA/timeline', '/v1/groups/wr1']) {
      assert.equal((await lisi.get(path)).status, 404, path);
    }
    await corp.startTransfer();
    assert.deepEqual((await lisi.get('/v1/customers/wmA')).body.owners, ['ZhangSan']);
    assert.deepEqual(pluck(await lisi.get('/v1/customers'), 'id'), ['wmB', 'wmC']);
    assert.deepEqual(pluck(await lisi.get('/v1/customers?owner=zhangsan'), 'id'), []);
    assert.deepEqual(
      await corp.query(`select owner from reports.customer_owners where customer_id = 'wmA'`),
      [{ owner: 'ZhangSan' }],
    );
    await corp.query(`update transfers set state = 'cancelled', closed_at = now()`);
    assert.equal((await lisi.get('/v1/customers/wmA')).status, 404);
  });

  it('keep follow-ups with their authors, once per key, for good', async () => {
    const once = corp.as('key', { 'idempotency-key': 'k' });
    const send = () => once.post(followUps, { text: '已报价', author: 'lisi' });
    const [first, repeat] = await Promise.all([send(), send()]);
    assert.deepEqual([first.status, repeat.body], [201, first.body]);
    await corp.as('zhangsan').post(followUps, { text: '下周回访' });
    await corp.post(followUps, { text: '来自 CRM' });
    assert.equal((await corp.as('zhangsan').post(followUps, { text: '冒名', author: 'lisi' })).status, 403);
    assert.deepEqual(pluck(await corp.get(followUps), 'author'), ['key:crm', 'ZhangSan', 'lisi']);
    for (const statement of [
      `update follow_ups set text = ''`,
      'delete from follow_ups',
      'truncate follow_ups',
    ]) {
      await assert.rejects(corp.query(statement), /append-only/);
    }
  });

  it("keep a follow-up with its author when the author's two rows are merged", async () => {
    await corp.post(followUps, { text: '已报价', author: '007' });
    await corp.query('select merge_member(kept => 3, duplicate => 4)');
    assert.deepEqual(pluck(await corp.get(followUps), 'author'), ['lisi']);
  });

  it('have a timeline of owners', async () => {
    await corp.query(`insert into owner_changes (customer_id, from_id, to_id, cause, occurred_at)
                      values ('wmA', null, 3, 'wecom', now()), ('wmB', 2, 3, 'review', now()), ('wmA', 3, 2, 'transfer', now())`);
    const timeline = await corp.get('/v1/customers/wmA/timeline');
    assert.deepEqual(
      [pluck(timeline, 'from'), pluck(timeline, 'toName')],
      [
        [null, 'lisi'],
        ['李四', '张三'],
      ],
    );
  });

  it("erase one customer's personal data from every table", async () => {
    await corp.startTransfer();
    await corp.patch('/v1/customers/wmA', { region: '崇明' });
    await corp.post(followUps, { text: '电话 13800000000' });
    await corp.post('/v1/customers/wmB/follow-ups', { text: '保留' });
    await corp.db.pool.query(`
      insert into decisions (batch_id, policy_version, situation, receivers, decided_at) values (1, 1, '{}', '{3}', now());
      insert into decided values (1, 1, 0, '{"receiverId": 3, "subject": {"id": "wmA", "region": "崇明", "company": "星海科技"}}');
      insert into feed (id, type, occurred_at, customer_id, detail) values (1, 'customer.added', now(), 'wmA', '{"state": "expo"}');
      insert into inbox (source, event_id, cue, occurred_at, received_at, not_before)
      values ('app', 'e', '{"customer": "wmA", "state": "expo"}', now(), now(), now());
      insert into reviews (kind, key, transfer_id, opened_at, note) values ('manual_transfer', 'k', 1, now(), '陈小明拒绝')`);
    async function tablesWithTraces() {
      const found = [];
      for (const { tablename } of await corp.query(
        `select tablename from pg_tables where schemaname = 'public' order by 1`,
      )) {
        const rows = await corp.query(
          `select from ${tablename} t where t::text ~ '陈小明|老陈|星海|崇明|13800000000|expo|,uA,'`,
        );
        if (rows.length > 0) found.push(tablename);
      }
      return found;
    }
    assert.deepEqual(await tablesWithTraces(), [
      'batches',
      'customers',
      'decided',
      'feed',
      'follow_ups',
      'inbox',
      'reviews',
    ]);

    assert.equal((await corp.as('boss').post('/v1/customers/wmA/erase')).status, 403);
    const { body } = await corp.post('/v1/customers/wmA/erase');
    assert.deepEqual([body.owners, body.tags, typeof body.erasedAt], [['ZhangSan'], [], 'string']);
    assert.deepEqual(await tablesWithTraces(), []);
    assert.deepEqual(await corp.query('select text from follow_ups'), [{ text: '保留' }]);
    assert.equal((await corp.query(`select from audit where action = 'customer.erased'`)).length, 1);
    assert.equal((await corp.post(followUps, { text: '又来' })).status, 409);
    assert.equal((await corp.patch('/v1/customers/wmA', { tier: 'vip' })).status, 409);
    assert.equal((await corp.post('/v1/imports/customers', 'id,tier\nwmA,vip')).status, 400);
  });

  it('list the groups that still exist, in the API and in a view that cannot be written', async () => {
    assert.deepEqual(pluck(await corp.get('/v1/groups?owner=zhangsan'), 'id'), ['wr1']);
    assert.deepEqual(pluck(await corp.as('lisi').get('/v1/groups'), 'id'), ['wr2']);
    assert.equal((await corp.get('/v1/groups/wr2')).body.owner, 'lisi');
    assert.deepEqual(await corp.query('select owner from reports.group_owners order by group_id'), [
      { owner: 'ZhangSan' },
      { owner: 'lisi' },
    ]);
    for (const view of ['customer_owners', 'group_owners']) {
      await assert.rejects(corp.query(`delete from reports.${view}`), /cannot delete from view/);
    }
  });
});
