import assert from 'node:assert/strict';
import { resignAndSend } from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team, type World } from '../support/world.js';
import { LIST_RELATIONS } from './fixture.js';

const silent = { silent: true };
const english = { 'accept-language': 'en' };

const ended = (world: World, { id }: { id: number }) =>
  until('the reconciliation ends', async () => {
    const run = await world.get(`/v1/reconciliations/${id}`);
    return run.status !== 'running' && run;
  });

const reconcile = async (world: World) => ended(world, await world.post('/v1/reconciliations'));

const customerFeed = async (world: World) =>
  (await world.list('/v1/feed')).filter(({ type }) => type.startsWith('customer.'));

describe('the copy of the corp, end to end', () => {
  it(
    'finds drift exactly while transfers run, and a person accepts it',
    inWorld(
      {
        simulator: { unknowns: { welcomeCodeOnTransfer: true } },
        corp: (sim) => ({
          leaving: team(sim, { customers: 40, colleagues: 3 }),
          kept: sim.addCustomers('rep01', 5),
        }),
      },
      async (world) => {
        const { sim, fixture } = world;
        sim.resign('leaver');
        const batch = await world.batchOf('leaver');
        await world.untilCounts(batch, { initiated: 40 });
        await until('WeCom has them all', () => sim.transfers().length === 40);
        sim.completeTakeovers({ limit: 10, silent: true });
        sim.consoleTransfer({ customer: fixture.kept[0], from: 'rep01', to: 'rep02' }, silent);
        sim.memberDeletesCustomer(fixture.kept[1], 'rep01', silent);
        sim.after(LIST_RELATIONS, () => sim.completeTakeovers({ limit: 5 }));
        assert.equal((await reconcile(world)).status, 'completed');

        const items = await world.list('/v1/reviews', english);
        assert.deepEqual(items.map(({ customer }) => customer).sort(), fixture.kept.slice(0, 2).sort());
        const moved = items.find(({ customer }) => customer === fixture.kept[0]);
        const { ours, wecom } = moved.evidence;
        assert.deepEqual(
          [ours[0].userid, wecom[0].userid, moved.suggestedAction],
          ['rep01', 'rep02', 'accept'],
        );
        assert.match(moved.sentence, /^In WeCom this customer belongs to/);
        assert.deepEqual((await world.get(`/v1/customers/${moved.customer}`)).owners, ['rep01']);

        assert.equal((await world.request('POST', '/v1/reviews/accept', {})).status, 400);
        assert.equal((await world.request('POST', `/v1/reviews/${moved.id}/dismiss`, {})).status, 400);
        assert.equal((await world.post(`/v1/reviews/${moved.id}/accept`)).resolution, 'accept');
        assert.equal((await world.request('POST', `/v1/reviews/${moved.id}/accept`)).status, 409);
        assert.equal((await world.post('/v1/reviews/accept', { member: 'REP01' })).done.length, 1);
        assert.equal((await world.list('/v1/reviews?status=closed&kind=customer_difference')).length, 2);

        sim.completeTakeovers();
        await world.untilCounts(batch, { completed: 40 });
        const inherited = (await customerFeed(world)).filter(({ customer }) =>
          fixture.leaving.includes(customer),
        );
        assert.deepEqual(
          inherited.map(({ type }) => type),
          Array(40).fill('customer.owner_changed'),
        );
        assert.equal((await reconcile(world)).differences, 0);
      },
    ),
  );

  it(
    "changes nothing of a customer's record but the owner, though the new relation is bare",
    inWorld(
      {
        simulator: { unknowns: { copiesTagsAndRemarks: false } },
        corp: (sim) => (team(sim), sim.addCustomers('leaver', 1, { tags: ['等级/重点'], addWay: 1 })),
      },
      async (world) => {
        const path = `/v1/customers/${world.fixture[0]}`;
        await world.patch(path, { region: '华东' });
        await world.post(`${path}/follow-ups`, { text: '下周续约', author: 'leaver' });
        const record = async () => {
          const { owners, relations, ...rest } = await world.get(path);
          return { owners, kept: { ...rest, followUps: await world.list(`${path}/follow-ups`) } };
        };
        const before = await record();
        assert.deepEqual([before.kept.tags, before.kept.source.addWay], [['重点'], 1]);

        const batch = await resignAndSend(world, 1);
        world.sim.completeTakeovers();
        await world.untilCounts(batch, { completed: 1 });
        await reconcile(world);
        assert.deepEqual(await record(), { owners: [world.sim.transfers()[0].receiver], kept: before.kept });
        const lines = world.logLines.map((line) => JSON.parse(line));
        assert.deepEqual(
          lines.filter(({ batchId }) => batchId === batch.id).map(({ msg }) => msg),
          ['Departure found', 'Receivers decided', 'Shard sent', 'WeCom has a result'],
        );
      },
    ),
  );

  it(
    'announces a new customer from the callback, and lets a person settle refused transfers',
    inWorld({ corp: (sim) => team(sim, { giver: 'amy', customers: 2 }) }, async (world) => {
      const { sim, fixture } = world;
      const { customer, welcomeCode } = sim.customerAdds('rep01', { state: 'expo' });
      const added = await until('the feed tells', async () => (await customerFeed(world))[0]);
      assert.deepEqual(
        [added.type, added.customer, added.welcomeCode],
        ['customer.added', customer, welcomeCode],
      );
      assert.deepEqual(await world.get(`/v1/customers/${customer}/arrival?member=rep01`), { arrival: 'new' });

      const batch = await world.post('/v1/in-service-transfers', { from: 'amy', to: 'rep01', all: true });
      await until('WeCom has both', () => sim.transfers().length === 2);
      for (const id of fixture) sim.refuse(id);
      await world.untilCounts(batch, { manual: 2 });
      const [first, second] = await world.list(`/v1/reviews?batch=${batch.id}`);
      assert.deepEqual([first.kind, first.evidence.problem], ['manual_transfer', 'customer_refused']);

      const unnamed = await world.post('/v1/reviews/assign', { ids: [first.id, 999] });
      assert.deepEqual(
        unnamed.refused.map(({ code }) => code),
        ['receiver_required', 'no_such_review'],
      );
      await world.post(`/v1/reviews/${first.id}/assign`, { to: 'rep02' });
      const dismissed = await world.post('/v1/reviews/dismiss', { batch: batch.id, note: 'Stays with Amy' });
      assert.deepEqual(dismissed.done, [second.id]);
      await until('WeCom has the third', () => sim.transfers().length === 3);
      sim.completeTakeovers();
      await world.untilCounts(batch, { completed: 1, cancelled: 1 });
      assert.deepEqual(await world.get(`/v1/customers/${first.customer}/arrival?member=rep02`), {
        arrival: 'inherited',
      });
    }),
  );

  it(
    'is run by the schedule, resumes when terminated, and fails when cancelled',
    inWorld({ corp: (sim) => team(sim, { customers: 3 }) }, async (world) => {
      const { sim, temporal } = world;
      const latest = async () => (await world.get('/v1/reconciliations?limit=1')).items[0];
      const listing = () =>
        until('it is reading lists', async () => {
          const run = await latest();
          return run.stage === 'listing' && run;
        });

      sim.addFault({ kind: 'errcode', endpoint: LIST_RELATIONS, errcode: -1, times: 'always' });
      await temporal.schedule.getHandle('reconciliation').trigger();
      const scheduled = await listing();
      await temporal.workflow.getHandle(scheduled.workflowId).terminate();
      sim.clearFaults();
      await until(
        'the watch has restarted it',
        async () => (await world.watch(), (await latest()).status !== 'running'),
      );
      assert.deepEqual([(await latest()).id, (await latest()).status], [scheduled.id, 'completed']);

      sim.addFault({ kind: 'errcode', endpoint: LIST_RELATIONS, errcode: -1, times: 'always' });
      await world.post('/v1/reconciliations');
      const doomed = await listing();
      await temporal.workflow.getHandle(doomed.workflowId).cancel();
      assert.equal((await ended(world, doomed)).failure, 'cancelled');
      sim.clearFaults();
      assert.equal((await reconcile(world)).status, 'completed');
    }),
  );
});
