import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { DAY, HOUR } from '../../src/domain/clock.js';
import { RESIGNED_TRANSFER, resignAndSend } from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team, type World } from '../support/world.js';

const instant = { takeoverDelayMs: 0 };
const approve = { departures: { mode: 'approve' } };
const corpOf = (customers: number, colleagues = 2) => ({
  corp: (sim) => team(sim, { customers, colleagues }),
});
function sharedByTwoLeavers(sim) {
  const [customer] = team(sim, { customers: 1, colleagues: 1 });
  sim.addMember('second');
  sim.customerAdds('second', { customer, silent: true });
  return customer;
}
const told = async (world: World, type: string) =>
  (await world.list('/v1/feed')).filter((event) => event.type === type);

describe('what is never taken on trust', () => {
  it(
    'a code that says "gone" loses nobody whom WeCom still lists, and ends a transfer that a read shows gone',
    inWorld({ ...corpOf(3, 1), simulator: instant, policy: { timing: { undo: '1h' } } }, async (world) => {
      const { sim } = world;
      sim.addFault({ kind: 'errcode', errcode: 40096, endpoint: RESIGNED_TRANSFER });
      sim.resign('leaver');
      await world.untilCounts(await world.batchOf('leaver'), { completed: 3 });
      assert.deepEqual(await told(world, 'customer.lost'), []);

      sim.addMember('rep02');
      await until(
        'the newcomer is known',
        async () => (await world.request('GET', '/v1/members/rep02')).body.canServe,
      );
      const batch = await world.post('/v1/in-service-transfers', { from: 'rep01', to: 'rep02', all: true });
      sim.memberDeletesCustomer(world.fixture[0], 'rep01', { silent: true });
      await world.post(`/v1/batches/${batch.id}/send-now`);
      await world.untilCounts(batch, { completed: 2, cancelled: 1 });
      await until('the loss is told', async () => (await told(world, 'customer.lost')).length === 1);
    }),
  );

  it(
    'a row that comes after its batch has finished awaits approval like any other',
    inWorld({ ...corpOf(2), policy: approve }, async (world) => {
      const { sim } = world;
      const [late, dismissed] = world.fixture;
      sim.holdCallbacks();
      sim.resign('leaver');
      sim.consoleTransfer({ customer: late, from: 'leaver', to: 'rep01', pending: true });
      sim.releaseCallbacks();
      const batch = await world.batchOf('leaver');
      const [transfer] = await world.list(`/v1/transfers?customer=${dismissed}`);
      await world.post(`/v1/transfers/${transfer.id}/dismiss`, { note: '已流失' });
      sim.refuse(late);
      await world.watch();
      assert.equal((await world.untilCounts(batch, { pending: 1, cancelled: 1 })).gate, 'approval');
      assert.equal(sim.calls(RESIGNED_TRANSFER).length, 0);
    }),
  );

  it(
    "one receiver's missing permission does not pause the corp",
    inWorld({ ...corpOf(4), simulator: instant }, async (world) => {
      world.sim.addFault({ kind: 'errcode', errcode: 701008, endpoint: RESIGNED_TRANSFER });
      world.sim.resign('leaver');
      await world.untilCounts(await world.batchOf('leaver'), { completed: 4 });
      assert.equal(world.sim.customersOf('rep02').length, 4);
      assert.deepEqual(await told(world, 'sending.paused'), []);
    }),
  );

  it(
    'a customer who adds the receiver themselves has not been transferred',
    inWorld({ ...corpOf(1, 1), simulator: { resultLagMs: HOUR } }, async (world) => {
      const { sim } = world;
      const batch = await resignAndSend(world, 1);
      await until('the answer is recorded', () => world.logLines.some((line) => line.includes('Shard sent')));
      sim.customerAdds('rep01', { customer: world.fixture[0] });
      await until('the followers were read twice', () => sim.calls('externalcontact/get').length > 1);
      await world.untilCounts(batch, { initiated: 1 });
      sim.completeTakeovers();
      await world.advance(2 * HOUR);
      await world.untilCounts(batch, { completed: 1 });
    }),
  );

  it(
    'a pair that cannot be read gets no second receiver within a day, whatever the deadline',
    inWorld({ ...corpOf(1), policy: { timing: { confirmation: '1h' } } }, async (world) => {
      const batch = await resignAndSend(world, 1);
      const [{ id, to }] = await world.transfersOf(batch);
      world.sim.hide(to);
      await world.advance(2 * HOUR);
      await world.untilCounts(batch, { manual: 1 });
      const retry = await world.request('POST', `/v1/transfers/${id}/retry`, {});
      assert.deepEqual([retry.status, retry.body.code], [409, 'wecom_may_still_act']);
    }),
  );

  it(
    'a receiver who has left does not end the wait, which WeCom may keep up for a day',
    inWorld(
      { ...corpOf(1), simulator: { takeoverDelayMs: 24 * HOUR, unknowns: { hangsWhenPartyLeaves: false } } },
      async (world) => {
        const batch = await resignAndSend(world, 1);
        const [{ id, to }] = await world.transfersOf(batch);
        world.sim.addCustomers(to, 1);
        world.sim.resign(to);
        await world.batchOf(to);
        await world.advance(2 * HOUR);
        await world.untilCounts(batch, { manual: 1 });
        const retry = () => world.request('POST', `/v1/transfers/${id}/retry`, {});
        assert.equal((await retry()).body.code, 'wecom_may_still_act');
        await world.advance(24 * HOUR);
        assert.equal((await retry()).status, 200);
      },
    ),
  );

  it(
    "a group that an admin moves while its transfer waits gets WeCom's owner",
    inWorld({ corp: (sim) => (team(sim), sim.addGroups('leaver', 1)), policy: approve }, async (world) => {
      const [group] = world.fixture;
      world.sim.resign('leaver');
      const batch = await world.batchOf('leaver', 'groups');
      world.sim.consoleTransfer({ group, to: 'rep02' });
      await world.untilCounts(batch, { cancelled: 1 });
      await until(
        'the owner is recorded',
        async () => (await world.get(`/v1/groups/${group}`)).owner === 'rep02',
      );
      assert.equal((await told(world, 'group.owner_changed')).length, 1);
    }),
  );

  it(
    'two takeovers by one receiver whose rows expired unread go to a person, whose retry puts the owners right',
    inWorld(
      {
        simulator: { unknowns: { resultsExpire: true, oneTransferPerCustomer: false } },
        corp: sharedByTwoLeavers,
      },
      async (world) => {
        const { sim, fixture: customer } = world;
        await world.patch('/v1/members/second', { accepting: false });
        const batches = [await resignAndSend(world, 1), await resignAndSend(world, 1, 'second')];
        const fault = sim.addFault({
          kind: 'errcode',
          errcode: -1,
          endpoint: 'externalcontact/resigned/transfer_result',
          times: 'always',
        });
        sim.completeTakeovers({ silent: true });
        await world.advance(49 * HOUR);
        sim.clearFaults(fault);
        for (const batch of batches) await world.untilCounts(batch, { manual: 1 });

        for (const { id } of await world.list('/v1/transfers?state=manual'))
          await world.request('POST', `/v1/transfers/${id}/retry`, {});
        for (const batch of batches) await world.untilCounts(batch, { cancelled: 1 });
        await until(
          'the receiver alone is the owner',
          async () => (await world.get(`/v1/customers/${customer}`)).owners.join() === 'rep01',
        );
        assert.equal(sim.transfers().length, 2);
      },
    ),
  );

  it(
    'a waiting customer whom an admin hands to somebody who leaves at once goes on with that departure alone',
    inWorld({ ...corpOf(1), policy: approve }, async (world) => {
      const {
        sim,
        fixture: [customer],
      } = world;
      sim.resign('leaver');
      const first = await world.batchOf('leaver');
      sim.consoleTransfer({ customer, from: 'leaver', to: 'rep02' }, { silent: true });
      sim.resign('rep02');
      await world.untilCounts(await world.batchOf('rep02'), { pending: 1 });
      await world.watch();
      await world.untilCounts(first, { cancelled: 1 });
      await until(
        'the heir alone is the owner',
        async () => (await world.get(`/v1/customers/${customer}`)).owners.join() === 'rep02',
      );
    }),
  );

  it(
    'a customer whose heir has left unnoticed is not called lost when WeCom turns our own call away',
    inWorld(
      {
        ...corpOf(1),
        policy: approve,
        hasDrift: true,
      },
      async (world) => {
        const {
          sim,
          fixture: [customer],
        } = world;
        await world.patch('/v1/members/rep02', { accepting: false });
        sim.resign('leaver');
        const batch = await world.batchOf('leaver');
        sim.consoleTransfer({ customer, from: 'leaver', to: 'rep02' }, { silent: true });
        sim.resign('rep02', { silent: true });
        await world.post(`/v1/batches/${batch.id}/approve`);
        await world.untilCounts(batch, { cancelled: 1 });
        const entry = await until('the end is told', async () =>
          (await world.list('/v1/feed')).find((each) => each.customer === customer),
        );
        assert.equal(entry.type, 'customer.owner_changed');
      },
    ),
  );

  it(
    'a rehired leaver keeps a customer whom they inherit anew when their old relation moves on',
    inWorld(
      {
        simulator: instant,
        policy: approve,
        corp: sharedByTwoLeavers,
      },
      async (world) => {
        const { sim, fixture: customer } = world;
        sim.resign('leaver');
        const old = await world.batchOf('leaver');
        sim.rehire('leaver');
        await until('they are back', async () => (await world.get('/v1/members/leaver')).status === 'active');
        await world.patch('/v1/members/rep01', { accepting: false });
        sim.resign('second');
        const anew = await world.batchOf('second');
        await world.post(`/v1/batches/${anew.id}/approve`);
        await world.untilCounts(anew, { completed: 1 });

        await world.patch('/v1/members/rep01', { accepting: true });
        await world.post(`/v1/batches/${old.id}/approve`);
        await world.untilCounts(old, { completed: 1 });
        assert.deepEqual((await world.get(`/v1/customers/${customer}`)).owners.sort(), ['leaver', 'rep01']);
      },
    ),
  );

  it(
    'a takeover that is confirmed late does not give the customer back to a receiver who has passed them on',
    inWorld(
      {
        corp: (sim) => {
          const [customer] = team(sim, { customers: 1 });
          sim.customerAdds('rep01', { customer, silent: true });
          return customer;
        },
        simulator: { unknowns: { oneTransferPerCustomer: false, existingFollowerTakesOverAtOnce: false } },
      },
      async (world) => {
        const { sim, fixture: customer } = world;
        await world.patch('/v1/members/rep02', { accepting: false });
        const inherited = await resignAndSend(world, 1);
        await world.patch('/v1/members/rep02', { accepting: true });
        const passed = await world.post('/v1/in-service-transfers', {
          from: 'rep01',
          to: 'rep02',
          customers: [customer],
        });
        await until('WeCom has both', () => sim.transfers().length === 2);
        const fault = sim.addFault({
          kind: 'errcode',
          errcode: -1,
          endpoint: 'externalcontact/resigned/transfer_result',
          times: 'always',
        });
        sim.completeTakeovers();
        await world.untilCounts(passed, { completed: 1 });
        sim.clearFaults(fault);
        await world.untilCounts(inherited, { completed: 1 });
        assert.deepEqual((await world.get(`/v1/customers/${customer}`)).owners, ['rep02']);
      },
    ),
  );

  it(
    "a customer whom two leavers share is not confirmed for one by the other's takeover",
    inWorld(
      {
        simulator: { unknowns: { oneTransferPerCustomer: true, addEventOnResignedTakeover: true } },
        corp: sharedByTwoLeavers,
      },
      async (world) => {
        const { sim } = world;
        await world.patch('/v1/members/second', { accepting: false });
        const first = await resignAndSend(world, 1);
        sim.addFault({ kind: 'loseReply', endpoint: RESIGNED_TRANSFER });
        sim.resign('second');
        const second = await world.batchOf('second');
        const calls = (count: number) =>
          until(`${count} calls`, () => sim.calls(RESIGNED_TRANSFER).length === count);
        await calls(2);
        await world.advance(2 * HOUR);
        await calls(3);
        sim.completeTakeovers();
        await world.untilCounts(first, { completed: 1 });
        await until(
          'the second is really sent',
          async () => (await world.advance(HOUR), sim.transfers().length === 2),
        );
        await world.untilCounts(second, { initiated: 1 });
      },
    ),
  );

  it(
    "a leaver's waiting customer whom an admin hands out, with no event, is found by the poll",
    inWorld({ ...corpOf(2), policy: approve }, async (world) => {
      const [customer] = world.fixture;
      world.sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      world.sim.consoleTransfer({ customer, from: 'leaver', to: 'rep02' }, { silent: true });
      await world.watch();
      await world.untilCounts(batch, { cancelled: 1, pending: 1 });
      await until(
        'the owner follows',
        async () => (await world.get(`/v1/customers/${customer}`)).owners.join() === 'rep02',
      );
    }),
  );

  it(
    'a transfer that WeCom turned away can be rolled back',
    inWorld(corpOf(1), async (world) => {
      world.sim.addFault({
        kind: 'itemErrcode',
        errcode: 40128,
        endpoint: 'externalcontact/transfer_customer',
      });
      const batch = await world.post('/v1/in-service-transfers', { from: 'leaver', to: 'rep01', all: true });
      await world.untilCounts(batch, { manual: 1 });
      const { undone, alreadySent } = await world.post(`/v1/batches/${batch.id}/rollback`);
      assert.deepEqual({ undone, alreadySent }, { undone: 1, alreadySent: 0 });
    }),
  );

  it(
    'a receiver whom the customer once added first is told that they have since inherited',
    inWorld({ ...corpOf(0, 1), simulator: instant }, async (world) => {
      const { sim } = world;
      const { customer } = sim.customerAdds('rep01');
      const arrival = async () => (await world.get(`/v1/customers/${customer}/arrival?member=rep01`)).arrival;
      await until('they are announced', async () => (await told(world, 'customer.added')).length === 1);
      assert.equal(await arrival(), 'new');
      sim.shareCustomer(customer, 'leaver');
      await until(
        'it is shared',
        async () => (await world.get(`/v1/customers/${customer}`)).owners.length === 2,
      );
      await world.untilCounts(await world.post('/v1/in-service-transfers', { from: 'leaver', all: true }), {
        completed: 1,
      });
      assert.equal(await arrival(), 'inherited');
    }),
  );

  it(
    'an event is remembered for a week, and then forgotten',
    inWorld(corpOf(0), async (world) => {
      const stored = () =>
        world.db.run(sql`select from inbox where event_id = 'e1' and processed_at is not null`);
      await world.post('/v1/events', { id: 'e1', type: 'member.changed', member: 'rep01' });
      await until('it is processed', stored);
      await world.advance(6 * DAY);
      await world.watch();
      assert.equal(await stored(), 1);
      await world.advance(2 * DAY);
      await world.watch();
      assert.equal(await stored(), 0);
    }),
  );
});
