import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { DAY } from '../../src/domain/clock.js';
import {
  reconciliationSteps as steps,
  startReconciliation,
} from '../../src/operations/reconciliation/index.js';
import { actOnReviews } from '../../src/operations/reviews/act.js';
import { describeReview, ownersOn } from '../../src/operations/reviews/describe.js';
import { findReconciliation } from '../../src/store/corp/reconciliations.js';
import { cueInbox } from '../../src/store/inbox.js';
import { ADMIN, eachWithCorp, GET_CUSTOMER, LIST_RELATIONS, type Corp } from './fixture.js';

const silent = { silent: true };

describe('reconciliation', () => {
  let corp: Corp;
  let customers: string[];
  let groups: string[];
  eachWithCorp((started) => (corp = started));
  beforeEach(async () => {
    customers = corp.sim.addCustomers('amy', 130, { tags: ['等级/VIP'] });
    for (const userid of ['bob', 'cat']) corp.sim.addCustomers(userid, 2);
    groups = corp.sim.addGroups('amy', 3, silent);
    await corp.reconcile();
  });

  const side = (review, name) => ownersOn(review, name).map(({ userid }) => userid);
  const differences = async () =>
    Object.fromEntries(
      (await corp.reviews())
        .filter(({ kind }) => kind.endsWith('difference'))
        .map((review) => [
          review.customer ?? review.group,
          `${side(review, 'ours')}>${side(review, 'wecom')}`,
        ]),
    );
  const holdings = () =>
    corp.db.column(sql`
      select customer_id || member_id from relations
      union all select id || owner_id from groups where dismissed_at is null order by 1`);
  const move = (customer: string, from = 'amy', to = 'bob') =>
    corp.sim.consoleTransfer({ customer, from, to }, silent);

  function plantDrift() {
    move(customers[0]);
    corp.sim.memberDeletesCustomer(customers[129], 'amy', silent);
    corp.sim.shareCustomer(customers[2], 'cat', silent);
    corp.sim.consoleTransfer({ group: groups[0], to: 'cat' }, silent);
    corp.sim.dismissGroup(groups[1], silent);
    return {
      [customers[0]]: 'amy>bob',
      [customers[129]]: 'amy>',
      [customers[2]]: 'amy>amy,cat',
      [corp.sim.customerAdds('bob', silent).customer]: '>bob',
      [groups[0]]: 'amy>cat',
      [groups[1]]: 'amy>',
      [corp.sim.addGroups('bob', 1, silent)[0]]: '>bob',
    };
  }

  it('finds planted drift exactly, changes no owner, and files nothing twice', async () => {
    const [before, planted] = [await holdings(), plantDrift()];
    assert.equal((await corp.reconcile()).differences, 7);
    await corp.reconcile();
    assert.deepEqual(await differences(), planted);
    assert.deepEqual([await corp.count('reviews'), await holdings(), await corp.feed()], [7, before, []]);
  });

  it('closes an item that a later run or an event shows to be no longer true', async () => {
    for (const customer of customers.slice(0, 2)) move(customer);
    await corp.reconcile();
    await corp.deliver([corp.event({ type: 'relation.added', customer: customers[1], member: 'bob' })]);
    assert.deepEqual(await differences(), { [customers[0]]: 'amy>bob' });
    move(customers[0], 'bob', 'amy');
    await corp.reconcile();
    assert.deepEqual(await corp.db.column(sql`select resolution from reviews`), ['obsolete', 'obsolete']);
  });

  it('refreshes names and adds tags, and removes none', async () => {
    corp.sim.renameCustomer(customers[0], '新名字');
    corp.sim.editTags(customers[0], 'amy', { add: ['等级/重点'], remove: ['等级/VIP'], silent: true });
    await corp.reconcile();
    assert.equal((await corp.customer(customers[0])).name, '新名字');
    assert.deepEqual((await corp.tags(customers[0])).sort(), ['VIP', '重点']);
    assert.equal(corp.sim.calls(GET_CUSTOMER).length, 0);
  });

  it('sees no difference in a transfer under way, a change during the run, or an event still in the inbox', async () => {
    await corp.handOver('customer', 'amy', 'bob', [customers[0]]);
    await corp.handOver('group', 'amy', 'bob', [groups[0]]);
    move(customers[0]);
    corp.sim.consoleTransfer({ group: groups[0], to: 'bob' });
    move(customers[1]);
    await corp.db.transaction((tx) =>
      cueInbox(tx, [{ type: 'customer.check', customer: customers[1] }], corp.clock.now()),
    );
    const meanwhile = async () => {
      corp.pass(2000);
      corp.sim.consoleTransfer({ customer: customers[2], from: 'amy', to: 'cat' });
      await corp.deliver();
      corp.sim.customerAdds('cat');
    };
    corp.sim.after(LIST_RELATIONS, meanwhile, { times: 1 });
    assert.equal((await corp.reconcile()).status, 'completed');
    assert.deepEqual(await differences(), {});
  });

  for (const when of ['before', 'during']) {
    it(`sees no difference in a member who goes out of sight ${when} the run`, async () => {
      const vanish = () => (
        corp.sim.hide('amy'),
        corp.sim.resign('bob'),
        corp.sim.updateMember('cat', { serving: false })
      );
      if (when === 'before') vanish();
      else corp.sim.after(LIST_RELATIONS, vanish, { times: 1 });
      assert.equal((await corp.reconcile()).status, 'completed');
      assert.deepEqual(await differences(), {});
    });
  }

  for (const endpoint of [LIST_RELATIONS, GET_CUSTOMER] as const) {
    it(`files and closes nothing while ${endpoint} fails, and does not block the next run`, async () => {
      move(customers[0]);
      await corp.reconcile();
      move(customers[1]);
      corp.sim.addFault({ kind: 'errcode', endpoint, errcode: -1, times: 'always' });
      assert.equal((await corp.reconcile()).status, 'failed');
      assert.deepEqual(Object.keys(await differences()), [customers[0]]);
      corp.sim.clearFaults();
      assert.equal((await corp.reconcile()).differences, 2);
      assert.equal(await corp.count('reconciliation_sightings'), 0);
    });
  }

  it('runs one at a time, and gives up one that is stuck', async () => {
    const id = await startReconciliation(corp.services, ADMIN, null);
    assert.equal(await startReconciliation(corp.services, ADMIN, null), id);
    assert.equal(await steps.beginReconciliation(corp.services, { workflowId: 'daily' }), null);
    corp.pass(DAY);
    assert.equal((await corp.reconcile()).status, 'completed');
    assert.equal((await findReconciliation(corp.db, id))?.failure, 'timed_out');
    assert.equal(await steps.beginReconciliation(corp.services, { id, workflowId: 'again' }), null);
  });

  describe('in the review queue', () => {
    const accept = (selection) => actOnReviews(corp.services, ADMIN, selection, { action: 'accept' });
    const codes = ({ refused }) => refused.map(({ refusal }) => refusal.code);

    it("accepts WeCom's state as it is now, for a whole filter, and audits it", async () => {
      plantDrift();
      await corp.reconcile();
      const item = (await corp.reviews()).find(({ customer }) => customer === customers[0]);
      assert.equal(
        describeReview(item).sentence.en,
        'In WeCom this customer belongs to bob, but our record says amy.',
      );
      move(customers[0], 'bob', 'cat');
      assert.equal((await accept({ kind: ['customer_difference'] })).done.length, 4);
      assert.equal((await accept({})).done.length, 3);
      assert.deepEqual((await corp.feed()).sort(), [
        'customer.added >bob',
        'customer.lost amy>',
        'customer.owner_changed >cat',
        'customer.owner_changed amy>cat',
        'group.owner_changed amy>cat',
      ]);
      assert.deepEqual(await corp.db.column(sql`select distinct cause from owner_changes`), ['review']);
      assert.equal(await corp.count(`audit where action = 'review.accept' and actor = 'key:test'`), 7);
      assert.equal((await corp.reconcile()).differences, 0);
    });

    it('greets no customer of long standing whom it has only just come to see', async () => {
      await corp.db.run(sql`delete from relations where customer_id = ${customers[0]}`);
      await corp.reconcile();
      await accept({});
      assert.deepEqual(await corp.feed(), ['customer.owner_changed >amy']);
    });

    it('says what it refuses and why', async () => {
      move(customers[0]);
      await corp.reconcile();
      const [{ id }] = await corp.reviews();
      const outsider = { ...ADMIN, scope: [(await corp.member('cat')).id] };
      assert.deepEqual(codes(await actOnReviews(corp.services, outsider, [id], { action: 'accept' })), [
        'no_such_review',
      ]);
      assert.deepEqual(codes(await actOnReviews(corp.services, ADMIN, [id], { action: 'pool' })), [
        'action_not_applicable',
      ]);
      corp.sim.addFault({ kind: 'errcode', endpoint: GET_CUSTOMER, errcode: -1 });
      assert.deepEqual(codes(await accept([id])), ['wecom_unread']);
      await corp.handOver('customer', 'amy', 'bob', [customers[0]]);
      assert.deepEqual(codes(await accept([id])), ['transfer_under_way']);
      assert.deepEqual([await corp.owners(customers[0]), (await corp.reviews()).length], [['amy'], 1]);
    });

    it('does not file a dismissed difference again until it changes', async () => {
      move(customers[0]);
      await corp.reconcile();
      const { done } = await actOnReviews(corp.services, ADMIN, {}, { action: 'dismiss', note: 'Known' });
      assert.deepEqual(codes(await accept(done)), ['review_closed']);
      assert.equal((await corp.reconcile()).differences, 0);
      move(customers[0], 'bob', 'cat');
      await corp.reconcile();
      assert.deepEqual(await differences(), { [customers[0]]: 'amy>cat' });
    });

    it('hands over all that an unavailable member holds, unless they are back', async () => {
      corp.sim.disable('amy');
      corp.sim.disable('cat');
      await corp.reconcile();
      corp.sim.enable('cat');
      const outcome = await actOnReviews(
        corp.services,
        ADMIN,
        {},
        { action: 'assign', to: 'bob', overrideCaps: false },
      );
      assert.deepEqual(
        [outcome.done.length, outcome.batchIds.length, codes(outcome)],
        [1, 2, ['member_available']],
      );
      assert.deepEqual([await corp.count('transfers'), await corp.reviews()], [133, []]);
    });
  });
});
