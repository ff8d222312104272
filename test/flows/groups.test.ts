import assert from 'node:assert/strict';
import { HOUR, MINUTE } from '../../src/domain/clock.js';
import { tally } from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team, type World } from '../support/world.js';
import {
  act,
  depart,
  IN_ENGLISH,
  midnight,
  nextMorning,
  ownersOf,
  refused,
  transferCalls,
  untilDecided,
  untilTransfers,
} from './handovers.js';

const ON_JOB = 'externalcontact/groupchat/onjob_transfer';
const ALL = { from: 'ann', to: 'rep01', all: true };
const HELD = { timing: { undo: '10m' } };

const moveGroups = (world: World, body: object) => world.post('/v1/group-transfers', body);
const ownerOf = async (world: World, group: string) => (await world.get(`/v1/groups/${group}`)).owner;

const groupsOf =
  (giver: string, count: number, colleagues = 2) =>
  (sim) => {
    team(sim, { giver, colleagues });
    return sim.addGroups(giver, count);
  };

describe('group chats', () => {
  it(
    'move for a leaver who had nothing else, within caps of their own',
    inWorld(
      { corp: groupsOf('leaver', 5), policy: { caps: { holding: 0 }, groupCaps: { holding: 2 } } },
      async (world) => {
        const batch = await depart(world, 'leaver', 'groups');
        await world.untilCounts(batch, { completed: 4 });
        assert.deepEqual(tally(world.sim.groupTransfers(), 'receiver'), { rep01: 2, rep02: 2 });
        assert.deepEqual(tally(world.sim.groupTransfers(), 'route'), { resigned: 4 });
        assert.deepEqual(tally(await world.list('/v1/batches'), 'kind'), { groups: 1 });
        assert.equal(tally(await world.list('/v1/feed'), 'type')['group.owner_changed'], 4);

        const [pooled] = await world.list('/v1/pool');
        assert.equal(await ownerOf(world, pooled.group), 'leaver');
        await world.post(`/v1/transfers/${pooled.id}/assign`, { to: 'rep02', overrideCaps: true });
        await world.untilCounts(batch, { completed: 5 });
        assert.equal(await ownerOf(world, pooled.group), 'rep02');
      },
    ),
  );

  it(
    'go to a colleague who is in the group, or who has or receives its customers',
    inWorld(
      {
        corp(sim) {
          const inherited = team(sim, { customers: 1, colleagues: 4 });
          return {
            rep02: sim.addGroups('leaver', 2, { members: ['rep02'] }),
            rep03: sim.addGroups('leaver', 2, { customers: sim.addCustomers('rep03', 1) }),
            rep04: sim.addGroups('leaver', 2, { customers: inherited }),
          };
        },
      },
      async (world) => {
        const [customer] = world.sim.customersOf('leaver');
        await world.patch(`/v1/customers/${customer}`, { tier: 'vip' });
        const rules = [{ name: 'VIP', when: { tier: ['vip'] }, to: { members: ['rep04'] } }];
        await world.patch('/v1/policy', { rules });
        const batch = await depart(world, 'leaver', 'groups');
        await world.untilCounts(batch, { completed: 6 });
        for (const [member, groups] of Object.entries(world.fixture)) {
          assert.deepEqual(world.sim.groupsOf(member), groups);
        }
        const transfers = await world.list(`/v1/transfers?batch=${batch.id}`, IN_ENGLISH);
        assert.match(transfers.find(({ to }) => to === 'rep02').reason, /being in the group/);
        assert.match(transfers.find(({ to }) => to === 'rep04').reason, /serving its customers/);
        assert.deepEqual(await ownersOf(world, customer), ['leaver']);
      },
    ),
  );

  it(
    "of an active member can be undone, are not taken from a new owner, and leave the member's customers alone",
    inWorld(
      {
        corp(sim) {
          const customers = team(sim, { giver: 'ann', customers: 2 });
          return sim.addGroups('ann', 4, { customers });
        },
        policy: HELD,
      },
      async (world) => {
        const { sim } = world;
        const [taken, dismissed, ...kept] = world.fixture;
        const undone = await act(world, await moveGroups(world, ALL), 'rollback');
        assert.deepEqual([undone.kind, undone.undone], ['groups', 4]);

        const batch = await moveGroups(world, ALL);
        sim.consoleTransfer({ group: taken, to: 'rep02' }, { silent: true });
        sim.dismissGroup(dismissed, { silent: true });
        assert.deepEqual(transferCalls(world), []);
        await act(world, batch, 'send-now');
        await world.untilCounts(batch, { completed: 2, cancelled: 2 });
        assert.deepEqual(
          transferCalls(world).map(({ endpoint, body }) => [endpoint, body.chat_id_list]),
          [[ON_JOB, kept]],
        );
        const problems = tally(await world.transfersOf(batch), 'problem');
        assert.deepEqual(problems, { null: 2, moved_elsewhere: 1, gone: 1 });
        await until('the true owner is copied', async () => (await ownerOf(world, taken)) === 'rep02');
        assert.equal((await world.list('/v1/customers?owner=ann')).length, 2);
        assert.deepEqual(sim.transfers(), []);

        const { batches } = await act(world, batch, 'transfer-back', { acknowledged: true });
        await world.advance(10 * MINUTE);
        await world.untilCounts(batches[0], { completed: 2 });
        assert.deepEqual(sim.groupsOf('ann'), kept);
        const third = await refused(world, '/v1/group-transfers', ALL, 409, 'nothing_to_transfer');
        assert.match(third.detail, /two in-service transfers/);
      },
    ),
  );

  it(
    'change owner only when WeCom shows it, and fail one by one',
    inWorld({ corp: groupsOf('ann', 3), simulator: { groupOwnerLagMs: 10 * MINUTE } }, async (world) => {
      const { sim } = world;
      const [failing, moving] = world.fixture;
      sim.addFault({ kind: 'itemErrcode', endpoint: ON_JOB, errcode: 99903, items: [failing] });
      const batch = await moveGroups(world, ALL);
      await world.untilCounts(batch, { initiated: 2, manual: 1 });
      const reads = () =>
        sim.calls('externalcontact/groupchat/get').filter(({ body }) => body.chat_id === moving);
      const readsSoFar = reads().length;
      await until('the owner is read twice more', () => reads().length >= readsSoFar + 2);
      assert.deepEqual([sim.groupOwner(moving), await ownerOf(world, moving)], ['rep01', 'ann']);
      await world.advance(11 * MINUTE);
      await world.untilCounts(batch, { completed: 2, manual: 1 });
      assert.equal(await ownerOf(world, moving), 'rep01');

      const [review] = await world.list('/v1/reviews');
      assert.deepEqual([review.kind, review.group], ['manual_transfer', failing]);
      const [manual] = await world.list('/v1/transfers?state=manual', IN_ENGLISH);
      assert.match(manual.reason, /99903/);
      sim.configure({ groupOwnerLagMs: 0 });
      await world.post(`/v1/transfers/${manual.id}/retry`, {});
      await world.untilCounts(batch, { completed: 3 });
      assert.equal(transferCalls(world).length, 2);
    }),
  );

  it(
    'move exactly once when a reply is lost, whether or not the call took effect',
    inWorld({ corp: groupsOf('ann', 3) }, async (world) => {
      const { sim } = world;
      const [done, notDone, late] = world.fixture;
      const move = (group: string) => moveGroups(world, { from: 'ann', to: 'rep01', groups: [group] });
      sim.addFault({ kind: 'loseReply', endpoint: ON_JOB });
      await world.untilCounts(await move(done), { completed: 1 });
      assert.equal(transferCalls(world).length, 1);

      sim.addFault({ kind: 'loseReply', endpoint: ON_JOB, applied: false });
      const repeated = await move(notDone);
      await until('the call is lost', () => transferCalls(world).length === 2);
      await world.advance(HOUR + MINUTE);
      await world.untilCounts(repeated, { completed: 1 });

      sim.configure({ groupOwnerLagMs: 90 * MINUTE });
      sim.addFault({ kind: 'loseReply', endpoint: ON_JOB });
      const unseen = await move(late);
      await until('the call is lost', () => transferCalls(world).length === 4);
      await world.advance(HOUR + MINUTE);
      await until('the call is repeated', () => transferCalls(world).length === 5);
      await world.advance(HOUR + MINUTE);
      await world.untilCounts(unseen, { completed: 1 });
      assert.deepEqual(
        sim.groupTransfers().map(({ group }) => group),
        world.fixture,
      );
    }),
  );

  it(
    'keep their agreed receiver when the giver leaves, or go to another if the policy chose one who fails',
    inWorld({ corp: groupsOf('ann', 5, 3), policy: HELD }, async (world) => {
      const [agreed] = world.fixture;
      const asked = await moveGroups(world, { from: 'ann', to: 'rep01', groups: [agreed] });
      world.sim.setVerified('rep03', false);
      world.sim.resign('ann');
      const batch = await until('the groups have a batch of their own', async () =>
        (await world.list('/v1/batches?kind=groups')).find(({ route }) => route === 'resigned'),
      );
      await world.untilCounts(batch, { completed: 4 });
      assert.deepEqual(world.sim.groupsOf('rep03'), []);
      await world.advance(10 * MINUTE);
      await world.untilCounts(asked, { completed: 1 });
      const { group, route, receiver } = world.sim.groupTransfers()[4];
      assert.deepEqual([group, route, receiver], [agreed, 'resigned', 'rep01']);
    }),
  );

  it(
    'move 300 of 320 today, and show the 20 waiting from the start',
    inWorld(
      {
        corp: groupsOf('leaver', 320, 3),
        simulator: { unknowns: { groupTransferSendsEvent: false } },
        policy: { departures: { hold: '5m' } },
      },
      async (world) => {
        await nextMorning(world);
        const tomorrow = midnight(world).toISOString();
        const preview = await world.post('/v1/previews', { from: 'leaver', kind: 'group' });
        assert.equal(preview.lastShardAt, tomorrow);
        const batch = await depart(world, 'leaver', 'groups');
        await untilDecided(world, batch);
        await untilTransfers(world, batch, (all) => tally(all, 'waitingFor').daily_limit === 20);
        assert.deepEqual(transferCalls(world), []);

        await act(world, batch, 'send-now');
        const { waiting } = await world.untilCounts(batch, { completed: 300 });
        assert.deepEqual(waiting, [{ for: 'daily_limit', count: 20, until: tomorrow }]);
        assert.equal(transferCalls(world).flatMap(({ body }) => body.chat_id_list).length, 300);
        await nextMorning(world);
        await world.untilCounts(batch, { completed: 320 });
        assert.equal(transferCalls(world).flatMap(({ body }) => body.chat_id_list).length, 320);
      },
    ),
  );
});
