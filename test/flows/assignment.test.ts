import assert from 'node:assert/strict';
import { DAY, MINUTE } from '../../src/domain/clock.js';
import { tally } from '../support/flows.js';
import { inWorld, team, type World } from '../support/world.js';
import {
  depart,
  handOver,
  IN_CHINESE,
  IN_ENGLISH,
  midnight,
  nextMorning,
  refused,
  untilDecided,
  untilTransfers,
  untilWeComHas,
} from './handovers.js';

async function why(world: World, transfer: { id: number }, member: string) {
  const path = `/v1/transfers/${transfer.id}/explanation?member=${member}`;
  return {
    zh: (await world.get(path, IN_CHINESE)).sentence,
    en: (await world.get(path, IN_ENGLISH)).sentence,
  };
}

describe('assignment', () => {
  it(
    'rotates by weight, and the rotation lasts across batches',
    inWorld(
      {
        corp(sim) {
          team(sim, { giver: 'big', customers: 40 });
          const elsewhere = sim.addDepartment('华北区');
          for (const giver of ['a', 'b', 'c', 'd']) {
            sim.addMember(giver, { departments: [elsewhere] });
            sim.addCustomers(giver, 1);
          }
        },
        policy: { strategy: 'round_robin', receivers: 'corp' },
      },
      async (world) => {
        const smallGivers = ['a', 'b', 'c', 'd'];
        await world.patch('/v1/members/rep01', { weight: 3 });
        for (const giver of smallGivers) await world.patch(`/v1/members/${giver}`, { accepting: false });
        await depart(world, 'big');
        await untilWeComHas(world, 40);
        assert.deepEqual(tally(world.sim.transfers(), 'receiver'), { rep01: 30, rep02: 10 });

        for (const giver of smallGivers) await untilDecided(world, await depart(world, giver));
        await untilWeComHas(world, 44);
        assert.deepEqual(tally(world.sim.transfers().slice(40), 'receiver'), { rep01: 3, rep02: 1 });
      },
    ),
  );

  it(
    'levels recent chats under least_loaded, whatever the members hold',
    inWorld(
      {
        corp(sim) {
          team(sim, { customers: 14, colleagues: 3 });
          sim.addCustomers('rep01', 60);
          for (const [index, chats] of [2, 8, 40].entries()) sim.setChats(`rep0${index + 1}`, chats);
        },
        policy: { strategy: 'least_loaded' },
      },
      async (world) => {
        const preview = await world.post('/v1/previews', { from: 'leaver' });
        const transfers = await untilDecided(world, await depart(world, 'leaver'));
        await untilWeComHas(world, 14);
        assert.deepEqual(tally(world.sim.transfers(), 'receiver'), { rep01: 10, rep02: 4 });
        assert.deepEqual(tally(preview.items, 'to'), { rep01: 10, rep02: 4 });
        assert.match((await why(world, transfers[0], 'rep01')).en, /lightest recent load/);
        assert.match((await why(world, transfers[0], 'rep03')).en, /a colleague had a lighter load/);
      },
    ),
  );

  it(
    'lets eligible members grab up to their limit, assigns the rest at the deadline, and skips a large batch',
    inWorld(
      {
        corp(sim) {
          const [east, north] = [sim.addDepartment('华东区'), sim.addDepartment('华北区')];
          for (const userid of ['leaver', 'big', 'rep01', 'rep02'])
            sim.addMember(userid, { departments: [east] });
          sim.addMember('far', { departments: [north] });
          sim.addCustomers('leaver', 5);
          sim.addCustomers('big', 6);
        },
        policy: { strategy: 'grab', grab: { maxBatch: 5, perMember: 2 } },
      },
      async (world) => {
        await world.patch('/v1/members/big', { accepting: false });
        const batch = await depart(world, 'leaver');
        const offers = await untilDecided(world, batch);
        assert.deepEqual(tally(offers, 'waitingFor'), { claim: 5 });
        assert.equal((await world.list('/v1/pool')).length, 5);
        assert.match((await why(world, offers[0], 'rep02')).en, /eligible to claim before the deadline/);

        const claim = (index: number) => `/v1/pool/${offers[index].id}/claim`;
        await refused(world, claim(0), { member: 'far' }, 409, 'not_offered_to_member');
        for (const index of [0, 1]) await world.post(claim(index), { member: 'rep01' });
        await refused(world, claim(2), { member: 'rep01' }, 409, 'claim_limit');
        await untilWeComHas(world, 2);
        assert.deepEqual(tally(world.sim.transfers(), 'receiver'), { rep01: 2 });
        assert.equal((await why(world, offers[0], 'rep02')).zh, '该客户已被其他成员领取。');

        await world.advance(31 * MINUTE);
        await untilWeComHas(world, 5);
        assert.deepEqual(await world.list('/v1/pool'), []);
        await refused(world, claim(2), { member: 'rep02' }, 409, 'not_claimable');

        await depart(world, 'big');
        await untilWeComHas(world, 11);
      },
    ),
  );

  it(
    'follows rules over tag groups, and explains by the facts and the policy of that moment',
    inWorld(
      {
        corp(sim) {
          team(sim, { colleagues: 4 });
          const [vip] = sim.addCustomers('leaver', 1, { tags: ['等级/VIP', '地区/华东'] });
          const [southern] = sim.addCustomers('leaver', 1, { tags: ['地区/华南'] });
          return { vip, southern };
        },
        policy: {
          tagGroups: { 地区: 'region', 等级: 'tier' },
          rules: [
            { name: '大客户', when: { tier: ['vip'] }, to: { members: ['rep01'] } },
            { name: '按地区', to: { same: ['region'] } },
          ],
        },
      },
      async (world) => {
        const { vip, southern } = world.fixture;
        await world.patch('/v1/members/rep02', { regions: ['华南'] });
        await world.patch('/v1/members/rep03', { regions: ['华东'] });
        const leave = [{ from: '2000-01-01', to: '2099-01-01' }];
        await world.patch('/v1/members/rep04', { regions: ['华南'], leave });
        const transfers = await untilDecided(world, await depart(world, 'leaver'));
        await untilWeComHas(world, 2);
        assert.deepEqual(
          Object.fromEntries(world.sim.transfers().map(({ customer, receiver }) => [customer, receiver])),
          { [vip]: 'rep01', [southern]: 'rep02' },
        );

        const transfer = transfers.find(({ customer }) => customer === southern);
        const askAll = () =>
          Promise.all(['rep02', 'rep03', 'rep04'].map((each) => why(world, transfer, each)));
        const [winner, elsewhere, away] = await askAll();
        assert.match(winner.zh, /^分配给该成员.*规则「按地区」/);
        assert.match(winner.en, /^Assigned to this member.*the rule “按地区”/);
        assert.match(elsewhere.zh, /地区不匹配。$/);
        assert.match(elsewhere.en, /did not cover the region/);
        assert.match(away.zh, /休假/);
        assert.match(away.en, /on leave/);

        await world.patch('/v1/policy', { rules: [], strategy: 'round_robin' });
        await world.patch('/v1/members/rep02', { accepting: false });
        await world.patch('/v1/members/rep03', { regions: ['华南'] });
        await world.patch('/v1/members/rep04', { leave: [] });
        await world.patch(`/v1/customers/${southern}`, { region: '华北' });
        assert.deepEqual(await askAll(), [winner, elsewhere, away]);
      },
    ),
  );

  it(
    'tells a member who was at their daily cap so, also once it is raised and the day is over',
    inWorld(
      {
        corp(sim) {
          team(sim, { customers: 1 });
          sim.addMember('ann');
          sim.addCustomers('ann', 300);
        },
        policy: { caps: { perBatch: 300 }, pacing: { childrenPerSecond: 1 } },
      },
      async (world) => {
        await nextMorning(world);
        await handOver(world, { from: 'ann', to: 'rep01', all: true });
        await untilWeComHas(world, 300);
        const [transfer] = await untilDecided(world, await depart(world, 'leaver'));
        assert.notEqual(transfer.to, 'rep01');
        await untilWeComHas(world, 301);
        await world.patch('/v1/policy', { caps: { daily: 1000 } });
        await world.advance(DAY);
        assert.deepEqual(await why(world, transfer, 'rep01'), {
          zh: '该成员当天新增已达上限（300/300）。',
          en: 'This member had reached their daily cap on customers (300/300).',
        });
      },
    ),
  );

  it(
    'holds back for the next day what exceeds a daily cap, and lets it go when the cap is raised',
    inWorld(
      { corp: (sim) => team(sim, { customers: 12, colleagues: 1 }), policy: { caps: { daily: 3 } } },
      async (world) => {
        async function untilSent(count: number) {
          const isHeld = ({ waitingFor, waitingUntil }) =>
            waitingFor === 'daily_limit' && waitingUntil === midnight(world).toISOString();
          await untilTransfers(world, batch, (all) => all.filter(isHeld).length === 12 - count);
          await untilWeComHas(world, count);
        }
        await nextMorning(world);
        const batch = await depart(world, 'leaver');
        await untilSent(3);
        await nextMorning(world);
        await untilSent(6);
        await world.patch('/v1/policy', { caps: { daily: 5 } });
        await untilSent(8);
        await world.patch('/v1/members/rep01', { caps: { daily: 100 } });
        await untilSent(12);
      },
    ),
  );
});
