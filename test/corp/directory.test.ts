import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { readMembers, refreshDirectory, renameMember } from '../../src/operations/corp/directory.js';
import { reportDeparted, reviewUnavailableMembers } from '../../src/operations/corp/unavailable.js';
import { actOnReviews } from '../../src/operations/reviews/act.js';
import { ADMIN, eachWithCorp, type Corp } from './fixture.js';

describe('the directory', () => {
  let corp: Corp;
  eachWithCorp((started) => (corp = started));
  const refresh = () => (corp.pass(1000), refreshDirectory(corp.services));

  it('writes no row and asks for no name when nothing has changed', async () => {
    corp.sim.addDepartment('华东');
    corp.sim.addCustomers('amy', 1, { tags: ['等级/VIP'] });
    await refresh();
    const versions = () =>
      corp.db.column(sql`
        select xmin::text || xmax from members union all select xmin::text || xmax from departments
        union all select xmin::text || xmax from tags`);
    const [before, asked] = [await versions(), corp.sim.calls('department/get').length];
    assert.equal(before.length, 6);
    await refresh();
    assert.deepEqual(await versions(), before);
    assert.equal(corp.sim.calls('department/get').length, asked);
    assert.equal(corp.sim.calls('user/get').length, 0);
  });

  it('takes a member for missing only once user/get agrees', async () => {
    await refresh();
    corp.sim.hide('bob');
    corp.sim.addFault({ kind: 'errcode', endpoint: 'user/list', errcode: 60011 });
    await refresh();
    assert.equal((await corp.member('amy')).status, 'active');
    const { status, name, canServe } = await corp.member('bob');
    assert.deepEqual({ status, name, canServe }, { status: 'missing', name: 'bob', canServe: false });
  });

  it('keeps a member departed until they are rehired, and then reuses the row', async () => {
    await refresh();
    const { id } = await corp.member('amy');
    corp.sim.quit('amy');
    await corp.db.run(sql`update members set status = 'departed' where id = ${id}`);
    await refresh();
    corp.sim.resign('amy');
    assert.equal((await readMembers(corp.services, ['amy']))[0].status, 'departed');
    corp.sim.rehire('amy');
    const [back] = await readMembers(corp.services, ['AMY']);
    assert.deepEqual([back.id, back.status, back.canServe], [id, 'active', true]);
  });

  it('leaves out a userid that nobody knows, and tells 00123 from 123', async () => {
    corp.sim.addMember('00123');
    corp.sim.addMember('123', { serving: false });
    const members = await readMembers(corp.services, ['00123', 'ghost', '123']);
    assert.deepEqual(
      members.map(({ userid, canServe }) => [userid, canServe]),
      [
        ['00123', true],
        ['123', false],
      ],
    );
  });

  it('never lets an older read overwrite a newer one', async () => {
    await refresh();
    const meanwhile = async () => {
      corp.pass(1000);
      corp.sim.disable('amy');
      await readMembers(corp.services, ['amy']);
    };
    corp.sim.after('user/list', meanwhile, { times: 1 });
    await refresh();
    assert.equal((await corp.member('amy')).status, 'disabled');
  });

  for (const polled of [false, true]) {
    it(`keeps the id of a renamed member${polled ? ' whom a poll has already added anew' : ''}`, async () => {
      const [old] = corp.sim.addCustomers('amy', 1);
      await corp.reconcile();
      const { id } = await corp.member('amy');
      corp.sim.rename('amy', 'amelia');
      if (polled) await refresh();
      const { customer } = corp.sim.customerAdds('amelia');
      if (polled) await corp.deliver();
      await renameMember(corp.services, 'amy', 'amelia');
      await corp.deliver();
      const renamed = await corp.member('amelia');
      assert.deepEqual([renamed.id, renamed.status, renamed.holding], [id, 'active', 2]);
      assert.equal(await corp.member('amy'), undefined);
      assert.deepEqual([await corp.owners(old), await corp.owners(customer)], [['amelia'], ['amelia']]);
      assert.deepEqual(await corp.feed(), ['customer.added >amelia']);
    });
  }

  for (const [how, meet] of Object.entries({
    'a poll': refresh,
    'an event': () => readMembers(corp.services, ['amelia']),
  })) {
    it(`gives nothing to a new userid that ${how} finds, until it is linked to the old one`, async () => {
      await refresh();
      corp.sim.rename('amy', 'amelia');
      await meet();
      assert.equal((await corp.member('amelia')).suspendedFor, 'maybe_renamed');
      await renameMember(corp.services, 'amy', 'amelia');
      assert.equal((await corp.member('amelia')).suspendedFor, null);
    });
  }

  it('does not suspend a newcomer whose namesake is still there', async () => {
    await refresh();
    corp.sim.addMember('amy2', { name: (await corp.member('amy')).name });
    await refresh();
    assert.equal((await corp.member('amy2')).suspendedFor, null);
  });

  it('does not believe a rename that WeCom does not show', async () => {
    await refresh();
    await renameMember(corp.services, 'amy', 'bob');
    assert.equal(await corp.count('members'), 3);
  });

  describe('unavailable members', () => {
    const review = async () => (
      await refresh(),
      await reviewUnavailableMembers(corp.services),
      corp.reviews()
    );

    it('files one item with what nothing is moving, and closes it when they are back', async () => {
      const [moving, gone] = corp.sim.addCustomers('amy', 5);
      corp.sim.addGroups('amy', 2, { silent: true });
      await corp.reconcile();
      corp.sim.customerDeletesMember(gone, 'amy');
      await corp.deliver();
      await corp.handOver('customer', 'amy', 'bob', [moving]);
      corp.sim.disable('amy');
      corp.sim.disable('cat');
      await review();
      const items = await review();
      assert.deepEqual(
        items.map(({ member, evidence }) => [member, evidence.cause, evidence.customers, evidence.groups]),
        [['amy', 'disabled', 3, 2]],
      );
      corp.sim.enable('amy');
      assert.deepEqual(await review(), []);
      assert.equal(await corp.count('reviews'), 1);
    });

    it('files again what a person dismissed only when the status changes', async () => {
      corp.sim.addCustomers('amy', 1);
      await corp.reconcile();
      await reportDeparted(corp.services, ['Amy']);
      assert.equal((await corp.member('amy')).accepting, false);
      const [item] = await review();
      assert.equal(item.evidence.cause, 'reported');
      await actOnReviews(corp.services, ADMIN, [item.id], { action: 'dismiss', note: 'Serving notice' });
      await reportDeparted(corp.services, ['amy']);
      assert.deepEqual(await review(), []);
      corp.sim.hide('amy');
      assert.equal((await review())[0].evidence.cause, 'missing');
    });
  });
});
