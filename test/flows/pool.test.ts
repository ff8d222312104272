import assert from 'node:assert/strict';
import { HOUR } from '../../src/domain/clock.js';
import { tally } from '../support/flows.js';
import { inWorld, team } from '../support/world.js';
import {
  complete,
  depart,
  IN_ENGLISH,
  nextMorning,
  refused,
  signIn,
  untilDecided,
  untilWeComHas,
} from './handovers.js';

describe('the pool', () => {
  it(
    'takes the two of five for whom there is no room, until a manager assigns them or a cap is raised',
    inWorld(
      { corp: (sim) => team(sim, { customers: 5, colleagues: 3 }), policy: { caps: { holding: 1 } } },
      async (world) => {
        const batch = await depart(world, 'leaver');
        await untilWeComHas(world, 3);
        assert.deepEqual(tally(world.sim.transfers(), 'receiver'), { rep01: 1, rep02: 1, rep03: 1 });
        const pooled = await world.list('/v1/pool', IN_ENGLISH);
        assert.equal(pooled.length, 2);
        for (const { state, to, waitingFor, reason } of pooled) {
          assert.deepEqual([state, to, waitingFor], ['pending', null, 'claim']);
          assert.match(reason, /had reached a cap.*have a manager assign a receiver, or raise a cap/);
        }

        const [first, second] = pooled;
        const claim = `/v1/pool/${first.id}/claim`;
        const full = await refused(world, claim, { member: 'rep01' }, 409, 'receiver_blocked');
        assert.match(full.detail, /holding cap on customers \(1\/1\)/);
        const assign = `/v1/transfers/${second.id}/assign`;
        await refused(world, assign, { to: 'rep02' }, 409, 'receiver_blocked');
        assert.deepEqual(await world.list('/v1/pool', IN_ENGLISH), pooled);

        const overdue = async () => {
          await world.watch();
          const reviews = await world.list('/v1/reviews');
          return reviews.filter(({ kind }) => kind === 'pool_overdue').map(({ customer }) => customer);
        };
        assert.deepEqual(await overdue(), []);
        await world.advance(25 * HOUR);
        assert.deepEqual((await overdue()).sort(), [first.customer, second.customer].sort());

        const assigned = await world.post(assign, { to: 'rep02', overrideCaps: true }, IN_ENGLISH);
        assert.match(assigned.reason, /by hand.*beyond their holding cap/);
        assert.deepEqual(await overdue(), [first.customer]);
        await world.patch('/v1/members/rep01', { caps: { holding: 2 } });
        await world.post(claim, { member: 'rep01' });
        assert.deepEqual(await overdue(), []);
        await complete(world, batch, 5);
        assert.deepEqual(world.sim.followersOf(first.customer), ['rep01']);
        assert.deepEqual(world.sim.followersOf(second.customer), ['rep02']);
      },
    ),
  );

  it(
    'lets exactly one of simultaneous claims win, and nobody past the daily limit',
    inWorld(
      {
        corp: (sim) => team(sim, { customers: 6, colleagues: 6 }),
        policy: { caps: { holding: 0 }, pool: { dailyClaims: 2 } },
      },
      async (world) => {
        await nextMorning(world);
        const [contested, ...others] = await untilDecided(world, await depart(world, 'leaver'));
        await world.patch('/v1/policy', { caps: { holding: 100 } });
        const claim = ({ id }, member: string) => world.request('POST', `/v1/pool/${id}/claim`, { member });

        const rivals = ['rep02', 'rep03', 'rep04', 'rep05', 'rep06'];
        const replies = await Promise.all(rivals.map((member) => claim(contested, member)));
        assert.deepEqual(tally(replies, 'status'), { 200: 1, 409: 4 });
        const winner = rivals[replies.findIndex(({ status }) => status === 200)];

        const greedy = await Promise.all(others.map((transfer) => claim(transfer, 'rep01')));
        assert.deepEqual(tally(greedy, 'status'), { 200: 2, 409: 3 });
        assert.equal(greedy.find(({ status }) => status === 409)!.body.code, 'claim_limit');
        await untilWeComHas(world, 3);
        assert.deepEqual(tally(world.sim.transfers(), 'receiver'), { [winner]: 1, rep01: 2 });

        await nextMorning(world);
        const rep01 = await signIn(world, 'rep01');
        const [next] = (await rep01.call('/v1/pool')).json.items;
        assert.equal((await rep01.post(`/v1/pool/${next.id}/claim`, { member: 'rep02' })).status, 403);
        assert.equal((await rep01.post(`/v1/pool/${next.id}/claim`, {})).json.to, 'rep01');
        await untilWeComHas(world, 4);

        const [last] = await world.list('/v1/pool');
        await world.post(`/v1/transfers/${last.id}/retry`, {});
        await untilWeComHas(world, 5);
      },
    ),
  );
});
