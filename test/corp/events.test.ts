import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { MINUTE } from '../../src/domain/clock.js';
import { arrival } from '../../src/operations/corp/arrival.js';
import { readMembers } from '../../src/operations/corp/directory.js';
import { completeAttempts } from '../../src/operations/transfers/complete.js';
import { cancelTransfers } from '../../src/operations/transfers/move.js';
import { cancelOvertaken } from '../../src/operations/transfers/overtaken.js';
import { erasePersonalData } from '../../src/store/erasure.js';
import { eachWithCorp, GET_CUSTOMER, type Corp } from './fixture.js';

describe('customers, from events', () => {
  let corp: Corp;
  let old: string;
  eachWithCorp((started) => (corp = started), { unknowns: { welcomeCodeOnTransfer: true } });
  beforeEach(async () => {
    [old] = corp.sim.addCustomers('amy', 1, {
      tags: ['等级/VIP', '地区/华东'],
      addWay: 16,
      state: 'expo',
      remark: '王总',
    });
    await corp.reconcile();
  });
  const arrived = (customer: string, userid: string) => arrival(corp.services, customer, userid);
  const reads = () => corp.sim.calls(GET_CUSTOMER).length;

  async function confirmTransfers() {
    const attempts = await corp.db.rows<any>(sql`select id, transfer_id, receiver_id from attempts`);
    await corp.db.transaction((tx) =>
      completeAttempts(tx, attempts, attempts[0].receiverId, corp.clock.now()),
    );
  }

  it('announces a new customer once, with the welcome code, and answers "new" before and after', async () => {
    const { customer, welcomeCode } = corp.sim.customerAdds('bob', { state: 'website', tags: ['行业/教育'] });
    const events = corp.events();
    assert.equal(await arrived(customer, 'bob'), 'new');
    assert.deepEqual(await corp.deliver(events), []);
    await corp.deliver(events);
    assert.deepEqual(await corp.feed(), ['customer.added >bob']);
    assert.deepEqual(await corp.db.column(sql`select detail from feed`), [{ welcomeCode, state: 'website' }]);
    assert.deepEqual(await corp.tags(customer), ['教育']);
    assert.equal(await arrived(customer, 'BOB'), 'new');
    assert.equal(await arrived('wmNobody', 'bob'), 'unknown');
  });

  it('keeps the welcome code when an edit overtakes the add event', async () => {
    const { customer, welcomeCode } = corp.sim.customerAdds('bob');
    corp.sim.editTags(customer, 'bob', { add: ['渠道/官网'] });
    const [added, edited] = corp.events();
    assert.deepEqual(await corp.deliver([edited]), [edited]);
    await corp.deliver([added]);
    assert.deepEqual(await corp.deliver([edited]), []);
    assert.deepEqual(await corp.db.column(sql`select detail->>'welcomeCode' from feed`), [welcomeCode]);
  });

  it('takes nobody for new who has or had an owner, or was shared', async () => {
    corp.sim.shareCustomer(old, 'cat');
    corp.sim.customerAdds('bob', { customer: old });
    assert.equal(await arrived(old, 'bob'), 'inherited');
    await corp.deliver();
    for (const userid of ['amy', 'bob', 'cat']) corp.sim.memberDeletesCustomer(old, userid);
    await corp.deliver();
    corp.sim.customerAdds('amy', { customer: old });
    assert.equal(await arrived(old, 'amy'), 'inherited');
    await corp.deliver();
    assert.deepEqual(await corp.feed(), [
      'customer.owner_changed >cat',
      'customer.owner_changed >bob',
      'customer.lost amy>',
      'customer.owner_changed >amy',
    ]);
  });

  it('defers the answer when a read fails, and lets a fault in the set-up escape', async () => {
    const { customer } = corp.sim.customerAdds('bob');
    const events = corp.events();
    corp.sim.addFault({ kind: 'errcode', endpoint: GET_CUSTOMER, errcode: -1, times: 2 });
    assert.equal(await arrived(customer, 'bob'), 'unknown');
    assert.deepEqual(await corp.deliver(events), events);
    corp.sim.addFault({ kind: 'errcode', endpoint: GET_CUSTOMER, errcode: 60020 });
    await assert.rejects(corp.deliver(events), { action: 'config' });
    assert.deepEqual(await corp.feed(), []);
  });

  it('believes no event that a read does not bear out, and in time lets it go', async () => {
    const events = [
      corp.event({ type: 'relation.removed', customer: old, member: 'amy', byTransfer: false }),
      corp.event({ type: 'relation.added', customer: old, member: 'bob' }),
    ];
    assert.deepEqual(await corp.deliver(events), events);
    corp.pass(3 * MINUTE);
    assert.deepEqual(await corp.deliver(events), []);
    assert.deepEqual([await corp.owners(old), await corp.feed()], [['amy'], []]);
  });

  for (const order of [[0, 1], [1, 0], [0], [1]]) {
    it(`tells of a transfer in WeCom's console once, from its events ${order.join(' then ')}`, async () => {
      const before = await corp.customer(old);
      corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'bob' });
      const events = corp.events();
      assert.equal(await arrived(old, 'bob'), 'inherited');
      for (const index of order) assert.deepEqual(await corp.deliver([events[index]]), []);
      assert.deepEqual(
        [await corp.owners(old), await corp.feed()],
        [['bob'], ['customer.owner_changed amy>bob']],
      );
      await corp.reconcile();
      assert.deepEqual(await corp.customer(old), before);
    });
  }

  it("tells of a console transfer of a leaver's customer, and of one to a member who follows them already", async () => {
    corp.sim.resign('amy');
    corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'bob' });
    await corp.deliver();
    corp.sim.shareCustomer(old, 'cat');
    await corp.deliver();
    corp.sim.consoleTransfer({ customer: old, from: 'bob', to: 'cat' });
    await corp.deliver();
    assert.deepEqual(await corp.owners(old), ['cat']);
    assert.deepEqual(await corp.feed(), [
      'customer.owner_changed amy>bob',
      'customer.owner_changed >cat',
      'customer.owner_changed bob>cat',
    ]);
  });

  for (const act of ['hide', 'resign', 'leave the scope']) {
    it(`takes an owner's absence for nothing after "${act}", unless WeCom has said so outright`, async () => {
      if (act === 'leave the scope') corp.sim.updateMember('amy', { serving: false });
      else corp.sim[act]('amy');
      await corp.deliver([corp.event({ type: 'customer.check', customer: old })]);
      assert.deepEqual([await corp.owners(old), await corp.feed()], [['amy'], []]);
      await corp.deliver([corp.event({ type: 'customer.check', customer: old, notFollowedBy: 'amy' })]);
      assert.deepEqual([await corp.owners(old), await corp.feed()], [[], ['customer.lost amy>']]);
    });
  }

  for (const leaversStayReadable of [true, false]) {
    it(`does not call a customer lost whose heir has left and ${leaversStayReadable ? 'still shows' : 'is hidden'}`, async () => {
      corp.sim.configure({ unknowns: { leaversStayReadable } });
      await corp.handOver('customer', 'amy', 'cat', [old]);
      corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'bob' });
      await corp.db.run(sql`update transfers set cued = true`);
      await cancelOvertaken(corp.services, null);
      corp.sim.resign('bob');
      await readMembers(corp.services, ['bob']);
      await corp.deliver(
        (await corp.db.column<any>(sql`select cue from inbox`)).map((cue) => corp.event(cue)),
      );
      assert.deepEqual(await corp.feed(), ['customer.owner_changed amy>']);
    });
  }

  it("records one leaver's heir while another leaver's transfer of the same customer stays open", async () => {
    const check = (notFollowedBy?: string) =>
      corp.deliver([corp.event({ type: 'customer.check', customer: old, notFollowedBy })]);
    corp.sim.shareCustomer(old, 'cat');
    await corp.deliver();
    await corp.handOver('customer', 'cat', 'bob', [old]);
    for (const leaver of ['amy', 'cat']) corp.sim.resign(leaver);
    corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'bob' });
    await check('amy');
    assert.deepEqual(await corp.owners(old), ['cat']);

    await corp.db.run(sql`update transfers set receiver_id = null, named_receiver_id = null`);
    await corp.db.run(sql`delete from attempts`);
    const again = await check();
    corp.pass(MINUTE);
    await corp.deliver(again);
    assert.deepEqual(await corp.owners(old), ['bob', 'cat']);
  });

  it('leaves both sides of an open transfer alone, and makes no call for the events of our own', async () => {
    await corp.handOver('customer', 'amy', 'bob', [old]);
    corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'bob' });
    const events = corp.events();
    assert.deepEqual(await corp.deliver(events), []);
    assert.deepEqual(await corp.owners(old), ['amy']);
    assert.deepEqual(await corp.db.column(sql`select cued from transfers`), [true]);
    await confirmTransfers();
    assert.deepEqual(await corp.deliver(events), []);
    assert.deepEqual([reads(), await corp.feed()], [0, ['customer.owner_changed amy>bob']]);
  });

  it('tells once of a console transfer that overtook ours, when ours has ended', async () => {
    await corp.handOver('customer', 'amy', 'bob', [old]);
    corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'cat' });
    await corp.deliver();
    assert.deepEqual([await corp.owners(old), await corp.feed()], [['amy'], []]);
    await corp.db.transaction((tx) => cancelTransfers(tx, [1], { code: 'gone' }, corp.clock.now()));
    await corp.deliver((await corp.db.column<any>(sql`select cue from inbox`)).map((cue) => corp.event(cue)));
    assert.deepEqual(
      [await corp.owners(old), await corp.feed()],
      [['cat'], ['customer.owner_changed amy>cat']],
    );
  });

  it('reads again when an owner changed during the read', async () => {
    await corp.handOver('customer', 'amy', 'bob', [old]);
    const takeover = () => (
      corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'bob' }),
      confirmTransfers()
    );
    corp.sim.after(GET_CUSTOMER, takeover, { times: 1 });
    assert.deepEqual(await corp.deliver([corp.event({ type: 'customer.check', customer: old })]), []);
    assert.deepEqual([reads(), await corp.owners(old)], [2, ['bob']]);
    assert.deepEqual(await corp.feed(), ['customer.owner_changed amy>bob']);
  });

  it('does not let a lagging read undo a transfer just confirmed', async () => {
    await corp.handOver('customer', 'amy', 'bob', [old]);
    await confirmTransfers();
    assert.equal((await corp.deliver([corp.event({ type: 'customer.check', customer: old })])).length, 1);
    assert.deepEqual(await corp.owners(old), ['bob']);
  });

  it('loses a customer only when the last owner is deleted, once, and sees them come back', async () => {
    corp.sim.shareCustomer(old, 'bob');
    corp.sim.customerDeletesMember(old, 'amy');
    await corp.deliver();
    assert.deepEqual(await corp.feed(), ['customer.owner_changed >bob']);
    corp.pass(1000);
    corp.sim.customerDeletesMember(old, 'bob');
    await corp.deliver();
    corp.sim.memberDeletesCustomer(old, 'bob');
    await corp.deliver();
    await corp.deliver([
      corp.event({ type: 'relation.added', customer: old, member: 'amy', welcomeCode: 'again' }),
    ]);
    assert.deepEqual((await corp.feed()).slice(1), ['customer.lost bob>', 'customer.owner_changed >amy']);
    assert.deepEqual(await corp.db.column(sql`select left_at from relations`), [null]);
  });

  it('removes a tag only if the edited relation had it', async () => {
    corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'bob' });
    corp.sim.editTags(old, 'bob', { add: ['阶段/试用', '阶段/报价'] });
    await corp.deliver();
    corp.sim.editTags(old, 'bob', { remove: ['阶段/试用'] });
    await corp.deliver();
    assert.deepEqual((await corp.tags(old)).sort(), ['VIP', '华东', '报价'].sort());
    const { addWay, sourceState, remark } = await corp.customer(old);
    assert.deepEqual([addWay, sourceState, remark], [16, 'expo', '王总']);
  });

  it('names a customer who was never copied, without taking 202 for their source', async () => {
    await corp.db.run(sql`update customers set name = null, add_way = null`);
    await corp.handOver('customer', 'amy', 'bob', [old]);
    corp.sim.consoleTransfer({ customer: old, from: 'amy', to: 'bob' });
    await confirmTransfers();
    await corp.deliver();
    const { name, addWay } = await corp.customer(old);
    assert.deepEqual([name, addWay], [corp.sim.customer(old).name, null]);
  });

  it('never refills an erased customer', async () => {
    await corp.db.transaction((tx) => erasePersonalData(tx, old, corp.clock.now()));
    const erased = await corp.customer(old);
    corp.sim.editTags(old, 'amy', { add: ['阶段/试用'] });
    await corp.deliver();
    await corp.reconcile();
    assert.deepEqual(await corp.customer(old), erased);
    assert.deepEqual(await corp.db.column(sql`select tag_ids from relations`), [[]]);
  });

  describe('and groups', () => {
    let group: string;
    beforeEach(async () => {
      [group] = corp.sim.addGroups('amy', 1, { name: '续约群', members: ['bob'], customers: [old] });
      assert.deepEqual(await corp.deliver(), []);
    });

    it('follows a group from its creation to its dismissal', async () => {
      const [amy, bob] = await readMembers(corp.services, ['amy', 'bob']);
      const row = await corp.db.one<any>(sql`select name, member_ids, customer_ids from groups`);
      assert.deepEqual(
        [row.name, row.memberIds.sort(), row.customerIds],
        ['续约群', [amy.id, bob.id].sort(), [old]],
      );
      corp.sim.configure({ groupOwnerLagMs: 2000 });
      corp.sim.consoleTransfer({ group, to: 'bob' });
      const again = await corp.deliver();
      assert.equal(await corp.groupOwner(group), 'amy');
      corp.pass(4000);
      assert.deepEqual(await corp.deliver(again), []);
      assert.deepEqual(await corp.feed(), ['group.owner_changed amy>bob']);
      corp.sim.dismissGroup(group);
      await corp.deliver();
      assert.equal(await corp.groupOwner(group), undefined);
    });

    it('hands the event to an open transfer, and wakes its batch', async () => {
      const batch = await corp.handOver('group', 'amy', 'bob', [group]);
      await corp.db.run(sql`update transfers set state = 'initiated', deadline = now(), not_before = now()`);
      await corp.db.run(sql`delete from outbox`);
      corp.sim.consoleTransfer({ group, to: 'bob' });
      assert.deepEqual(await corp.deliver(), []);
      assert.equal(await corp.groupOwner(group), 'amy');
      assert.deepEqual(await corp.db.rows(sql`select cued, not_before from transfers`), [
        { cued: true, notBefore: null },
      ]);
      assert.deepEqual(await corp.db.rows(sql`select target, subject_id from outbox`), [
        { target: 'batch', subjectId: batch },
      ]);
    });
  });
});
