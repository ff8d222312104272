import assert from 'node:assert/strict';
import { pluck, useCorp } from './corp.js';

describe('members', () => {
  const corp = useCorp();
  const leave = [{ from: '2027-01-05', to: '2027-01-06' }];

  it('are listed by search, department and status, within the scope', async () => {
    const found = async (query: string, who = corp.as('key')) =>
      pluck(await who.get(`/v1/members?${query}`), 'userid');
    assert.deepEqual(await found('search=张'), ['ZhangSan']);
    assert.deepEqual(await found('search=LIS'), ['lisi']);
    assert.deepEqual(await found('department=2'), ['boss', 'ZhangSan']);
    assert.deepEqual(await found('department=4&status=active'), ['lisi', '007']);
    assert.deepEqual(await found('', corp.as('boss')), ['boss', 'ZhangSan']);
    assert.deepEqual(await found('', corp.as('lisi')), ['lisi']);
    const colleagues = await corp.as('lisi').get('/v1/colleagues?search=三');
    assert.deepEqual(colleagues.body.items, [{ userid: 'ZhangSan', name: '张三', departments: [3] }]);
  });

  it('take a merge patch, which wakes open batches and is audited', async () => {
    await corp.startTransfer();
    await corp.patch('/v1/members/zhangsan', {
      regions: ['华东'],
      leave,
      caps: { daily: 5, holding: 9 },
      supervisor: 'BOSS',
    });
    const { body } = await corp.patch('/v1/members/zhangsan', { caps: { holding: null }, closeRate: 0.4 });
    assert.deepEqual(
      [body.regions, body.onLeave, body.caps, body.effectiveCaps.holding, body.supervisor, body.closeRate],
      [['华东'], true, { daily: 5 }, 5000, 'boss', 0.4],
    );
    assert.deepEqual((await corp.get('/v1/members/ZHANGSAN')).body, body);
    assert.equal((await corp.query(`select from outbox where target = 'batch'`)).length, 2);
    assert.equal((await corp.query(`select from audit where subject = 'member:ZhangSan'`)).length, 2);
  });

  it('refuse a bad field by name, and then change nothing', async () => {
    const cases: [object, string][] = [
      [{ supervisor: 'nobody' }, 'supervisor'],
      [{ supervisor: 'lisi' }, 'supervisor'],
      [{ leave: [{ from: '2027-01-05', to: '2027-01-04' }] }, 'leave[0].to'],
      [{ leave: [{ from: '2027-02-30', to: '2027-03-04' }] }, 'leave[0].from'],
      [{ closeRate: 35 }, 'closeRate'],
    ];
    for (const [patch, field] of cases) {
      const { status, body } = await corp.patch('/v1/members/lisi', { ...patch, weight: 9 });
      assert.deepEqual([status, body.errors[0].field], [400, field]);
    }
    assert.equal((await corp.get('/v1/members/lisi')).body.weight, 1);
  });

  it('may change their own leave only, and only admins set roles', async () => {
    const replies = await Promise.all([
      corp.as('lisi').patch('/v1/members/lisi', { leave }),
      corp.as('lisi').patch('/v1/members/lisi', { leave, weight: 9 }),
      corp.as('lisi').patch('/v1/members/007', { leave }),
      corp.as('boss').patch('/v1/members/zhangsan', { weight: 2 }),
      corp.as('boss').patch('/v1/members/boss', { role: 'admin' }),
      corp.as('boss').patch('/v1/members/lisi', { weight: 2 }),
      corp.patch('/v1/members/lisi', { role: 'manager' }),
    ]);
    assert.deepEqual(
      replies.map(({ status }) => status),
      [200, 403, 404, 200, 403, 404, 200],
    );
    const { body } = await corp.get('/v1/members/lisi');
    assert.deepEqual([body.leave, body.role, body.weight], [leave, 'manager', 1]);
  });

  it("are freed from a suspension, and from HR's report, by a person", async () => {
    await corp.query(
      `update members set reported_departed_at = now(), suspended_until = '2028-01-01', suspended_for = 'full'`,
    );
    const held = (await corp.patch('/v1/members/lisi', { weight: 2 })).body;
    assert.deepEqual([held.accepting, held.suspendedFor], [false, 'full']);
    await corp.patch('/v1/members/lisi', { accepting: true, suspendedUntil: null });
    const { body } = await corp.get('/v1/members/lisi');
    assert.deepEqual([body.accepting, body.reportedDepartedAt, body.suspendedUntil], [true, null, null]);
  });

  it('stop accepting by whole departments, within the scope', async () => {
    const stop = (id: number) => corp.as('boss').patch(`/v1/departments/${id}/members`, { accepting: false });
    assert.equal((await stop(4)).status, 404);
    assert.deepEqual((await stop(1)).body, { changed: 2 });
    assert.deepEqual(pluck(await corp.get('/v1/members'), 'accepting'), [false, false, true, true, true]);
    assert.deepEqual(pluck(await corp.get('/v1/departments'), 'parentId'), [null, 1, 2, 1]);
  });
});
