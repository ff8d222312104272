import assert from 'node:assert/strict';
import { DAY, HOUR } from '../../src/domain/clock.js';
import { cancelOvertaken } from '../../src/operations/transfers/overtaken.js';
import { cuedAndIdle } from '../../src/store/transfers.js';
import {
  RESIGNED_RESULT,
  RESIGNED_TRANSFER,
  resignAndSend,
  tally,
  untilChildShows,
} from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team, type World } from '../support/world.js';

const instant = { takeoverDelayMs: 0 };
const corpOf = (customers: number, colleagues = 2) => ({
  corp: (sim) => team(sim, { customers, colleagues }),
});
const receiversCalled = ({ sim }: World) =>
  sim.calls(RESIGNED_TRANSFER).map(({ body }: any) => body.takeover_userid);
const problemsOf = async (world: World, batch) =>
  (await world.list(`/v1/transfers?batch=${batch.id}&state=manual`)).map(({ problem }) => problem);

describe('a departure in which something goes wrong', () => {
  it(
    "completes when the completion overtakes the call's reply and the child",
    inWorld({ ...corpOf(3, 1), simulator: instant }, async (world) => {
      world.sim.after(RESIGNED_TRANSFER, async () => {
        await world.untilCounts(await world.batchOf('leaver'), { completed: 3 });
      });
      world.sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      await world.untilCounts(batch, { completed: 3 });
      await world.temporal.workflow.getHandle(batch.workflowId).result();
      for (const { workflowId } of await world.transfersOf(batch)) {
        assert.equal(await world.temporal.workflow.getHandle(workflowId).result(), 'completed');
      }
    }),
  );

  for (const learnt of ['at once', 'at the takeover'] as const) {
    it(
      `gives a full receiver's customers to another as a set, when that is learnt ${learnt}`,
      inWorld({ ...corpOf(20), policy: { maxAttempts: 1 } }, async (world) => {
        const { sim } = world;
        if (learnt === 'at once') sim.setCeiling('rep01', 0);
        const batch = await resignAndSend(world, 20);
        if (learnt === 'at the takeover') {
          sim.holdCallbacks();
          sim.setCeiling('rep01', 0);
          sim.completeTakeovers();
          sim.releaseCallbacks();
          await until('they are sent again', () => sim.transfers().length === 30);
        }
        sim.completeTakeovers();
        await world.untilCounts(batch, { completed: 20 });
        assert.equal(sim.customersOf('rep02').length, 20);
        assert.deepEqual(receiversCalled(world).sort(), ['rep01', 'rep02', 'rep02']);
        assert.match(JSON.stringify(await world.get('/v1/status')), /rep01/);
      }),
    );
  }

  it(
    'asks WeCom about the receiver again before sending',
    inWorld({ ...corpOf(10), simulator: instant, policy: { departures: { hold: '1h' } } }, async (world) => {
      world.sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      await until(
        'receivers are decided',
        async () => tally(await world.transfersOf(batch), 'to').rep01 === 5,
      );
      world.sim.disable('rep01', { silent: true });
      await world.post(`/v1/batches/${batch.id}/send-now`);
      await world.untilCounts(batch, { completed: 10 });
      assert.deepEqual(receiversCalled(world), ['rep02', 'rep02']);
    }),
  );

  it(
    'hands a refusal to a person, never sends it again by itself, and lets the person retry or dismiss',
    inWorld(corpOf(3), async (world) => {
      const { sim } = world;
      const [retried, dismissed] = world.fixture;
      const batch = await resignAndSend(world, 3);
      sim.refuse(retried);
      sim.refuse(dismissed);
      sim.completeTakeovers();
      await world.untilCounts(batch, { manual: 2, completed: 1 });
      assert.deepEqual(await problemsOf(world, batch), ['customer_refused', 'customer_refused']);
      const transferOf = async (customer) => (await world.list(`/v1/transfers?customer=${customer}`))[0];
      assert.equal((await transferOf(retried)).reason, '客户拒绝了这次转接。');

      await world.post(`/v1/transfers/${(await transferOf(dismissed)).id}/dismiss`, { note: '不再跟进' });
      await world.watch();
      assert.equal((await world.list('/v1/transfers')).length, 3);
      assert.equal(sim.transfers().length, 3);

      await world.post(`/v1/transfers/${(await transferOf(retried)).id}/retry`);
      await until('it is sent again', () => sim.transfers().length === 4);
      sim.completeTakeovers();
      await world.untilCounts(batch, { completed: 2, cancelled: 1 });
      assert.equal((await world.list('/v1/feed')).at(-1).type, 'batch.finished');
    }),
  );

  it(
    'stops when the attempts run out, and at once at an error that no receiver can mend',
    inWorld({ ...corpOf(2, 5), simulator: instant }, async (world) => {
      const [rejected, hopeless] = world.fixture;
      const fault = { kind: 'itemErrcode', endpoint: RESIGNED_TRANSFER, times: 'always' } as const;
      world.sim.addFault({ ...fault, errcode: 40130, items: [rejected] });
      world.sim.addFault({ ...fault, errcode: 40201, items: [hopeless] });
      world.sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      await world.untilCounts(batch, { manual: 2 });
      assert.deepEqual((await problemsOf(world, batch)).sort(), ['attempts_used_up', 'wecom_error']);
      const triedFor = (customer) =>
        world.sim
          .calls(RESIGNED_TRANSFER)
          .flatMap(({ body }: any) => (body.external_userid.includes(customer) ? body.takeover_userid : []));
      assert.equal(new Set(triedFor(rejected)).size, 3);
      assert.equal(triedFor(hopeless).length, 1);
    }),
  );

  it(
    "goes to a person at the child's deadline, takes no second receiver, and completes late all the same",
    inWorld({ ...corpOf(2), policy: { timing: { confirmation: '2s' } } }, async (world) => {
      world.sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      await world.untilCounts(batch, { manual: 2 });
      assert.deepEqual(await problemsOf(world, batch), ['still_waiting', 'still_waiting']);
      const [transfer] = await world.transfersOf(batch);
      await untilChildShows(world, transfer, 'manual');
      const retry = await world.request('POST', `/v1/transfers/${transfer.id}/retry`, {});
      assert.deepEqual([retry.status, retry.body.code], [409, 'wecom_still_waiting']);

      world.sim.completeTakeovers({ silent: true });
      await world.advance(2 * HOUR);
      await world.untilCounts(batch, { completed: 2 });
      assert.equal(await world.temporal.workflow.getHandle(transfer.workflowId).result(), 'completed');
      assert.deepEqual(await world.list('/v1/reviews'), []);
    }),
  );

  it(
    'ends a transfer that WeCom dropped without a trace, once an admin has moved the customer',
    inWorld({ ...corpOf(1), policy: { timing: { poll: '1s' } } }, async (world) => {
      const {
        sim,
        fixture: [customer],
      } = world;
      const batch = await resignAndSend(world, 1);
      const [{ receiver }] = sim.transfers();
      const heir = receiver === 'rep01' ? 'rep02' : 'rep01';
      sim.resign(receiver, { silent: true });
      sim.rehire(receiver, { silent: true });
      sim.completeTakeovers({ silent: true });
      await world.advance(3 * DAY);
      await world.untilCounts(batch, { manual: 1 });
      assert.deepEqual(await problemsOf(world, batch), ['no_record']);

      sim.consoleTransfer({ customer, from: 'leaver', to: heir }, { silent: true });
      await world.untilCounts(batch, { cancelled: 1 });
      await until(
        'the move is recorded',
        async () => (await world.get(`/v1/customers/${customer}`)).owners.join() === heir,
      );
    }),
  );

  it(
    "does not take the receiver of another leaver's transfer for a sign that an admin moved the customer",
    inWorld(
      {
        corp(sim) {
          const [customer] = team(sim, { customers: 1 });
          sim.addMember('second');
          sim.shareCustomer(customer, 'second');
          return customer;
        },
        simulator: { unknowns: { refusedReturnToUnassigned: false } },
      },
      async (world) => {
        const { sim, services, fixture: customer } = world;
        await world.patch('/v1/members/second', { accepting: false });
        const refused = await resignAndSend(world, 1);
        sim.refuse(customer);
        await world.untilCounts(refused, { manual: 1 });
        const sent = await resignAndSend(world, 1, 'second');
        await until(
          'its missing row is noticed',
          async () => (await cuedAndIdle(services.db, null)).length === 1,
        );

        sim.completeTakeovers({ silent: true });
        await cancelOvertaken(services, null);
        assert.deepEqual(await problemsOf(world, refused), ['customer_refused']);
        await world.advance(2 * HOUR);
        await world.untilCounts(sent, { completed: 1 });
      },
    ),
  );

  it(
    "confirms one receiver's transfers while the results of another cannot be read",
    inWorld(corpOf(2), async (world) => {
      const { sim } = world;
      const batch = await resignAndSend(world, 2);
      const mend = sim.before(RESIGNED_RESULT, ({ body }: any) => {
        if (body.takeover_userid === 'rep01')
          sim.addFault({ kind: 'errcode', errcode: -1, endpoint: RESIGNED_RESULT, times: 1 });
      });
      sim.completeTakeovers();
      await world.untilCounts(batch, { completed: 1, initiated: 1 });
      await until('the failed read is put off', () =>
        world.logLines.some((line) => line.includes('results was put off')),
      );
      mend();
      await world.untilCounts(batch, { completed: 2 });
    }),
  );

  it(
    'goes to a person when the receiver is disabled after sending',
    inWorld(corpOf(1, 1), async (world) => {
      const batch = await resignAndSend(world, 1);
      world.sim.disable('rep01');
      await until('we know', async () => (await world.get('/v1/members/rep01')).status === 'disabled');
      await world.advance(2 * HOUR);
      await world.untilCounts(batch, { manual: 1 });
      assert.deepEqual(await problemsOf(world, batch), ['receiver_left_after_sending']);
    }),
  );

  for (const [fault, calls] of [
    [{ kind: 'loseReply' }, 2],
    [{ kind: 'halfBody' }, 2],
    [{ kind: 'html' }, 3],
    [{ kind: 'errcode', errcode: -1 }, 3],
  ] as const) {
    it(
      `keeps the receiver when a call ends in ${JSON.stringify(fault)}`,
      inWorld(corpOf(4), async (world) => {
        const { sim } = world;
        sim.addFault({ ...fault, endpoint: RESIGNED_TRANSFER });
        sim.resign('leaver');
        const batch = await world.batchOf('leaver');
        await until('both shards were tried', () => sim.calls(RESIGNED_TRANSFER).length === 2);
        const reads = sim.calls(RESIGNED_RESULT).length;
        await world.advance(2 * HOUR);
        await until(
          'WeCom has all',
          () => sim.transfers().length === 4 && sim.calls(RESIGNED_RESULT).length >= reads + 2,
        );
        sim.completeTakeovers();
        await world.untilCounts(batch, { completed: 4 });
        assert.deepEqual(tally(sim.transfers(), 'receiver'), { rep01: 2, rep02: 2 });
        assert.equal(sim.calls(RESIGNED_TRANSFER).length, calls);
      }),
    );
  }

  it(
    'looks again when a repeat is told "already under way" because the rows lag',
    inWorld({ ...corpOf(2, 1), simulator: { resultLagMs: 5 * HOUR } }, async (world) => {
      const { sim } = world;
      sim.addFault({ kind: 'loseReply', endpoint: RESIGNED_TRANSFER });
      const batch = await resignAndSend(world, 2);
      await world.advance(2 * HOUR);
      await until('it is repeated', () => sim.calls(RESIGNED_TRANSFER)[1]?.itemErrcodes);
      // The followers confirm it, since no row shows yet.
      sim.completeTakeovers();
      await world.untilCounts(batch, { completed: 2 });
      assert.deepEqual(receiversCalled(world), ['rep01', 'rep01']);
    }),
  );

  it(
    "waits for somebody else's transfer, and goes on if that fails",
    inWorld(
      {
        ...corpOf(1),
        simulator: { unknowns: { pendingStayUnassigned: true } },
        policy: { departures: { mode: 'approve' } },
      },
      async (world) => {
        const { sim } = world;
        const [customer] = world.fixture;
        sim.resign('leaver');
        const batch = await world.batchOf('leaver');
        sim.consoleTransfer({ customer, from: 'leaver', to: 'rep02', pending: true });
        await world.post(`/v1/batches/${batch.id}/approve`);
        await until(
          'it waits',
          async () => (await world.transfersOf(batch))[0].waitingFor === 'other_transfer',
        );
        sim.refuse(customer);
        await until('ours is accepted', () => sim.transfers().some(({ via }) => via === 'api'));
        sim.completeTakeovers();
        await world.untilCounts(batch, { completed: 1 });
      },
    ),
  );

  it(
    'pauses at a fault in the set-up, spends no attempt, and goes on once that is mended',
    inWorld({ ...corpOf(2, 1), simulator: instant, policy: { maxAttempts: 1 } }, async (world) => {
      const { sim } = world;
      sim.before(RESIGNED_TRANSFER, () => void sim.addFault({ kind: 'untrustedIp' }), { times: 1 });
      sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      await until('sending is paused', async () => (await world.get('/v1/status')).paused);
      assert.match(JSON.stringify(await world.get('/v1/status')), /60020/);
      assert.deepEqual(tally(await world.transfersOf(batch), 'waitingFor'), { paused: 2 });
      await assert.rejects(world.watch());
      assert.equal((await world.get('/v1/status')).paused, true);

      sim.clearFaults();
      await world.watch();
      await world.untilCounts(batch, { completed: 2 });
      assert.equal((await world.get('/v1/status')).paused, false);
    }),
  );

  it(
    'waits out a rate limit, and takes neither a failed read nor the passing of time for an answer',
    inWorld(corpOf(2, 1), async (world) => {
      const { sim } = world;
      sim.addFault({ kind: 'throttle', endpoint: RESIGNED_TRANSFER });
      const batch = await resignAndSend(world, 2);
      const reads = sim.calls(RESIGNED_RESULT).length;
      sim.addFault({ kind: 'html', endpoint: RESIGNED_RESULT, times: 'always' });
      sim.completeTakeovers({ silent: true });
      await world.advance(2.5 * DAY);
      await until('reads have failed', () => sim.calls(RESIGNED_RESULT).length >= reads + 2);
      await world.untilCounts(batch, { initiated: 2 });
      await world.advance(DAY);
      await world.untilCounts(batch, { manual: 2 });
      assert.deepEqual(await problemsOf(world, batch), ['results_unreadable', 'results_unreadable']);
      sim.clearFaults();
      await world.untilCounts(batch, { completed: 2 });
    }),
  );
});
