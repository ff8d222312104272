// How soon the console and the commands answer. The console needs Chromium.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { unusedPort } from '../../test/cli/command.js';
import { launchBrowser } from '../../test/support/browser.js';
import { report, seconds, SEED, timed, timesOf, waitFor, withSpread } from '../measure.js';
import { COMMAND, onStage, type Stage } from '../stage.js';

const CUSTOMERS = 5000;
const PAGES = [
  'overview',
  'batches',
  'batches/1',
  'reviews',
  'pool',
  'customers',
  'members',
  'policy',
  'audit',
];

async function pages(stage: Stage) {
  const browser = await launchBrowser({ skip: () => assert.fail('This case needs Chromium.') } as never);
  try {
    const page = await browser.newPage({ baseURL: stage.url });
    await page.goto((await stage.command('login')).stdout.trim());
    await page.getByRole('button').first().click();
    await page.getByRole('navigation').first().waitFor();
    const rows = [];
    for (const path of PAGES) {
      const times = await timesOf(3, async () => {
        await page.goto(`/${path}`);
        await page.locator('main h1').first().waitFor();
        await page.locator('.ant-skeleton, .ant-spin-spinning').first().waitFor({ state: 'detached' });
      });
      rows.push([`Load \`/${path}\``, withSpread(times)]);
    }
    return rows;
  } finally {
    await browser.close();
  }
}

async function demoFirstResult(): Promise<number> {
  const start = performance.now();
  const env = { ...process.env, PORT: await unusedPort() };
  const demo = spawn(process.execPath, [COMMAND, 'demo', '--once'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(demo, 'exit');
  let firstAt: number | undefined;
  for await (const line of createInterface(demo.stdout))
    if (/customers moved/.test(line)) firstAt ??= performance.now();
  assert.deepEqual([(await exited)[0], firstAt !== undefined], [0, true]);
  return firstAt! - start;
}

export async function interfaces() {
  const corp = (sim: Stage['sim']) => {
    sim.addMember('leaver');
    sim.addCustomers('leaver', CUSTOMERS);
  };
  const company = { members: 2000, relations: 100_000 };
  const rows = await onStage({ corp, simulator: { seed: SEED, company } }, async (stage) => {
    await stage.patch('/v1/policy', { departures: { hold: '1h' } });
    stage.sim.resign('leaver');
    await waitFor(async () => (await stage.count('decided')) === CUSTOMERS, 200);
    return [
      ...(await pages(stage)),
      ['`handover keys`', seconds(await timed(() => stage.command('keys')))],
      ['`handover doctor`', seconds(await timed(() => stage.command('doctor')))],
    ];
  });
  report(`Among ${company.members} members, with a batch of ${CUSTOMERS}`, [
    ...rows,
    ['`handover demo` → its first result', seconds(await demoFirstResult())],
  ]);
}
