// What people and programs do besides a departure, each on a small and a large input.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { median, report, seconds, SEED, timed, timesOf, waitFor } from '../measure.js';
import { onStage, type Stage } from '../stage.js';

const SIZES = [50, 5000];
const COMPANY = { members: 200, relations: 50_000 };

type Timings = Record<string, number>;

const usually = async (work: () => Promise<unknown>) => median(await timesOf(5, work));

async function handOverAndUndo(stage: Stage, size: number): Promise<Timings> {
  const { post, get } = stage;
  const request = { from: 'giver', all: true };
  await stage.patch('/v1/policy', { timing: { undo: '1h' } });
  const timings: Timings = { 'Preview a hand-over': await usually(() => post('/v1/previews', request)) };
  let batch;
  timings['Request it'] = await timed(async () => (batch = await post('/v1/in-service-transfers', request)));
  timings['Requested → all decided'] = await timed(() =>
    waitFor(async () => (await stage.count('decided')) === size, 20),
  );
  const [{ id, to }] = (await get(`/v1/transfers?batch=${batch.id}&limit=1`)).items;
  timings['Why not me?'] = await usually(() => get(`/v1/transfers/${id}/explanation?member=${to}`));
  for (const format of ['csv', 'xlsx']) {
    timings[`Export the batch as ${format.toUpperCase()}`] = await timed(() =>
      stage.file(`/v1/batches/${batch.id}/export?format=${format}`),
    );
  }
  timings['Roll it back'] = await timed(async () =>
    assert.equal((await post(`/v1/batches/${batch.id}/rollback`)).undone, size),
  );
  return timings;
}

async function groups({ post, patch, count }: Stage, size: number): Promise<Timings> {
  await patch('/v1/policy', { timing: { undo: '0s' } });
  const moved = async () =>
    (await count(`transfers where group_id is not null and state = 'completed'`)) === size;
  return {
    'Hand over a twentieth as many groups → all moved': await timed(async () => {
      await post('/v1/group-transfers', { from: 'giver', all: true });
      await waitFor(moved, 20);
    }),
  };
}

/** An admin moves them all behind Handover's back. */
async function driftAndWebhook(stage: Stage, size: number): Promise<Timings> {
  const { sim, post, get } = stage;
  let delivered = 0;
  const endpoint = createServer(
    (request, response) => void request.resume().on('end', () => (delivered++, response.end())),
  ).listen(0, '127.0.0.1');
  await once(endpoint, 'listening');
  const url = `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}/`;
  await post('/v1/webhooks', { url, types: ['customer.owner_changed'] });
  for (const customer of sim.customersOf('giver'))
    sim.consoleTransfer({ customer, from: 'giver', to: 'heir' }, { silent: true });
  // A scan leaves what changed in its own first second to the next one.
  const movedAt = Date.now();
  await waitFor(() => Date.now() > movedAt + 1000, 100);

  const timings: Timings = {};
  timings['Reconcile the corp, with that many differences'] = await timed(() => stage.reconcile());
  // A person comes to the queue hours after the scan.
  await stage.refillAllowance();
  timings['List the review queue'] = await usually(() => get('/v1/reviews'));
  const accepting = (timings['Accept them all'] = await timed(async () =>
    assert.equal((await post('/v1/reviews/accept', { all: true })).done.length, size),
  ));
  timings['Accept them all → every webhook delivered'] =
    accepting + (await timed(() => waitFor(() => delivered >= size, 20)));
  endpoint.close().closeAllConnections();
  return timings;
}

async function poolAndRecord(stage: Stage, size: number): Promise<Timings> {
  const { sim, post, get, patch } = stage;
  await patch('/v1/policy', {
    departures: { mode: 'approve' },
    rules: [{ name: 'all', when: {}, to: { members: ['heir'] } }],
  });
  const [customer] = sim.customersOf('heir');
  sim.resign('heir');
  const batch = await stage.batchOf('heir');
  const timings: Timings = {};
  timings['Approve a departure → all in the pool'] = await timed(async () => {
    await post(`/v1/batches/${batch.id}/approve`);
    await waitFor(async () => (await stage.count('transfers where pooled_at is not null')) === size, 20);
  });
  timings['List the pool'] = await usually(() => get('/v1/pool'));
  const { items } = await get('/v1/pool');
  timings['Claim one'] = await usually(() => post(`/v1/pool/${items.pop().id}/claim`, { member: 'giver' }));
  timings['Add a follow-up'] = await usually(() =>
    post(`/v1/customers/${customer}/follow-ups`, { text: '已回访', author: 'giver' }),
  );
  timings["Read a customer's timeline"] = await usually(() => get(`/v1/customers/${customer}/timeline`));
  timings['Change the policy'] = await timed(() => patch('/v1/policy', { rules: [] }));
  timings["Erase a customer's data"] = await timed(() => post(`/v1/customers/${customer}/erase`));
  return timings;
}

async function workbooks(stage: Stage): Promise<Timings> {
  let workbook;
  return {
    'Export all customers as XLSX': await timed(
      async () => (workbook = await stage.file('/v1/exports/customers?format=xlsx')),
    ),
    'Import that workbook': await timed(() => stage.file('/v1/imports/customers', workbook)),
  };
}

function timingsAt(size: number): Promise<Timings> {
  const groupCount = Math.ceil(size / 20);
  const corp = (sim: Stage['sim']) => {
    for (const userid of ['giver', 'heir']) sim.addMember(userid);
    sim.addCustomers('giver', size);
    sim.addGroups('giver', groupCount);
  };
  return onStage({ corp, simulator: { seed: SEED, company: COMPANY } }, async (stage) => ({
    ...(await handOverAndUndo(stage, size)),
    ...(await groups(stage, groupCount)),
    ...(await driftAndWebhook(stage, size)),
    ...(await workbooks(stage)),
    ...(await poolAndRecord(stage, size)),
  }));
}

export async function features() {
  const columns: Timings[] = [];
  for (const size of SIZES) columns.push(await timingsAt(size));
  report(`Among ${COMPANY.members} members and ${COMPANY.relations} relations`, [
    ['', ...SIZES.map((size) => `${size} customers`)],
    ...Object.keys(columns[0]).map((name) => [name, ...columns.map((timings) => seconds(timings[name]))]),
  ]);
}
