import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { HOUR } from '../../src/domain/clock.js';
import { RESIGNED_TRANSFER, resignAndSend, untilChildShows } from '../support/flows.js';
import { detailsOf, refusedDeparture, reset, startLikeThisOne } from '../support/operator.js';
import { until } from '../support/until.js';
import { inWorld, team } from '../support/world.js';

describe('terminating, resetting and starting again', () => {
  it(
    'undoes nothing by terminating: the watch restarts each workflow and reports it',
    inWorld({ corp: (sim) => team(sim, { customers: 2, colleagues: 1 }) }, async (world) => {
      const { temporal } = world;
      const batch = await resignAndSend(world, 2);
      const [transfer] = await world.transfersOf(batch);
      await untilChildShows(world, transfer, 'initiated');
      await until('the parent is done with it', () =>
        world.db.run(sql`select from transfers where child = 'started'`),
      );
      const ids = [batch.workflowId, transfer.workflowId, 'confirmation/leaver'];
      for (const id of ids)
        await until(`${id} is terminated`, () =>
          temporal.workflow
            .getHandle(id)
            .terminate()
            .catch(() => null),
        );

      const statusOf = async (id: string) => (await temporal.workflow.getHandle(id).describe()).status.name;
      await until('all run again', async () => {
        await world.watch();
        return (await Promise.all(ids.map(statusOf))).every((status) => status === 'RUNNING');
      });
      const reported = (await world.list('/v1/audit')).filter(
        ({ action }) => action === 'workflow.restarted',
      );
      assert.ok(reported.some(({ subject }) => subject === `workflow:${transfer.workflowId}`));

      world.sim.completeTakeovers({ silent: true });
      await world.advance(2 * HOUR);
      assert.equal(await temporal.workflow.getHandle(transfer.workflowId).result(), 'completed');
      assert.equal(world.sim.calls(RESIGNED_TRANSFER).length, 1);
    }),
  );

  it(
    'carries on from the stored state, open or closed, and sends nothing twice',
    inWorld({ corp: (sim) => team(sim, { customers: 2, colleagues: 1 }) }, async (world) => {
      const { temporal } = world;
      const resultOf = (id: string) => temporal.workflow.getHandle(id).result();
      const batch = await resignAndSend(world, 2);
      const [one, other] = await world.transfersOf(batch);
      for (const transfer of [one, other]) await untilChildShows(world, transfer, 'initiated');

      await reset(world, batch.workflowId);
      await until('the child is reset', () =>
        reset(world, one.workflowId).then(
          () => true,
          () => false,
        ),
      );
      await temporal.workflow.getHandle(other.workflowId).terminate();
      await startLikeThisOne(world, other.workflowId);
      const twin = await startLikeThisOne(world, batch.workflowId, 'a-second-parent');
      world.sim.completeTakeovers();
      await world.untilCounts(batch, { completed: 2 });
      assert.deepEqual(await Promise.all([resultOf(one.workflowId), resultOf(other.workflowId)]), [
        'completed',
        'completed',
      ]);
      await resultOf(batch.workflowId);
      await twin.signal('wake').catch(() => undefined);
      await twin.result();

      await reset(world, one.workflowId);
      assert.equal(await resultOf(one.workflowId), 'completed');
      assert.equal(await (await startLikeThisOne(world, other.workflowId)).result(), 'completed');
      await reset(world, batch.workflowId);
      await resultOf(batch.workflowId);
      await (await startLikeThisOne(world, batch.workflowId)).result();

      await reset(world, one.workflowId, { withoutSignals: true });
      await until('the watch has told it', async () => {
        await world.watch();
        return (await temporal.workflow.getHandle(one.workflowId).describe()).status.name === 'COMPLETED';
      });
      assert.equal(world.sim.calls(RESIGNED_TRANSFER).length, 1);
    }),
  );

  it(
    'does not act again on a retry signal that a reset brings back',
    inWorld({ corp: (sim) => team(sim, { customers: 1 }) }, async (world) => {
      const { sim } = world;
      const { batch, manual } = await refusedDeparture(world, 1);
      const { workflowId, customer } = manual[0];
      await world.temporal.workflow.getHandle(workflowId).signal('retry');
      await until('it is sent again', () => sim.transfers().length === 2);
      await untilChildShows(world, manual[0], 'initiated');
      sim.refuse(customer);
      await untilChildShows(world, manual[0], 'manual');

      await reset(world, workflowId);
      await until('the old signal is recognised', async () =>
        /handled before/.test(await detailsOf(world, workflowId)),
      );
      await world.untilCounts(batch, { manual: 1 });
      assert.equal(sim.transfers().length, 2);
    }),
  );
});
