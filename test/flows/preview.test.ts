import assert from 'node:assert/strict';
import sql, { raw } from 'sql-template-tag';
import { MINUTE, SECOND } from '../../src/domain/clock.js';
import { tally } from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team, type World } from '../support/world.js';
import {
  act,
  callsOfARun,
  depart,
  handOver,
  nextMorning,
  refused,
  transferCalls,
  untilDecided,
  untilWeComHas,
} from './handovers.js';

const outcomes = (items: any[]) =>
  items.map(({ customer, group, to, reason }) => [customer ?? group, to, reason].join(' ')).sort();

const WRITTEN_BY_A_RUN = ['members', 'batches', 'transfers', 'attempts', 'decisions', 'policies'];

/** Without the time of a member's last read, which the watch may renew at any moment. */
const stored = ({ db }: World) =>
  Promise.all(
    WRITTEN_BY_A_RUN.map((table) =>
      db.column(sql`select to_jsonb(t) - 'read_at' from ${raw(table)} t order by 1`),
    ),
  );

describe('a preview', () => {
  it(
    'of a departure, under the saved policy or a draft, writes and sends nothing and equals the real run',
    inWorld(
      {
        corp(sim) {
          const customers = team(sim, { customers: 20, colleagues: 3 });
          sim.addCustomers('leaver', 5, { corpName: '示例科技' });
          sim.addCustomers('rep02', 2);
          sim.shareCustomer(customers[3], 'rep03', { silent: true });
          for (const customer of customers.slice(0, 7)) sim.addGroups('leaver', 1, { customers: [customer] });
          sim.addGroups('leaver', 4);
        },
      },
      async (world) => {
        await world.patch('/v1/members/rep01', { weight: 2 });
        const before = await stored(world);
        const draft = { caps: { holding: 8, perBatch: 6 } };
        const saved = await world.post('/v1/previews', { from: 'leaver' });
        const drafted = await world.post('/v1/previews', { from: 'leaver', policy: draft });
        const groups = await world.post('/v1/previews', { from: 'leaver', kind: 'group', policy: draft });
        assert.deepEqual(await stored(world), before);
        assert.deepEqual(callsOfARun(world), []);

        assert.deepEqual([saved.assigned, saved.fallbacks.pool], [25, 0]);
        assert.deepEqual(drafted.fallbacks, { roundRobin: 3, supervisor: 0, pool: 4 });
        assert.deepEqual(
          drafted.receivers.map(({ member, before: held, after }) => `${member} ${held} ${after}`),
          ['rep01 0 8', 'rep02 2 8', 'rep03 1 8'],
        );
        const unknown = { rules: [{ name: 'x', to: { members: ['nobody'] } }] };
        const problem = await world.request('POST', '/v1/previews', { from: 'leaver', policy: unknown });
        assert.equal(problem.status, 400);
        assert.match(JSON.stringify(problem.body.errors), /rules\[0\]\.to\.members\[0\]/);

        await world.patch('/v1/policy', draft);
        const batch = await depart(world, 'leaver');
        assert.deepEqual(outcomes(await untilDecided(world, batch)), outcomes(drafted.items));
        const groupBatch = await world.batchOf('leaver', 'groups');
        assert.deepEqual(outcomes(await untilDecided(world, groupBatch)), outcomes(groups.items));
        await untilWeComHas(world, 21);
      },
    ),
  );

  it(
    'equals the real run for a hand-over, and for a batch that awaits approval',
    inWorld(
      {
        corp(sim) {
          team(sim, { customers: 7 });
          sim.addMember('ann');
          return sim.addCustomers('ann', 9);
        },
        policy: { departures: { mode: 'approve' }, caps: { perBatch: 3 } },
      },
      async (world) => {
        const named = { from: 'ann', to: 'rep01', customers: world.fixture.slice(0, 4) };
        for (const request of [named, { from: 'ann', all: true }]) {
          const preview = await world.post('/v1/previews', request);
          const batch = await handOver(world, request);
          assert.deepEqual(outcomes(await untilDecided(world, batch)), outcomes(preview.items));
          assert.notDeepEqual(preview.skipped, []);
          assert.deepEqual(batch.skipped, preview.skipped);
        }
        await refused(world, '/v1/previews', { from: 'nobody' }, 400, 'unknown_member');
        await untilWeComHas(world, 9);

        const batch = await depart(world, 'leaver');
        const preview = await world.post(`/v1/batches/${batch.id}/preview`, {});
        assert.equal(preview.total, 7);
        assert.deepEqual((await world.post('/v1/previews', { from: 'leaver' })).items, preview.items);
        const draft = { policy: { caps: { holding: 0 } } };
        assert.equal((await world.post(`/v1/batches/${batch.id}/preview`, draft)).fallbacks.pool, 7);
        assert.deepEqual(tally(await world.transfersOf(batch), 'to'), { null: 7 });
        await act(world, batch, 'approve');
        assert.deepEqual(outcomes(await untilDecided(world, batch)), outcomes(preview.items));
        await untilWeComHas(world, 16);
      },
    ),
  );

  it(
    'foretells the last shard under the default pacing',
    inWorld({ corp: (sim) => team(sim, { customers: 102 }), policy: null }, async (world) => {
      await world.patch('/v1/policy', {
        departures: { mode: 'automatic' },
        pacing: { childrenPerSecond: 1 },
      });
      await nextMorning(world);
      const { firstShardAt, lastShardAt } = await world.post('/v1/previews', { from: 'leaver' });
      const span = Date.parse(lastShardAt) - Date.parse(firstShardAt);
      assert.equal(span, 5 * MINUTE + 30 * SECOND);

      const batch = await depart(world, 'leaver');
      await untilDecided(world, batch);
      // The time that the test itself takes is left out: only the waits that the product asks for are added up.
      let waited = 0;
      for (const sent of [50, 100, 101, 102]) {
        const { nextSendAt } = await world.get(`/v1/batches/${batch.id}`);
        const wait = Math.max(0, Date.parse(nextSendAt) - world.clock.now().getTime());
        waited += wait;
        await world.advance(wait);
        await untilWeComHas(world, sent);
        await until('the call is answered', async () => {
          const busy = await world.db.rows(sql`select from members where busy_until is not null`);
          return busy.length === 0;
        });
      }
      assert.equal(transferCalls(world).length, 4);
      assert.ok(waited <= 5 * MINUTE + span, 'no later than foretold');
      assert.ok(new Date(transferCalls(world)[3].at) >= new Date(lastShardAt), 'no sooner than foretold');
    }),
  );
});
