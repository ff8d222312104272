/** What the stories about assignment, hand-overs and groups share. */
import assert from 'node:assert/strict';
import { dayAround } from '../../src/domain/calendar.js';
import { HOUR } from '../../src/domain/clock.js';
import { Visitor } from '../access/harness.js';
import { tally } from '../support/flows.js';
import { until } from '../support/until.js';
import { team, type World } from '../support/world.js';

export const IN_ENGLISH = { 'accept-language': 'en' };
export const IN_CHINESE = { 'accept-language': 'zh-CN' };

export const annWith = (customers: number) => (sim) => team(sim, { giver: 'ann', customers });

export const handOver = (world: World, body: object, headers?: Record<string, string>) =>
  world.post('/v1/in-service-transfers', body, headers);

export const act = (world: World, batch: { id: number }, action: string, body?: object) =>
  world.post(`/v1/batches/${batch.id}/${action}`, body, IN_ENGLISH);

/** Asserts a problem reply with this status and code, and returns it. */
export async function refused(world: World, path: string, body: unknown, status: number, code: string) {
  const reply = await world.request('POST', path, body, IN_ENGLISH);
  assert.deepEqual([reply.status, reply.body.code], [status, code], JSON.stringify(reply.body));
  assert.match(reply.headers.get('content-type')!, /problem\+json/);
  return reply.body;
}

/** Calls that would move a customer or a group. */
export const transferCalls = ({ sim }: World) =>
  sim.calls().filter(({ endpoint }) => /transfer(_customer)?$/.test(endpoint));

/** Whatever a batch asks of WeCom. The watch, which may run at any moment, asks none of it. */
export const callsOfARun = ({ sim }: World) =>
  sim.calls().filter(({ endpoint }) => /transfer|^user\/get$|^message\//.test(endpoint));

export const ownersOf = async (world: World, customer: string) =>
  (await world.get(`/v1/customers/${customer}`)).owners.sort();

/** Waits until the batch's transfers pass the test, and returns them. */
export async function untilTransfers(world: World, batch: { id: number }, test: (all: any[]) => boolean) {
  let all: any[] = [];
  await until('the transfers pass the test', async () => test((all = await world.transfersOf(batch)))).catch(
    (error) => {
      const seen = all.map(({ state, to, waitingFor, problem }) => ({
        is: [state, to, waitingFor, problem],
      }));
      throw new Error(`${error.message}: ${JSON.stringify(tally(seen, 'is'))}`);
    },
  );
  return all;
}

export const untilDecided = (world: World, batch: { id: number }) =>
  untilTransfers(world, batch, (all) => all.every(({ reason }) => reason !== null));

export const untilWeComHas = ({ sim }: World, count: number) =>
  until(
    `WeCom is carrying out ${count} transfers`,
    () => sim.transfers().filter(({ outcome }) => outcome === 'waiting').length === count,
  );

/** Lets WeCom carry out a batch that is on its way. */
export async function complete(world: World, batch: { id: number }, count: number) {
  await untilWeComHas(world, count);
  world.sim.completeTakeovers();
  return world.untilCounts(batch, { completed: count });
}

export async function depart(world: World, leaver: string, kind = 'departure') {
  world.sim.resign(leaver);
  return world.batchOf(leaver, kind);
}

export const midnight = ({ clock }: World) => dayAround(clock.now(), 'Asia/Shanghai').to;

/** Nine o'clock in Beijing: the window is open, and no story runs into midnight. */
export const nextMorning = (world: World) =>
  world.advance(midnight(world).getTime() + 9 * HOUR - world.clock.now().getTime());

/** A member's own browser, signed in through the simulator. */
export async function signIn(world: World, userid: string): Promise<Visitor> {
  const browser = new Visitor(world.url);
  const page = new URL((await browser.call('/auth/sign-in')).location);
  assert.equal(page.origin, world.sim.url);
  page.searchParams.set('userid', userid);
  const back = new URL((await fetch(page, { redirect: 'manual' })).headers.get('location')!);
  await browser.call(back.pathname + back.search);
  browser.headers['x-csrf-token'] = (await browser.call('/v1/me')).json.csrfToken;
  return browser;
}
