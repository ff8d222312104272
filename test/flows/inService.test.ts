import assert from 'node:assert/strict';
import { DAY, HOUR } from '../../src/domain/clock.js';
import { tally } from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team } from '../support/world.js';
import {
  act,
  annWith,
  callsOfARun,
  complete,
  handOver,
  IN_ENGLISH,
  nextMorning,
  ownersOf,
  refused,
  transferCalls,
  untilTransfers,
  untilWeComHas,
} from './handovers.js';

const PATH = '/v1/in-service-transfers';
const customersOf = (items: any[]) => items.map(({ customer }) => customer).sort();

describe('an in-service transfer', () => {
  it(
    'moves named, tagged or all customers as they were at its creation, with its notice and note',
    inWorld(
      {
        corp: (sim) => ({
          plain: annWith(4)(sim),
          vips: sim.addCustomers('ann', 2, { tags: ['等级/VIP'] }),
          southern: sim.addCustomers('ann', 2, { tags: ['地区/华南'] }),
          groups: sim.addGroups('ann', 2),
        }),
        policy: { tagGroups: { 地区: 'region' } },
      },
      async (world) => {
        const { sim, fixture } = world;
        const [named, ...rest] = fixture.plain;
        const words = { message: '😀'.repeat(200), note: '下周二回访' };
        const first = await handOver(world, { from: 'ann', to: 'rep01', customers: [named], ...words });
        assert.deepEqual([first.kind, first.from, first.to], ['in_service', 'ann', 'rep01']);
        await untilWeComHas(world, 1);
        const { customer, route, receiver, message } = sim.transfers()[0];
        assert.deepEqual([customer, route, receiver, message], [named, 'on_job', 'rep01', words.message]);
        assert.deepEqual(await ownersOf(world, named), ['ann']);
        await until('the receiver has the note', () =>
          sim
            .messages()
            .some(({ to, content }) => to.includes('rep01') && JSON.stringify(content).includes(words.note)),
        );

        for (const [filter, expected] of [
          [{ tags: ['vip'] }, fixture.vips],
          [{ region: '华南' }, fixture.southern],
        ] as const) {
          const batch = await handOver(world, { from: 'ann', filter });
          assert.deepEqual(customersOf(await world.transfersOf(batch)), expected.toSorted());
        }
        await untilWeComHas(world, 5);
        assert.deepEqual(tally(sim.transfers().slice(1), 'receiver'), { rep01: 2, rep02: 2 });
        sim.completeTakeovers();
        await until(
          'all five are confirmed',
          async () => (await world.list('/v1/customers?owner=ann')).length === 3,
        );

        const startAt = new Date(world.clock.now().getTime() + 3 * DAY).toISOString();
        const planned = await handOver(world, { from: 'ann', to: 'rep02', all: true, startAt });
        assert.deepEqual(planned.waiting, [{ for: 'start', count: 3, until: startAt }]);
        const { customer: latecomer } = sim.customerAdds('ann');
        await world.advance(2 * DAY);
        await world.watch();
        assert.equal(sim.transfers().length, 5);
        await world.advance(DAY);
        await complete(world, planned, 3);
        assert.deepEqual(customersOf(sim.transfers().slice(5)), rest.toSorted());
        assert.deepEqual(sim.customersOf('ann'), [latecomer]);
        assert.deepEqual(sim.groupsOf('ann'), fixture.groups);
        assert.equal((await world.get(`/v1/groups/${fixture.groups[0]}`)).owner, 'ann');
      },
    ),
  );

  it(
    'refuses bad input with no call to WeCom, and makes one batch of a repeated request',
    inWorld(
      {
        corp(sim) {
          sim.addMember('frozen', { status: 'disabled' });
          annWith(2)(sim);
          sim.addGroups('ann', 1);
        },
      },
      async (world) => {
        await world.patch('/v1/members/rep02', { leave: [{ from: '2000-01-01', to: '2099-01-01' }] });
        const good = { from: 'ann', to: 'rep01', all: true };
        for (const path of [PATH, '/v1/group-transfers']) {
          for (const [change, code, cause] of [
            [{ to: 'nobody' }, 'unknown_member', /nobody/],
            [{ from: 'nobody' }, 'unknown_member', /nobody/],
            [{ to: 'frozen' }, 'receiver_blocked', /not active/],
            [{ to: 'rep02' }, 'receiver_blocked', /on leave/],
            [{ to: 'ANN' }, 'same_member', /same member/],
            [{ all: undefined }, 'invalid_selection', /exactly one/],
            [{ all: false }, 'invalid_selection', /exactly one/],
            [{ all: undefined, filter: { tags: ['none'] } }, 'nothing_to_transfer', /holds no/],
            [{ message: '字'.repeat(201) }, 'invalid_request', /at most 200/],
            [{ to: undefined, consent: true }, 'invalid_request', /Consent/],
          ] as const) {
            assert.match(
              JSON.stringify(await refused(world, path, { ...good, ...change }, 400, code)),
              cause,
            );
          }
        }
        assert.deepEqual(callsOfARun(world), []);
        assert.deepEqual(await world.list('/v1/batches'), []);

        const key = { 'idempotency-key': 'april' };
        const repeats = await Promise.all([1, 2, 3].map(() => handOver(world, good, key)));
        await complete(world, repeats[0], 2);
        repeats.push(await handOver(world, good, key));
        assert.deepEqual(tally(repeats, 'id'), { [repeats[0].id]: 4 });
        const other = await world.request('POST', PATH, { ...good, note: 'another' }, key);
        assert.deepEqual([other.status, other.body.code], [409, 'idempotency_key_reused']);
        assert.equal(transferCalls(world).length, 1);
      },
    ),
  );

  it(
    'says up front, per customer, what cannot move, and records an override of a cap',
    inWorld({ corp: (sim) => [...annWith(5)(sim), ...sim.addCustomers('rep02', 1)] }, async (world) => {
      const [tired, moving, fits, extra, spare, foreign] = world.fixture;
      await complete(world, await handOver(world, { from: 'ann', to: 'rep01', customers: [tired] }), 1);
      await complete(world, await handOver(world, { from: 'rep01', to: 'ann', customers: [tired] }), 1);
      await handOver(world, { from: 'ann', to: 'rep02', customers: [moving] });
      await world.patch('/v1/members/rep01', { caps: { holding: 1 } });

      const request = { from: 'ann', to: 'rep01' };
      const customers = [tired, moving, fits, extra, foreign, 'wmNoSuchCustomer'];
      const batch = await handOver(world, { ...request, customers }, IN_ENGLISH);
      const [taken] = customersOf(await world.transfersOf(batch));
      const left = taken === fits ? extra : fits;
      assert.equal(batch.total, 1);
      assert.deepEqual(
        Object.fromEntries(batch.skipped.map(({ customer, problem }) => [customer, problem])),
        {
          [tired]: 'on_job_limit',
          [moving]: 'already_moving',
          [left]: 'receiver_blocked',
          [foreign]: 'not_givers',
          wmNoSuchCustomer: 'not_givers',
        },
      );
      const nothing = await refused(
        world,
        PATH,
        { ...request, customers: [left] },
        409,
        'nothing_to_transfer',
      );
      assert.match(nothing.errors[0].detail, /holding cap on customers \(1\/1\)/);

      const override = await handOver(world, { ...request, customers: [left, spare], overrideCaps: true });
      for (const { reason } of await world.list(`/v1/transfers?batch=${override.id}`, IN_ENGLISH)) {
        assert.match(reason, /beyond their holding cap/);
      }
      const [entry] = await world.list(`/v1/audit?subject=batch:${override.id}`);
      assert.equal(entry.detail.overrideCaps, true);
      await untilWeComHas(world, 4);
      world.sim.completeTakeovers();
      await world.untilCounts(override, { completed: 2 });

      await world.advance(91 * DAY);
      await complete(world, await handOver(world, { from: 'ann', to: 'rep02', customers: [tired] }), 1);
    }),
  );

  it(
    'judges leave and the daily cap of a planned hand-over by its own day',
    inWorld({ corp: annWith(9), policy: { caps: { daily: 3 }, timing: { undo: '10m' } } }, async (world) => {
      await nextMorning(world);
      const inDays = (days: number) => new Date(world.clock.now().getTime() + days * DAY).toISOString();
      const three = (from: number) => ({
        from: 'ann',
        to: 'rep01',
        customers: world.fixture.slice(from, from + 3),
      });
      await world.patch('/v1/members/rep01', { leave: [{ from: inDays(-1), to: inDays(2) }] });
      const planned = await handOver(world, { ...three(0), startAt: inDays(7), consent: true });
      assert.deepEqual([planned.counts.pending, planned.counts.manual], [3, 0]);

      await world.patch('/v1/members/rep01', { leave: [] });
      assert.equal((await handOver(world, three(3))).total, 3);
      assert.equal((await handOver(world, { ...three(6), startAt: inDays(14) })).total, 3);
    }),
  );

  it(
    'never replaces a named receiver who fails, before or after sending',
    inWorld({ corp: (sim) => team(sim, { giver: 'ann', customers: 2, colleagues: 3 }) }, async (world) => {
      const { sim } = world;
      const [one, other] = world.fixture;
      sim.setVerified('rep01', false);
      const rejected = await handOver(world, { from: 'ann', to: 'rep01', customers: [one] });
      const startAt = new Date(world.clock.now().getTime() + HOUR).toISOString();
      const planned = await handOver(world, { from: 'ann', to: 'rep02', customers: [other], startAt });
      sim.disable('rep02', { silent: true });
      await world.advance(HOUR);

      const isManual = ([{ state }]: any[]) => state === 'manual';
      const [first] = await untilTransfers(world, rejected, isManual);
      const [second] = await untilTransfers(world, planned, isManual);
      assert.deepEqual([first.problem, second.problem], ['receiver_unverified', 'receiver_blocked']);
      const reviews = (await world.list('/v1/reviews')).filter(({ kind }) => kind === 'manual_transfer');
      assert.deepEqual(customersOf(reviews), [one, other].sort());
      await refused(world, `/v1/transfers/${second.id}/retry`, {}, 409, 'receiver_blocked');
      assert.deepEqual(sim.transfers(), []);

      for (const batch of [rejected, planned]) await act(world, batch, 'retry', { to: 'rep03' });
      await untilWeComHas(world, 2);
      assert.deepEqual(tally(sim.transfers(), 'receiver'), { rep03: 2 });
    }),
  );
});
