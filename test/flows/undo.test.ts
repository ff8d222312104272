import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { HOUR, MINUTE } from '../../src/domain/clock.js';
import { tally } from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team, type World } from '../support/world.js';
import {
  act,
  annWith,
  complete,
  depart,
  handOver,
  ownersOf,
  refused,
  transferCalls,
  untilDecided,
  untilWeComHas,
} from './handovers.js';

const ALL = { from: 'ann', to: 'rep01', all: true };
const HELD = { timing: { undo: '10m' } };
const rollback = ({ id }) => `/v1/batches/${id}/rollback`;

/** A batch can be rolled back before its workflow has even started. */
const untilEnded = ({ temporal }: World, { workflowId }) =>
  until(`${workflowId} has ended`, () =>
    temporal.workflow
      .getHandle(workflowId)
      .describe()
      .then(
        ({ status }) => status.name === 'COMPLETED',
        () => false,
      ),
  );

describe('undo', () => {
  it(
    'takes a held batch back unseen, and has nothing to take back once it is sent',
    inWorld({ corp: annWith(3), policy: { ...HELD, caps: { holding: 3 } } }, async (world) => {
      const held = await handOver(world, ALL);
      assert.deepEqual(held.waiting, [{ for: 'undo', count: 3, until: held.sendAt }]);
      await until('its workflow has started', () =>
        world.temporal.workflow
          .getHandle(held.workflowId)
          .describe()
          .catch(() => null),
      );
      const reply = await act(world, held, 'rollback');
      assert.deepEqual([reply.undone, reply.alreadySent, reply.counts.cancelled], [3, 0, 3]);
      await refused(world, rollback(held), undefined, 409, 'nothing_to_undo');
      await refused(world, `/v1/batches/${held.id}/send-now`, undefined, 409, 'batch_finished');
      await world.advance(HOUR);
      await untilEnded(world, held);
      assert.deepEqual(
        world.sim.calls().filter(({ endpoint }) => endpoint.includes('transfer')),
        [],
      );
      assert.deepEqual(await ownersOf(world, world.fixture[0]), ['ann']);

      const sent = await handOver(world, ALL);
      await act(world, sent, 'send-now');
      await untilWeComHas(world, 3);
      const problem = await refused(world, rollback(sent), undefined, 409, 'already_sent');
      assert.match(problem.detail, /WeCom has no cancel call/);
      await complete(world, sent, 3);
    }),
  );

  it(
    'has exactly one winner, and says so truly, when it races the send',
    inWorld({ corp: annWith(8) }, async (world) => {
      const { sim } = world;
      /** Rolls back while the send waits for WeCom at `endpoint`, or else at once. */
      async function race(customer: string, endpoint?: string) {
        const gate = new EventEmitter();
        const [reached, answered] = [once(gate, 'reached'), once(gate, 'answered')];
        if (endpoint)
          sim.before(endpoint, async () => void (gate.emit('reached'), await answered), { times: 1 });
        const batch = await handOver(world, { from: 'ann', to: 'rep01', customers: [customer] });
        if (endpoint) await reached;
        const { status, body } = await world.request('POST', rollback(batch));
        gate.emit('answered');
        await world.untilCounts(batch, status === 200 ? { cancelled: 1 } : { initiated: 1 });
        return { customer, batch, result: body.code ?? `undone ${body.undone}, sent ${body.alreadySent}` };
      }
      const [early, late, ...others] = world.fixture;
      const races = [await race(early, 'externalcontact/transfer_result')];
      await untilEnded(world, races[0].batch);
      races.push(await race(late, 'externalcontact/transfer_customer'));
      assert.deepEqual(
        races.map(({ result }) => result),
        ['undone 1, sent 0', 'already_sent'],
      );
      for (const customer of others) races.push(await race(customer));

      const lost = races.filter(({ result }) => result === 'already_sent').map(({ customer }) => customer);
      await untilWeComHas(world, lost.length);
      assert.deepEqual(
        sim
          .transfers()
          .map(({ customer }) => customer)
          .sort(),
        lost.sort(),
      );
    }),
  );

  it(
    'reports what of a partly sent batch was undone and what could not be',
    inWorld({ corp: annWith(5), policy: { pacing: { shardSize: 2, perReceiver: '5m' } } }, async (world) => {
      const batch = await handOver(world, ALL);
      await untilWeComHas(world, 2);
      const { undone, alreadySent, sentence } = await act(world, batch, 'rollback');
      assert.deepEqual([undone, alreadySent], [3, 2]);
      assert.match(sentence, /before sending: 3\..*cannot cancel them: 2\./);
      await refused(world, rollback(batch), undefined, 409, 'already_sent');
      await world.advance(HOUR);
      assert.equal((await complete(world, batch, 2)).counts.cancelled, 3);
      assert.equal(transferCalls(world).length, 1);
    }),
  );

  it(
    "returns a leaver's customers to await approval, and decides them anew",
    inWorld(
      { corp: (sim) => team(sim, { customers: 4 }), policy: { departures: { hold: '5m' } } },
      async (world) => {
        const batch = await depart(world, 'leaver');
        assert.deepEqual(tally(await untilDecided(world, batch), 'waitingFor'), { undo: 4 });
        const reply = await act(world, batch, 'rollback');
        assert.deepEqual([reply.undone, reply.gate, reply.receivers], [4, 'approval', []]);
        await refused(world, rollback(batch), undefined, 409, 'nothing_to_undo');
        await refused(
          world,
          `/v1/batches/${batch.id}/decline`,
          undefined,
          409,
          'departure_cannot_be_declined',
        );
        await world.advance(HOUR);
        await world.watch();
        assert.deepEqual(tally(await world.transfersOf(batch), 'waitingFor'), { approval: 4 });
        assert.deepEqual(transferCalls(world), []);

        await world.patch('/v1/members/rep01', { accepting: false });
        await act(world, batch, 'approve');
        await world.advance(5 * MINUTE);
        await complete(world, batch, 4);
        assert.equal(world.sim.customersOf('rep02').length, 4);
      },
    ),
  );

  it(
    'transfers back only after a warning, from each receiver, and only what is not on its way already',
    inWorld({ corp: (sim) => team(sim, { giver: 'ann', customers: 6, colleagues: 3 }) }, async (world) => {
      const { sim } = world;
      const batch = await handOver(world, { from: 'ann', all: true });
      const path = `/v1/batches/${batch.id}/transfer-back`;
      const agreed = { acknowledged: true };
      await untilWeComHas(world, 6);
      await refused(world, path, agreed, 409, 'nothing_to_transfer_back');
      for (const receiver of ['rep01', 'rep02']) sim.completeTakeovers({ receiver });
      await world.untilCounts(batch, { completed: 4 });
      const warning = await refused(world, path, {}, 409, 'transfer_back_unacknowledged');
      assert.match(warning.detail, /second notice.*two in-service transfers allowed in 90 days/);

      const key = { 'idempotency-key': 'back' };
      const routes = ({ batches }) => batches.map(({ id, from, to }) => `${from} ${to} ${id}`).sort();
      const first = routes(await world.post(path, agreed, key));
      assert.match(first.join(), /^rep01 ann \d+,rep02 ann \d+$/);
      await untilWeComHas(world, 6);
      sim.completeTakeovers({ receiver: 'rep03' });
      await world.untilCounts(batch, { completed: 6 });
      assert.deepEqual(routes(await world.post(path, agreed, key)), first);

      const { batches } = await world.post(path, agreed);
      assert.match(routes({ batches }).join(), /^rep03 ann \d+$/);
      const { skipped } = await world.get(`/v1/batches/${batches[0].id}`);
      assert.deepEqual(tally(skipped, 'problem'), { already_moving: 4 });
      await refused(world, path, agreed, 409, 'nothing_to_transfer');
      await untilWeComHas(world, 6);
      sim.completeTakeovers();
      assert.equal(sim.customersOf('ann').length, 6);
    }),
  );
});
