// `npm run record-histories` plays a story through every workflow type and stores what it leaves behind.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { HOUR } from '../../src/domain/clock.js';
import { resignAndSend, untilChildShows } from '../support/flows.js';
import { until } from '../support/until.js';
import { inWorld, team, type World } from '../support/world.js';

async function playStory(world: World<string[]>) {
  const { sim, temporal } = world;
  const endpoint = createServer((_request, response) => response.end())
    .listen(0, '127.0.0.1')
    .unref();
  await until('the endpoint listens', () => endpoint.listening);
  await world.post('/v1/webhooks', { url: `http://127.0.0.1:${(endpoint.address() as any).port}/` });

  const departure = await resignAndSend(world, world.fixture.length);
  const [refused, cancelled, last] = await world
    .transfersOf(departure)
    .then((all) => [all[0], all[1], all.at(-1)]);
  await untilChildShows(world, last, 'initiated');
  await temporal.workflow.getHandle(cancelled.workflowId).cancel();
  sim.refuse(refused.customer);
  await untilChildShows(world, refused, 'manual');
  await untilChildShows(world, cancelled, 'manual');
  await temporal.workflow.getHandle(refused.workflowId).signal('retry');
  await untilChildShows(world, refused, 'initiated');
  sim.completeTakeovers();
  await temporal.workflow.getHandle(departure.workflowId).result();

  await world.patch('/v1/policy', { timing: { undo: '1h', confirmation: '2s' } });
  const [undone, overdue] = sim.customersOf('rep01');
  const held = await world.post('/v1/in-service-transfers', { from: 'rep01', customers: [undone] });
  await until('it is cancelled', () =>
    temporal.workflow
      .getHandle(held.workflowId)
      .cancel()
      .catch(() => null),
  );
  await world.untilCounts(held, { cancelled: 1 });
  const late = await world.post('/v1/in-service-transfers', { from: 'rep01', customers: [overdue] });
  await world.advance(HOUR);
  await untilChildShows(world, (await world.transfersOf(late))[0], 'manual');
  await world.watch();
  return [refused, cancelled, last, ...(await world.transfersOf(late))].map(({ workflowId }) => workflowId);
}

it(
  'records histories',
  inWorld(
    {
      corp(sim) {
        const customers = team(sim, { customers: 40 });
        sim.addGroups('leaver', 2);
        return customers;
      },
    },
    async (world) => {
      const children = await playStory(world);
      const lines = [];
      for await (const { type, workflowId, runId } of world.temporal.workflow.list()) {
        if (type === 'customerTransfer' && !children.includes(workflowId)) continue;
        const history = JSON.parse(
          historyToJSON(await world.temporal.workflow.getHandle(workflowId, runId).fetchHistory()),
        );
        // A worker's identity names the machine that it ran on.
        lines.push(
          JSON.stringify({ workflowId, history }, (key, value) =>
            /^(identity|stackTrace)$/.test(key) ? undefined : value,
          ),
        );
      }
      const { version } = JSON.parse(await readFile(new URL('../../package.json', import.meta.url), 'utf8'));
      await mkdir(new URL('histories/', import.meta.url), { recursive: true });
      await writeFile(new URL(`histories/${version}.jsonl`, import.meta.url), `${lines.join('\n')}\n`);
    },
  ),
);
