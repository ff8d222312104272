import assert from 'node:assert/strict';
import { DAY, MINUTE } from '../../src/domain/clock.js';
import { gateReasons } from '../../src/messages/handoverReplies.js';
import { RESIGNED_RESULT, RESIGNED_TRANSFER, resignAndSend, tally } from '../support/flows.js';
import { skipOnPglite } from '../support/servers.js';
import { until } from '../support/until.js';
import { inWorld, team } from '../support/world.js';

const instant = { takeoverDelayMs: 0 };

/** How far one simulator's clock is set back. */
const behind = { ms: 0 };

describe('a departure', () => {
  it(
    'is one batch per leaver, however the events come and the userids are spelt',
    inWorld(
      {
        simulator: instant,
        corp(sim) {
          for (const userid of ['00123', '123', 'Rep01', 'stays']) sim.addMember(userid);
          for (const userid of ['00123', '123', 'Rep01']) sim.addCustomers(userid, 3);
        },
      },
      async (world) => {
        const { sim } = world;
        sim.holdCallbacks();
        sim.resign('00123');
        sim.resign('Rep01');
        const deletion = { Event: 'change_contact', ChangeType: 'delete_user', UserID: 'rep01' };
        for (let times = 0; times < 3; times++) sim.sendEvent('contacts', deletion);
        sim.releaseCallbacks();
        await world.untilCounts(await world.batchOf('00123'), { completed: 3 });
        await world.untilCounts(await world.batchOf('REP01'), { completed: 3 });
        await world.watch();

        assert.deepEqual((await world.list('/v1/batches')).map(({ from }) => from).sort(), [
          '00123',
          'Rep01',
        ]);
        assert.deepEqual(tally(sim.transfers(), 'receiver'), { 123: 3, stays: 3 });
        assert.equal((await world.get('/v1/members/123')).status, 'active');
        assert.equal((await world.get('/v1/members/00123')).status, 'departed');
        const { departures } = await world.get('/v1/overview');
        assert.equal(departures.filter(({ firstSentAt }) => firstSentAt).length, 2);
        assert.deepEqual(await world.list('/v1/reviews'), []);
      },
    ),
  );

  it(
    'asks WeCom for no result once nothing is open',
    inWorld({ corp: (sim) => team(sim, { customers: 2 }) }, async (world) => {
      const { sim, temporal } = world;
      const batch = await resignAndSend(world, 2);
      sim.completeTakeovers();
      await world.untilCounts(batch, { completed: 2 });
      await temporal.workflow.getHandle('confirmation/leaver').result();
      const asked = sim.calls(RESIGNED_RESULT).length;
      assert.ok(asked > 0);

      await world.advance(DAY);
      await world.watch();
      assert.equal(sim.calls(RESIGNED_RESULT).length, asked);
    }),
  );

  it(
    'waits for approval by default, reserves nothing meanwhile, then holds and paces its shards',
    inWorld({ corp: (sim) => team(sim, { customers: 5 }), policy: null }, async (world) => {
      const { sim } = world;
      await world.patch('/v1/policy', { pacing: { shardSize: 2, window: 'always' } });
      const waits = async () => tally(await world.list('/v1/transfers?state=pending'), 'waitingFor');
      const sentAfter = async (ms: number, calls: number) => {
        await world.advance(ms);
        await until(`${calls} calls are made`, () => sim.calls(RESIGNED_TRANSFER).length >= calls);
      };
      sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      assert.deepEqual(await waits(), { approval: 5 });
      assert.deepEqual(tally(await world.transfersOf(batch), 'to'), { null: 5 });

      await world.post(`/v1/batches/${batch.id}/approve`);
      await until('all have a receiver', async () =>
        (await world.transfersOf(batch)).every(({ to, reason }) => to && reason),
      );
      assert.deepEqual(await waits(), { undo: 5 });
      assert.equal(sim.calls(RESIGNED_TRANSFER).length, 0);

      const approvedAt = world.clock.now().getTime();
      await sentAfter(5 * MINUTE, 1);
      await sentAfter(MINUTE / 2, 2);
      await sentAfter(4.5 * MINUTE, 3);
      const [first, second, third] = sim
        .calls(RESIGNED_TRANSFER)
        .map(({ at, body }: any) => ({ at, to: body.takeover_userid }));
      assert.ok(first.at - approvedAt >= 5 * MINUTE - 5000);
      assert.ok(second.to !== first.to && second.at - first.at >= MINUTE / 2 - 1000);
      assert.ok(third.to === first.to && third.at - first.at >= 5 * MINUTE - 1000);
    }),
  );

  it(
    'sends nothing outside the window or while paused',
    inWorld({ corp: (sim) => team(sim, { customers: 2 }), simulator: instant }, async (world) => {
      const hour = (offset: number) =>
        `${String((world.clock.now().getUTCHours() + offset) % 24).padStart(2, '0')}:00`;
      await world.patch('/v1/policy', { timeZone: 'UTC', pacing: { window: `${hour(3)}-${hour(6)}` } });
      await world.post('/v1/pause');
      world.sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      const allWaitFor = (cause: string) =>
        until(`all wait for ${cause}`, async () =>
          (await world.transfersOf(batch)).every(({ to, waitingFor }) => to && waitingFor === cause),
        );
      await allWaitFor('paused');
      assert.equal((await world.get('/v1/status')).paused, true);
      await world.post('/v1/resume');
      await allWaitFor('slot');

      const opensAt = world.clock.now().getTime() + 120 * MINUTE;
      await world.advance(240 * MINUTE);
      await world.untilCounts(batch, { completed: 2 });
      assert.ok(world.sim.transfers().every(({ requestedAt }) => requestedAt >= opensAt));
      assert.ok((await world.list('/v1/feed')).some(({ type }) => type === 'sending.paused'));
    }),
  );

  it(
    'waits for approval if it predates the installation or is part of a burst',
    inWorld(
      {
        simulator: { ...instant, clock: { now: () => new Date(Date.now() - behind.ms) } },
        policy: { departures: { burstPerHour: 1 } },
        corp(sim) {
          team(sim, { giver: 'longGone', customers: 2, colleagues: 3 });
          sim.addCustomers('rep01', 1);
          sim.addCustomers('rep02', 1);
          behind.ms = 30 * DAY;
          sim.resign('longGone');
          behind.ms = 0;
        },
      },
      async (world) => {
        const old = await world.batchOf('longGone');
        assert.equal(old.gateReason, gateReasons.before_installation.zh);
        world.sim.resign('rep01');
        assert.equal((await world.batchOf('rep01')).gate, null);
        world.sim.resign('rep02');
        assert.equal((await world.batchOf('rep02')).gateReason, gateReasons.burst.zh);

        // Nobody could read these customers before they moved, and they move all the same.
        await world.post(`/v1/batches/${old.id}/approve`);
        await world.untilCounts(old, { completed: 2 });
        for (const { customer } of await world.transfersOf(old)) {
          const read = () => world.get(`/v1/customers/${customer}`);
          await until(
            'the name is known',
            async () => (await read()).name === world.sim.customer(customer).name,
          );
          assert.deepEqual((await read()).owners, ['rep03']);
        }
      },
    ),
  );

  it(
    'is found although the unassigned list lags, and old rows do not deactivate somebody rehired',
    inWorld(
      {
        corp: (sim) => team(sim, { customers: 2 }),
        simulator: { ...instant, unassignedLagMs: 2 * MINUTE },
        policy: { departures: { mode: 'approve' } },
      },
      async (world) => {
        const status = async () => (await world.get('/v1/members/leaver')).status;
        world.sim.resign('leaver');
        await until('the member is missed', async () => (await status()) === 'missing');
        assert.deepEqual(await world.list('/v1/batches'), []);
        await world.advance(3 * MINUTE);
        const batch = await world.batchOf('leaver');
        assert.equal(await status(), 'departed');

        world.sim.rehire('leaver');
        await until('they are back', async () => (await status()) === 'active');
        await world.watch();
        assert.equal(await status(), 'active');
        await world.post(`/v1/batches/${batch.id}/approve`);
        await world.untilCounts(batch, { completed: 2 });
        assert.equal((await world.list('/v1/batches')).length, 1);
      },
    ),
  );

  it(
    'is not assumed of a member who is disabled, out of sight or reported by HR',
    inWorld(
      {
        simulator: instant,
        corp(sim) {
          team(sim, { customers: 6, colleagues: 4 });
          for (const userid of ['rep01', 'rep02', 'rep03']) sim.addCustomers(userid, 2);
        },
      },
      async (world) => {
        world.sim.disable('rep01');
        world.sim.hide('rep02');
        await world.post('/v1/events', { id: 'hr-1', type: 'member.departed', member: 'rep03' });
        const reviews = await until('each has a review item', async () => {
          const open = await world.list('/v1/reviews');
          return open.length === 3 && open;
        });
        assert.deepEqual(reviews.map(({ member }) => member).sort(), ['rep01', 'rep02', 'rep03']);
        assert.deepEqual(await world.list('/v1/batches'), []);

        world.sim.resign('leaver');
        await world.untilCounts(await world.batchOf('leaver'), { completed: 6 });
        assert.deepEqual(tally(world.sim.transfers(), 'receiver'), { rep04: 6 });
      },
    ),
  );

  it(
    'ends the transfer of a customer who deleted the leaver, or whom an admin moved meanwhile',
    inWorld(
      {
        corp: (sim) => team(sim, { customers: 3 }),
        simulator: instant,
        policy: { departures: { mode: 'approve' } },
      },
      async (world) => {
        const { sim } = world;
        const [left, moved, normal] = world.fixture;
        sim.customerDeletesMember(left, 'leaver');
        await until('the loss is told', async () => (await world.list('/v1/feed')).length > 0);
        sim.resign('leaver');
        const batch = await world.batchOf('leaver');
        sim.consoleTransfer({ customer: moved, from: 'leaver', to: 'rep02' });
        await world.untilCounts(batch, { cancelled: 2, pending: 1 });
        await until(
          'the move is recorded',
          async () => (await world.get(`/v1/customers/${moved}`)).owners.join() === 'rep02',
        );

        await world.post(`/v1/batches/${batch.id}/approve`);
        await world.untilCounts(batch, { completed: 1 });
        assert.deepEqual(
          sim.calls(RESIGNED_TRANSFER).flatMap(({ body }: any) => body.external_userid),
          [normal],
        );
        const told = (await world.list('/v1/feed')).filter(({ customer }) => customer === moved);
        assert.deepEqual(
          told.map(({ type, from, to }) => [type, from, to]),
          [['customer.owner_changed', 'leaver', 'rep02']],
        );
      },
    ),
  );

  it(
    "is confirmed by the receiver's own rows when they leave just after taking over",
    inWorld(
      {
        corp: (sim) => team(sim, { customers: 2, colleagues: 1 }),
        policy: { departures: { mode: 'automatic' } },
      },
      async (world) => {
        const { sim } = world;
        const first = await resignAndSend(world, 2);
        sim.addMember('rep02');
        await until(
          'the newcomer is known',
          async () => (await world.request('GET', '/v1/members/rep02')).body.canServe,
        );
        sim.completeTakeovers({ silent: true });
        await resignAndSend(world, 2, 'rep01');
        await world.untilCounts(first, { completed: 2 });
        sim.completeTakeovers();
        await world.untilCounts(await world.batchOf('rep01'), { completed: 2 });
        assert.equal(sim.customersOf('rep02').length, 2);
      },
    ),
  );

  it('never exceeds a cap with eight batches at once', async function () {
    await skipOnPglite(this);
    const leavers = Array.from({ length: 8 }, (_, index) => `leaver${index}`);
    await inWorld(
      {
        simulator: instant,
        policy: { departures: { mode: 'approve' }, caps: { holding: 12, perBatch: 2 }, fallback: ['pool'] },
        corp(sim) {
          team(sim, { giver: 'rep00', colleagues: 3 });
          for (const leaver of leavers) team(sim, { giver: leaver, customers: 10, colleagues: 0 });
        },
      },
      async (world) => {
        for (const leaver of leavers) world.sim.resign(leaver);
        const batches = await Promise.all(leavers.map((leaver) => world.batchOf(leaver)));
        await Promise.all(batches.map(({ id }) => world.post(`/v1/batches/${id}/approve`)));
        const transfers = await until('all are moved or pooled', async () => {
          const all = await world.list('/v1/transfers');
          return all.every(({ state, waitingFor }) => state === 'completed' || waitingFor === 'claim') && all;
        });
        assert.deepEqual(tally(transfers, 'state'), { completed: 48, pending: 32 });
        assert.deepEqual(tally(world.sim.transfers(), 'receiver'), {
          rep00: 12,
          rep01: 12,
          rep02: 12,
          rep03: 12,
        });
        const shares = tally(
          world.sim.transfers().map(({ giver, receiver }) => ({ pair: giver + receiver })),
          'pair',
        );
        assert.equal(Math.max(...Object.values(shares)), 2);
      },
    )();
  });
});
