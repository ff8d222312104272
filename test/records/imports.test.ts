import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mock } from 'node:test';
import { runImport } from '../../src/cli/import.js';
import { temporaryFolder } from '../support/servers.js';
import { useCorp } from './corp.js';

describe('imports', () => {
  const corp = useCorp();
  const member = async (userid: string) => (await corp.get(`/v1/members/${userid}`)).body;

  it('read a file of members as people type it', async () => {
    const file = [
      '销售名单;;;',
      '',
      ' 账号 ;区域;休假开始;休假结束;Close Rate;每日上限;接收客户;主管',
      'ZHANGSAN;华东、华北， 西南;2027/1/5;2027年1月9日;35.7%;"1,200";否;007',
      ';;;',
      '007;"华南;ＡＰＡＣ"',
    ].join('\r\n');
    const { body } = await corp.post('/v1/imports/members', file);
    assert.deepEqual([body.rows, body.changed], [2, 2]);
    const { regions, leave, closeRate, caps, accepting, supervisor } = await member('zhangsan');
    assert.deepEqual(
      [regions, leave, closeRate, caps, accepting, supervisor],
      [
        ['华东', '华北', '西南'],
        [{ from: '2027-01-05', to: '2027-01-09' }],
        0.357,
        { daily: 1200 },
        false,
        '007',
      ],
    );
    assert.deepEqual((await member('007')).regions, ['华南', 'APAC']);
  });

  it('clear for an empty cell, keep for an absent column, and save nothing in a dry run', async () => {
    await corp.patch('/v1/members/lisi', { regions: ['华南'], tiers: ['vip'], weight: 3, accepting: false });
    const file = 'userid,regions,weight,accepting\nlisi,,,\n';
    const { body } = await corp.post('/v1/imports/members?dryRun=true', file);
    assert.deepEqual(body.changes, [{ row: 2, id: 'lisi', column: 'regions', from: '华南', to: null }]);
    assert.deepEqual((await member('lisi')).regions, ['华南']);
    await corp.post('/v1/imports/members', file);
    const { regions, tiers, weight, accepting } = await member('lisi');
    assert.deepEqual([regions, tiers, weight, accepting], [[], ['vip'], 3, false]);
  });

  it('name the row, the column and the cause, and import nothing', async () => {
    const leave = 'userid,leaveFrom,leaveTo\nboss,2027-01-01,2027-01-02\n';
    const cases: [string, string, number, string, RegExp][] = [
      ['members', 'userid,colour\nlisi,red', 1, 'colour', /no such column/],
      ['members', 'userid,regions,区域\nlisi,a,b', 1, '区域', /same column as "regions"/],
      ['members', 'userid,leaveFrom\nlisi,2027-01-01', 1, 'leaveFrom', /"leaveTo" must be there/],
      ['members', 'userid,weight\nlisi,2\n\nnobody,2', 4, 'userid', /no member/],
      ['members', 'userid,weight\nlisi,2\n7,2', 3, 'userid', /"007" is meant/],
      ['members', 'userid,weight\nlisi,2\nLISI,2', 3, 'userid', /Row 2 is about the same/],
      ['members', 'userid,weight\nlisi,2\n,2', 3, 'userid', /must not be empty/],
      ['members', 'userid,regions\nlisi,a,b', 2, 'C', /no column name/],
      ['members', 'userid,closeRate\nlisi,35', 2, 'closeRate', /between 0 and 1/],
      ['members', 'userid,supervisor\nlisi,lisi', 2, 'supervisor', /own supervisor/],
      ['members', `${leave}lisi,01/02/2027,2027-03-01`, 3, 'leaveFrom', /which is the day/],
      ['members', `${leave}lisi,2027-03-02,2027-03-01`, 3, 'leaveTo', /ends before/],
      ['members', `${leave}lisi,2027-03-02,`, 3, 'leaveTo', /needs one end/],
      ['customers', 'id,tier\nwmA,vip\nwmZ,vip', 3, 'id', /no customer/],
      ['customers', 'id,tier\nwmA,vip\nwmB,#N/A', 3, 'tier', /error value/],
      ['customers', 'id,externalId\nwmA,1.23457E+17', 2, 'externalId', /lost digits/],
    ];
    for (const [kind, file, row, column, cause] of cases) {
      const { status, body } = await corp.post(`/v1/imports/${kind}`, file);
      assert.deepEqual(
        [status, body.errors.length, body.errors[0].row, body.errors[0].column],
        [400, 1, row, column],
        file,
      );
      assert.match(body.errors[0].detail, cause);
    }
    assert.equal((await corp.post('/v1/imports/members', '')).body.code, 'no_header');
    assert.equal((await corp.as('boss').post('/v1/imports/members', 'userid,weight\nlisi,2')).status, 400);
    assert.deepEqual(await corp.query(`select from members where weight <> 1 or leave <> '[]'`), []);
    assert.deepEqual(await corp.query('select from customers where tier is not null'), []);
  });

  for (const [format, language] of [
    ['csv', 'en'],
    ['xlsx', 'zh'],
  ] as const) {
    it(`take back their own ${format} export unchanged`, async () => {
      await corp.patch('/v1/members/007', {
        regions: ['=1+1', 'Oil, Gas', '"引号"'],
        industries: ["'-x"],
        tiers: ['@a', '0010'],
        leave: [
          { from: '2027-01-05', to: '2027-01-09' },
          { from: '2027-03-01T00:00:00+08:00', to: '2027-03-01T10:30:00.500Z' },
        ],
        caps: { holding: 0, daily: 1500 },
        weight: 1.125,
        closeRate: 1e-7,
        accepting: false,
        supervisor: 'gone',
      });
      await corp.patch('/v1/customers/wmB', {
        region: '+86',
        tier: '-1',
        company: 'A "&" <B>;\n_x0041_',
        externalId: '000123',
        industry: '="x"',
      });
      const everything = async () => [
        (await corp.get('/v1/members')).body,
        (await corp.get('/v1/customers')).body,
      ];
      const before = await everything();
      const reader = corp.as('key', { 'accept-language': language });
      const exported = async (kind: string) =>
        (await reader.get(`/v1/exports/${kind}?format=${format}`)).body;
      const files = { members: await exported('members'), customers: await exported('customers') };

      for (const [kind, file] of Object.entries(files)) {
        assert.deepEqual((await corp.post(`/v1/imports/${kind}`, file)).body.changes, []);
        const template = await reader.get(`/v1/imports/${kind}/template?format=${format}`);
        assert.equal((await corp.post(`/v1/imports/${kind}`, template.body)).body.rows, 0);
      }
      await corp.db.pool.query(`
        update members set regions = '{}', industries = '{}', tiers = '{}', leave = '[]', caps = '{}', weight = 1,
                           close_rate = null, accepting = true, supervisor_id = null;
        update customers set region = null, industry = null, tier = null, company = null, external_id = null`);
      for (const [kind, file] of Object.entries(files)) {
        assert.equal((await corp.post(`/v1/imports/${kind}`, file)).body.changed, 1);
      }
      assert.deepEqual(await everything(), before);
    });
  }

  it('run from the command line, with an exit status', async () => {
    const file = join(await temporaryFolder(), 'customers.csv');
    const printed: string[] = [];
    const run = (dryRun: boolean) => {
      for (const stream of ['log', 'error'] as const)
        mock.method(console, stream, (line: string) => printed.push(line));
      return runImport(corp.db, 'customers', file, { dryRun }).finally(() => mock.restoreAll());
    };
    const missing = await run(false);
    await writeFile(file, 'id,tier\nwmZ,vip');
    const refused = await run(false);
    await writeFile(file, 'id,tier\nwmA,vip');
    assert.deepEqual([missing, refused, await run(true), await run(false)], [1, 1, 0, 0]);
    assert.deepEqual(printed.slice(1), [
      'Nothing was imported. Row 2, column "id": There is no customer with the id "wmZ".',
      'wmA, tier: "" → "vip"',
      'Dry run, nothing saved: 1 of 1 rows changed.',
      'Imported: 1 of 1 rows changed.',
    ]);
  });
});
