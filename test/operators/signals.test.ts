import assert from 'node:assert/strict';
import {
  RESIGNED_RESULT,
  RESIGNED_TRANSFER,
  resignAndSend,
  tally,
  untilChildShows,
} from '../support/flows.js';
import { detailsOf, refusedDeparture } from '../support/operator.js';
import { until } from '../support/until.js';
import { inWorld, team } from '../support/world.js';

describe("an operator's signals and cancellations", () => {
  it(
    'finds all that need a person with one filter, and retries one or a whole batch',
    inWorld({ corp: (sim) => team(sim, { customers: 4, colleagues: 3 }) }, async (world) => {
      const { sim, temporal } = world;
      const { batch, manual } = await refusedDeparture(world, 3);
      const found = async (query: string) => {
        const ids = [];
        for await (const { workflowId } of temporal.workflow.list({ query })) ids.push(workflowId);
        return ids.sort();
      };
      const query = `HandoverState = 'manual' AND HandoverGiver = 'leaver' AND HandoverBatch = '${batch.id}'`;
      await until('the filter shows them', async () => (await found(query)).length === 3);
      assert.deepEqual(await found(query), manual.map(({ workflowId }) => workflowId).sort());
      assert.equal(batch.workflowId, `departure/leaver/${batch.id}`);
      assert.match(await detailsOf(world, manual[0].workflowId), /customer_refused/);

      const child = temporal.workflow.getHandle(manual[0].workflowId);
      for (const input of [42, ['rep01'], { receiver: 7 }, { state: 'completed' }, 'a b', 'nobody']) {
        await child.signal('retry', input);
        await child.signal('stateChanged', input);
        await temporal.workflow.getHandle(batch.workflowId).signal('retry', input);
      }
      for (const { workflowId } of [manual[0], batch]) {
        await until('the refusal is shown', async () =>
          /unknown_member/.test(await detailsOf(world, workflowId)),
        );
      }
      await world.untilCounts(batch, { manual: 3 });
      assert.equal(sim.transfers().length, 4);

      await child.signal('retry', { receiver: 'REP03' });
      await until('it is sent again', () => sim.transfers().length === 5);
      assert.equal(sim.transfers()[4].receiver, 'rep03');
      await temporal.workflow.getHandle(batch.workflowId).signal('retry');
      await until('the others are sent again', () => sim.transfers().length === 7);
      sim.completeTakeovers();
      await world.untilCounts(batch, { completed: 4 });
      assert.equal(await child.result(), 'completed');
    }),
  );

  it(
    'rolls back what is unsent when a parent is cancelled',
    inWorld(
      {
        corp: (sim) => [
          team(sim, { customers: 4, colleagues: 1 }),
          team(sim, { giver: 'stays', customers: 2, colleagues: 0 }),
        ],
        policy: { pacing: { shardSize: 1, perGiver: '1h' }, timing: { undo: '1h' } },
      },
      async (world) => {
        const { sim, temporal } = world;
        const inService = await world.post('/v1/in-service-transfers', {
          from: 'stays',
          to: 'rep01',
          all: true,
        });
        const departure = await resignAndSend(world, 1);
        for (const { workflowId } of [inService, departure]) {
          await until('it runs', () =>
            temporal.workflow
              .getHandle(workflowId)
              .cancel()
              .catch(() => null),
          );
        }
        await world.untilCounts(inService, { cancelled: 2 });
        await assert.rejects(temporal.workflow.getHandle(inService.workflowId).result(), /cancel/i);
        await until(
          'three await approval',
          async () => tally(await world.transfersOf(departure), 'waitingFor').approval === 3,
        );

        sim.completeTakeovers();
        await world.untilCounts(departure, { completed: 1, pending: 3 });
        assert.equal(sim.transfers().length, 1);
        assert.equal(
          (await temporal.workflow.getHandle(departure.workflowId).describe()).status.name,
          'RUNNING',
        );
      },
    ),
  );

  it(
    'rolls back although the step that a cancellation interrupts then fails',
    inWorld({ corp: (sim) => team(sim, { customers: 2 }), env: { WECOM_TIMEOUT: '3s' } }, async (world) => {
      const { sim, temporal } = world;
      await world.patch('/v1/members/rep01', { role: 'admin' });
      sim.addFault({ kind: 'stall', endpoint: RESIGNED_RESULT, times: 'always' });
      sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      await until('its first read hangs', () => sim.calls(RESIGNED_RESULT).length > 0);
      await temporal.workflow.getHandle(batch.workflowId).cancel();
      await until(
        'both await approval',
        async () => tally(await world.transfersOf(batch), 'waitingFor').approval === 2,
      );
      assert.deepEqual(sim.transfers(), []);
      await until('a manager is asked again', () =>
        sim.messages().some(({ content }) => content.description.includes('已被撤回')),
      );
    }),
  );

  it(
    'makes a transfer manual when its child is cancelled, and tries no second receiver while WeCom waits',
    inWorld({ corp: (sim) => team(sim, { customers: 1 }) }, async (world) => {
      const batch = await resignAndSend(world, 1);
      const [transfer] = await world.transfersOf(batch);
      await untilChildShows(world, transfer, 'initiated');
      const child = world.temporal.workflow.getHandle(transfer.workflowId);
      await child.cancel();
      await world.untilCounts(batch, { manual: 1 });
      await untilChildShows(world, transfer, 'manual');

      await until('the retry is refused', async () => {
        await child.signal('retry', 'rep02');
        return /wecom_still_waiting/.test(await detailsOf(world, transfer.workflowId));
      });
      world.sim.completeTakeovers();
      assert.equal(await child.result(), 'completed');
      assert.equal(world.sim.calls(RESIGNED_TRANSFER).length, 1);
    }),
  );
});
