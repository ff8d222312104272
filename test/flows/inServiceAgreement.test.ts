import assert from 'node:assert/strict';
import { DAY, HOUR, MINUTE } from '../../src/domain/clock.js';
import { tally } from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team } from '../support/world.js';
import {
  act,
  complete,
  depart,
  handOver,
  ownersOf,
  refused,
  signIn,
  transferCalls,
  untilTransfers,
  untilWeComHas,
} from './handovers.js';

const PATH = '/v1/in-service-transfers';

function withManager(sim, customers: number): string[] {
  sim.addMember('boss', { leads: [1], serving: false });
  return team(sim, { giver: 'ann', customers });
}

describe('agreeing to an in-service transfer', () => {
  it(
    "needs a manager's approval if a salesperson asks, and then the receiver's consent",
    inWorld({ corp: (sim) => withManager(sim, 3) }, async (world) => {
      const [ann, friend, boss] = await Promise.all(['ann', 'rep01', 'boss'].map((id) => signIn(world, id)));
      const request = { from: 'ann', to: 'rep01', customers: world.fixture.slice(1), consent: true };
      assert.equal((await friend.post(PATH, request)).status, 403);
      assert.equal((await ann.post(PATH, { ...request, overrideCaps: true })).status, 403);
      const { json: batch } = await ann.post(PATH, request);
      assert.deepEqual(tally(await world.transfersOf(batch), 'waitingFor'), { approval: 2 });

      const statusOf = async (who, action: string) =>
        (await who.post(`/v1/batches/${batch.id}/${action}`)).status;
      assert.equal(await statusOf(ann, 'approve'), 403);
      assert.equal(await statusOf(ann, 'send-now'), 409);
      assert.equal(await statusOf(friend, 'consent'), 409);
      assert.equal(await statusOf(boss, 'approve'), 200);
      assert.deepEqual(tally(await world.transfersOf(batch), 'waitingFor'), { consent: 2 });
      assert.equal(await statusOf(ann, 'consent'), 403);
      assert.deepEqual(transferCalls(world), []);
      assert.equal(await statusOf(friend, 'consent'), 200);
      await complete(world, batch, 2);
      assert.deepEqual(world.sim.customersOf('rep01').sort(), request.customers.toSorted());

      await world.patch('/v1/policy', { inService: { memberNeedsApproval: false } });
      await complete(world, (await ann.post(PATH, { from: 'ann', to: 'rep02', all: true })).json, 1);
    }),
  );

  it(
    'releases the customers and the room when it is declined or unanswered',
    inWorld({ corp: (sim) => withManager(sim, 2), policy: { caps: { holding: 2 } } }, async (world) => {
      const [ann, receiver, boss] = await Promise.all(
        ['ann', 'rep01', 'boss'].map((id) => signIn(world, id)),
      );
      const request = { from: 'ann', to: 'rep01', all: true };
      const byAnn = async () => (await ann.post(PATH, request)).json;
      const withConsent = () => handOver(world, { ...request, consent: true });
      const silence = () => world.advance(48 * HOUR + MINUTE);

      for (const [ask, answer, problem] of [
        [withConsent, ({ id }) => receiver.post(`/v1/batches/${id}/decline`), 'declined'],
        [byAnn, ({ id }) => boss.post(`/v1/batches/${id}/decline`), 'declined'],
        [byAnn, silence, 'unanswered'],
        [withConsent, silence, 'unanswered'],
      ] as const) {
        const batch = await ask();
        assert.equal(batch.total, 2);
        await answer(batch);
        await world.untilCounts(batch, { cancelled: 2 });
        assert.deepEqual(tally(await world.transfersOf(batch), 'problem'), { [problem]: 2 });
        await refused(world, `/v1/batches/${batch.id}/consent`, undefined, 409, 'not_awaiting_consent');
      }
      assert.deepEqual(transferCalls(world), []);
      await complete(world, await handOver(world, request), 2);
    }),
  );

  it(
    'decides, when the giver leaves, who keeps their receiver and who joins the departure',
    inWorld({ corp: (sim) => withManager(sim, 7), policy: { timing: { undo: '10m' } } }, async (world) => {
      const { sim } = world;
      const [sent, held, planned, undone, unconsented, unapproved, untouched] = world.fixture;
      const request = (customer: string) => ({ from: 'ann', to: 'rep01', customers: [customer] });
      await world.patch('/v1/policy', { rules: [{ name: 'rest', to: { members: ['rep02'] } }] });
      await act(world, await handOver(world, request(sent)), 'send-now');
      await untilWeComHas(world, 1);
      await handOver(world, request(held));
      const startAt = new Date(world.clock.now().getTime() + 7 * DAY).toISOString();
      await handOver(world, { ...request(planned), startAt });
      const toUndo = await handOver(world, request(undone));
      const asking = await handOver(world, { ...request(unconsented), consent: true });
      assert.equal((await (await signIn(world, 'ann')).post(PATH, request(unapproved))).status, 201);

      const departure = await depart(world, 'ann');
      await untilWeComHas(world, 5);
      assert.equal((await world.transfersOf(asking))[0].problem, 'joined_departure');
      await act(world, toUndo, 'rollback');
      await untilTransfers(world, departure, (all) => all.length === 4);
      await world.advance(10 * MINUTE);
      await untilWeComHas(world, 7);
      assert.deepEqual(
        Object.fromEntries(sim.transfers().map((each) => [each.customer, `${each.route} ${each.receiver}`])),
        {
          [sent]: 'on_job rep01',
          [held]: 'resigned rep01',
          [planned]: 'resigned rep01',
          [undone]: 'resigned rep02',
          [unconsented]: 'resigned rep02',
          [unapproved]: 'resigned rep02',
          [untouched]: 'resigned rep02',
        },
      );
      await refused(world, PATH, request(sent), 400, 'giver_has_left');
      sim.completeTakeovers();
      await world.advance(HOUR);
      await until(
        'every transfer has ended',
        async () => (await world.list('/v1/batches?open=true')).length === 0,
      );
      assert.deepEqual(await ownersOf(world, sent), ['rep01']);
      assert.equal(sim.transfers().length, 7);
    }),
  );
});
