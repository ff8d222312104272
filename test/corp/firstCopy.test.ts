import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { arrival } from '../../src/operations/corp/arrival.js';
import {
  ensureFirstCopy,
  reconciliationSteps as steps,
  runningReconciliationIds,
} from '../../src/operations/reconciliation/index.js';
import { findReconciliation } from '../../src/store/corp/reconciliations.js';
import { getInstallation } from '../../src/store/installation.js';
import { eachWithCorp, LIST_RELATIONS, type Corp } from './fixture.js';

describe('the first copy', () => {
  let corp: Corp;
  const isCopied = async () => (await getInstallation(corp.db)).copiedAt !== null;

  async function assertSameAsWeCom() {
    const ours = await corp.db.column(
      sql`select customer_id || userid from relations join members m on m.id = member_id`,
    );
    assert.deepEqual(
      ours.sort(),
      corp.sim
        .allRelations()
        .map(({ customer, userid }) => customer + userid)
        .sort(),
    );
  }

  describe('of a company', () => {
    eachWithCorp((started) => (corp = started), { company: { members: 30, relations: 6000, groups: 20 } });

    it('has every relation and group, emits nothing, and wastes few calls', async () => {
      const run = await corp.reconcile();
      await assertSameAsWeCom();
      for (const { id, owner } of corp.sim.allGroups()) assert.equal(await corp.groupOwner(id), owner);
      assert.deepEqual(
        [run.status, run.relations, run.groups, run.membersRead],
        ['completed', 6000, 20, run.members],
      );
      assert.deepEqual(
        [await corp.count('feed'), await corp.count('reviews'), await corp.count('owner_changes')],
        [0, 0, 0],
      );
      assert.ok(await isCopied());
      assert.ok(
        corp.sim.calls(LIST_RELATIONS).length <= 66,
        `${corp.sim.calls(LIST_RELATIONS).length} calls`,
      );

      const versions = () =>
        corp.db.column(
          sql`select xmin::text from customers union select xmin::text from relations order by 1`,
        );
      const before = await versions();
      assert.equal((await corp.reconcile()).differences, 0);
      assert.deepEqual(await versions(), before);
    });

    it('shows progress, and resumes from its checkpoint after a failure', async () => {
      await ensureFirstCopy(corp.services);
      await ensureFirstCopy(corp.services);
      assert.deepEqual(await runningReconciliationIds(corp.db), [{ id: 1, workflowId: 'reconciliation/1' }]);
      const run = { id: 1 };
      await steps.planReconciliation(corp.services, run);
      const stop = corp.sim.after(LIST_RELATIONS, () => {
        if (corp.sim.calls(LIST_RELATIONS).length === 35) corp.sim.addFault({ kind: 'untrustedIp' });
      });
      await assert.rejects(steps.readReconciliationLists(corp.services, run), { action: 'config' });
      await steps.failReconciliation(corp.services, { ...run, failure: 'error' });
      assert.equal((await findReconciliation(corp.db, 1))?.relations, 3000);
      assert.equal(await isCopied(), false);

      stop();
      corp.sim.clearFaults();
      await ensureFirstCopy(corp.services);
      assert.equal((await corp.carryOut(run)).relations, 6000);
      await assertSameAsWeCom();
      assert.ok(corp.sim.calls(LIST_RELATIONS).length < 75);
      await ensureFirstCopy(corp.services);
      assert.deepEqual(await runningReconciliationIds(corp.db), []);
    });

    it('counts each relation once when two workers take the same step', async () => {
      const run = await corp.begin();
      const [done] = await Promise.all([corp.carryOut(run), corp.carryOut(run)]);
      assert.equal(done.relations, 6000);
      await assertSameAsWeCom();
    });
  });

  describe('of three members', () => {
    eachWithCorp((started) => (corp = started));

    it('falls back member by member, and keeps the earliest source', async () => {
      const [customer] = corp.sim.addCustomers('bob', 150, { addWay: 3 });
      corp.pass(5000);
      corp.sim.customerAdds('amy', { customer, addWay: 1, state: 'expo' });
      assert.equal((await corp.reconcile()).relations, 151);
      await assertSameAsWeCom();
      assert.equal((await corp.customer(customer)).addWay, 3);
    });

    it('never takes a failed read for an empty list', async () => {
      corp.sim.addCustomers('amy', 2);
      corp.sim.addFault({ kind: 'errcode', endpoint: LIST_RELATIONS, errcode: -1, times: 'always' });
      const failed = await corp.reconcile();
      assert.deepEqual([failed.status, failed.failure, await isCopied()], ['failed', 'unread', false]);
      corp.sim.clearFaults();
      const resumed = await corp.reconcile();
      assert.deepEqual([resumed.id, resumed.status], [failed.id, 'completed']);
      await assertSameAsWeCom();
    });

    it('still announces a customer who arrives while it runs', async () => {
      const [old] = corp.sim.addCustomers('amy', 1);
      const run = await corp.begin();
      const { customer } = corp.sim.customerAdds('amy');
      await corp.carryOut(run);
      assert.equal(await arrival(corp.services, customer, 'amy'), 'new');
      assert.equal(await arrival(corp.services, old, 'amy'), 'inherited');
      const events = [...corp.events(), corp.event({ type: 'relation.added', customer: old, member: 'amy' })];
      await corp.deliver(events);
      await corp.deliver(events);
      assert.deepEqual(await corp.feed(), ['customer.added >amy']);
    });
  });
});
