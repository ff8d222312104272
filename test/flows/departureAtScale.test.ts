import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { until } from '../support/until.js';
import { inWorld, team, type World } from '../support/world.js';

const TRANSFER = 'externalcontact/resigned/transfer_customer';

const ownersBy = async (world: World, owner: string) =>
  (await world.list(`/v1/customers?owner=${owner}`)).map(({ id }) => id).sort();

describe('a large departure', function () {
  this.timeout(400_000);

  for (const by of ['callbacks', 'polling'] as const) {
    it(
      `moves 1,000 customers to 20 receivers in the fewest calls, by ${by} alone`,
      inWorld(
        {
          corp: (sim) => team(sim, { customers: 1000, colleagues: 20 }),
          simulator: { callbacks: { enabled: by === 'callbacks' } },
          policy: { timing: { poll: by === 'polling' ? '3s' : '1h' } },
        },
        async (world) => {
          const { sim, temporal } = world;
          sim.resign('leaver');
          const batch = await world.batchOf('leaver');
          await world.untilCounts(batch, { initiated: 1000 });
          await until('WeCom has them all', () => sim.transfers().length === 1000);
          assert.equal(sim.calls(TRANSFER).length, 20);
          assert.equal((await ownersBy(world, 'leaver')).length, 1000);
          assert.deepEqual(await ownersBy(world, 'rep01'), []);

          // A child is told in the same way however its transfer was confirmed, and a thousand take a minute.
          const followsChildren = by === 'callbacks';
          if (followsChildren) {
            const unstarted = () => world.db.run(sql`select from transfers where child <> 'started' limit 1`);
            await until('every child waits', async () => !(await unstarted()), { timeoutMs: 240_000 });
          }
          sim.completeTakeovers();
          await world.untilCounts(batch, { completed: 1000 });
          for (const { userid } of sim.members()) {
            assert.equal(sim.customersOf(userid).length, 50);
            assert.deepEqual(await ownersBy(world, userid), sim.customersOf(userid).sort());
          }
          assert.equal(sim.transfers().length, 1000);

          if (!followsChildren) return;
          await temporal.workflow.getHandle(batch.workflowId).result();
          for (const { workflowId } of await world.transfersOf(batch)) {
            const events = await until(`${workflowId} has completed`, async () => {
              const { events } = await temporal.workflow.getHandle(workflowId).fetchHistory();
              return events!.at(-1)!.workflowExecutionCompletedEventAttributes && events;
            });
            const signals = events.flatMap((event) => event.workflowExecutionSignaledEventAttributes ?? []);
            assert.equal(signals[0]?.signalName, 'stateChanged');
            assert.ok(!events.some((event) => event.activityTaskScheduledEventAttributes));
          }
        },
      ),
    );
  }
});
