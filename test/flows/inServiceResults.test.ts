import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { DAY, HOUR } from '../../src/domain/clock.js';
import { until } from '../support/until.js';
import { inWorld } from '../support/world.js';
import { annWith, complete, handOver, ownersOf, untilWeComHas } from './handovers.js';

describe('confirming an in-service transfer', () => {
  it(
    'completes for a receiver who already follows, and leaves a second follower alone',
    inWorld(
      {
        corp(sim) {
          const [known, shared] = annWith(2)(sim);
          sim.shareCustomer(known, 'rep01', { silent: true });
          sim.shareCustomer(shared, 'rep02', { silent: true });
          return { known, shared };
        },
      },
      async (world) => {
        const { sim, fixture } = world;
        for (const [customer, owners] of [
          [fixture.known, ['rep01']],
          [fixture.shared, ['rep01', 'rep02']],
        ] as const) {
          await complete(
            world,
            await handOver(world, { from: 'ann', to: 'rep01', customers: [customer] }),
            1,
          );
          assert.deepEqual(await ownersOf(world, customer), owners);
          assert.deepEqual(sim.followersOf(customer).sort(), owners);
        }
        const adds = sim.callbacks().filter(({ fields }) => fields.ChangeType === 'add_external_contact');
        assert.deepEqual(
          adds.map(({ fields }) => fields.ExternalUserID),
          [fixture.shared],
        );
      },
    ),
  );

  for (const keepsOldResults of [true, false]) {
    it(
      `is neither failed nor completed by an old result, where WeCom ${keepsOldResults ? 'keeps' : 'replaces'} them`,
      inWorld({ corp: annWith(2), simulator: { unknowns: { keepsOldResults } } }, async (world) => {
        const { sim } = world;
        const [refuser, returner] = world.fixture;
        const request = { from: 'ann', to: 'rep01', all: true };
        const old = await handOver(world, request);
        await untilWeComHas(world, 2);
        sim.refuse(refuser);
        sim.completeTakeovers();
        await world.untilCounts(old, { completed: 1, manual: 1 });
        const [manual] = await world.list('/v1/transfers?state=manual');
        await world.post(`/v1/transfers/${manual.id}/dismiss`, { note: 'Ask again next month' });
        sim.memberDeletesCustomer(returner, 'rep01');
        sim.customerAdds('ann', { customer: returner });
        await until(
          'ann has both again',
          async () => (await world.list('/v1/customers?owner=ann')).length === 2,
        );
        await world.advance(30 * DAY);

        // For a while the old rows are all that WeCom shows.
        sim.configure({ resultLagMs: 3 * HOUR });
        const again = await handOver(world, request);
        await untilWeComHas(world, 2);
        await world.untilCounts(again, { initiated: 2 });
        for (const hours of [2, 2]) {
          const then = new Date(world.clock.now().getTime() + hours * HOUR);
          await world.advance(hours * HOUR);
          await until('the results are read again', () =>
            world.db.first(sql`select from pairs where read_at >= ${then}`),
          );
          assert.equal((await world.get(`/v1/batches/${again.id}`)).counts.initiated, 2);
        }
        sim.configure({ resultLagMs: 0 });
        await complete(world, again, 2);
        assert.equal(sim.transfers().length, 4);
      }),
    );
  }
});
