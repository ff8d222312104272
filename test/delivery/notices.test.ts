import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { HOUR, MINUTE } from '../../src/domain/clock.js';
import type { Notice } from '../../src/domain/notice.js';
import { sendNotices } from '../../src/operations/notices/send.js';
import { getInstallation } from '../../src/store/installation.js';
import { oweNotice } from '../../src/store/notices.js';
import { startSite, type Site } from '../access/harness.js';

describe('notices', () => {
  let site: Site;
  let giver: number;
  let receiver: number;
  beforeEach(async () => {
    site = await startSite([]);
    site.clock.aheadMs = Date.parse('2027-03-01T10:00:00+08:00') - Date.now();
    await site.addMember('admin', { role: 'admin' });
    await site.addMember('leader', { departments: [2], leads: [2] });
    giver = await site.addMember('giver', { name: '张伟', departments: [2] });
    receiver = await site.addMember('receiver', { name: '李娜', departments: [2] });
  });
  afterEach(() => site.stop());

  const DEPARTURE = { kind: 'departure', route: 'resigned' };
  async function addBatch(fields: any = {}) {
    const {
      kind = 'in_service',
      route = 'on_job',
      gate = null,
      cause = null,
      to = null,
      note = null,
    } = fields;
    const sendAt = gate ? null : (fields.sendAt ?? '2027-03-01T10:10:00+08:00');
    const { id } = await site.db.one<{ id: number }>(sql`
      insert into batches (kind, route, giver_id, receiver_id, workflow_id, gate, gate_cause, send_at, note, created_by, created_at)
      values (${kind}, ${route}, ${giver}, ${to}, 'w', ${gate}, ${cause}, ${sendAt}, ${note}, 'system', now())
      returning id`);
    await addTransfers(id, 3, 'pending', to);
    return id;
  }
  const addTransfers = (batchId: number, count: number, state: string, to: number | null = null) =>
    site.db.run(sql`
      with added as (insert into customers (id) select gen_random_uuid() from generate_series(1, ${count}) returning id)
      insert into transfers (batch_id, giver_id, customer_id, route, state, receiver_id, deadline, created_at)
      select ${batchId}, ${giver}, id, 'on_job', ${state}, ${to}, now(), now() from added`);
  const owe = (kind: Notice['kind'], batchId: number, memberId?: number) =>
    site.db.transaction((tx) => oweNotice(tx, { kind, batchId, memberId }, site.clock.now()));
  async function drain() {
    for (;;) {
      const { inMs } = await sendNotices(site.services);
      if (inMs !== 0) return inMs;
    }
  }
  const cards = () => site.simulator.messages();
  const sent = () =>
    cards().map(({ to, content }) => [to.join(), content.title, new URL(content.url).pathname]);

  it('tells the manager of a departure, with the takeover time that the sending window allows', async () => {
    await owe('departure', await addBatch({ ...DEPARTURE, sendAt: '2027-03-01T23:00:00+08:00' }));
    assert.equal(await drain(), null);
    assert.deepEqual(sent(), [['leader', '张伟已离职，3 位客户正在交接', '/batches/1']]);
    assert.match(cards()[0].content.description, /预计 3月3日 08:00 起.*3月1日 23:00 前可撤回/);
  });

  it('asks for approval, of the admins if no manager can give it', async () => {
    await site.db.run(sql`update members set status = 'disabled' where userid = 'leader'`);
    await owe('departure', await addBatch({ ...DEPARTURE, gate: 'approval', cause: 'burst' }));
    await drain();
    await site.db.run(sql`update members set supervisor_id = ${receiver} where id = ${giver}`);
    await owe('approval', await addBatch({ gate: 'approval', cause: 'asked_by_member' }));
    await drain();
    assert.deepEqual(sent(), [
      ['admin', '张伟已离职，3 位客户的分配待你批准', '/batches/1'],
      ['admin,receiver', '张伟的转接申请待你批准', '/batches/2'],
    ]);
  });

  it('asks the receiver for consent, and keeps a note as text', async () => {
    await owe('consent', await addBatch({ gate: 'consent', to: receiver, note: '<a href="x">老客户</a>' }));
    await drain();
    assert.deepEqual(sent(), [['receiver', '张伟想把 3 位客户交给你', '/me/incoming']]);
    assert.match(cards()[0].content.description, /交接备注：＜a href="x"＞老客户＜\/a＞$/);
  });

  it('tells each one concerned of an undo window, with a link to their own page', async () => {
    await owe('undo_window', await addBatch({ to: receiver }));
    await drain();
    const title = '张伟的 3 位客户即将转接';
    assert.deepEqual(sent(), [
      ['leader', title, '/batches/1'],
      ['giver', title, '/me/requests'],
      ['receiver', title, '/me/incoming'],
    ]);
  });

  it('sends a receiver one digest, which counts all that the batch gives them', async () => {
    const batch = await addBatch(DEPARTURE);
    await owe('digest', batch, receiver);
    await drain();
    await addTransfers(batch, 50, 'initiated', receiver);
    await addTransfers(batch, 70, 'pending', receiver);
    await addTransfers(batch, 2, 'manual', receiver);
    await owe('digest', batch, receiver);
    await drain();
    await addTransfers(batch, 1, 'initiated', receiver);
    await owe('digest', batch, receiver);
    await drain();
    assert.deepEqual(sent(), [['receiver', '你将接手张伟的 120 位客户', '/me/incoming']]);
  });

  it('drops what is no longer true', async () => {
    const answered = await addBatch({ to: receiver, sendAt: '2027-03-01T09:00:00+08:00' });
    for (const kind of ['approval', 'consent', 'undo_window', 'attention'] as const)
      await owe(kind, answered);
    const rolledBack = await addBatch({ to: receiver });
    await owe('undo_window', rolledBack);
    await owe('digest', rolledBack, receiver);
    await site.db.run(
      sql`update transfers set state = 'cancelled', closed_at = now() where batch_id = ${rolledBack}`,
    );
    assert.deepEqual([await drain(), sent()], [null, []]);
  });

  it('gathers the transfers that need a person', async () => {
    const batch = await addBatch(DEPARTURE);
    for (let each = 0; each < 5; each++) {
      await addTransfers(batch, 1, 'manual');
      await owe('attention', batch);
      await drain();
    }
    assert.ok((await drain())! > 0);
    site.clock.aheadMs += 10 * MINUTE;
    assert.equal(await drain(), null);
    assert.deepEqual(sent(), [
      ['leader', '张伟的 1 位客户需要人工处理', '/reviews'],
      ['leader', '张伟的 5 位客户需要人工处理', '/reviews'],
    ]);
  });

  it('tries a failed notice again without holding up the next, and a lost reply makes no second card', async () => {
    site.simulator.addFault({ kind: 'loseReply', endpoint: 'message/send' });
    await owe('departure', await addBatch(DEPARTURE));
    await owe('consent', await addBatch({ gate: 'consent', to: receiver }));
    assert.ok((await drain())! > 0);
    site.clock.aheadMs += MINUTE;
    assert.equal(await drain(), null);
    assert.equal(site.simulator.calls('message/send').length, 3);
    assert.deepEqual(
      sent().map(([to]) => to),
      ['leader', 'receiver'],
    );
  });

  it('gives up in the end, and pauses nothing', async () => {
    site.simulator.addFault({ kind: 'errcode', errcode: 48002, endpoint: 'message/send', times: 'always' });
    await owe('consent', await addBatch({ gate: 'consent', to: receiver }));
    while ((await drain()) !== null) site.clock.aheadMs += HOUR;
    assert.equal(site.simulator.calls('message/send').length, 11);
    assert.deepEqual(await site.db.column(sql`select outcome from notices`), ['failed']);
    assert.equal((await getInstallation(site.db)).fault, null);
  });
});
