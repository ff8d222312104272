// Servers as `serve` embeds them, the simulator in this process, and the contender in a process of its own.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Client, Connection } from '@temporalio/client';
import pg from 'pg';
import { startPostgres } from '../src/runtime/embedded/postgres.js';
import { startTemporal } from '../src/runtime/embedded/temporal.js';
import { Teardown } from '../src/runtime/storage.js';
import { startSimulator, type Simulator, type SimulatorOptions } from '../src/simulator/index.js';
import { unusedPort } from '../test/cli/command.js';
import { ADMIN_KEY, apiClient, QUICK_POLICY } from '../test/support/apiClient.js';
import { waitFor } from './measure.js';

const pathTo = (file: string) => fileURLToPath(new URL(file, import.meta.url));

export const COMMAND = pathTo('../dist/cli/main.js');

const CONTENDERS = {
  handover: [COMMAND, 'serve'],
  baseline: ['--import', 'tsx', pathTo('baseline/server.ts')],
};

export interface StageOptions {
  contender?: keyof typeof CONTENDERS;
  simulator?: SimulatorOptions;
  corp?: (sim: Simulator) => unknown;
}

export type Stage = Awaited<ReturnType<typeof setStage>>;

async function setStage({ contender = 'handover', simulator, corp }: StageOptions, teardown: Teardown) {
  const dataDir = await mkdtemp(join(tmpdir(), 'handover-bench-'));
  teardown.add(() => rm(dataDir, { recursive: true, force: true }));
  const postgres = await startPostgres({ dataDir });
  teardown.add(() => postgres.stop());
  if (postgres.engine === 'pglite') throw new Error('The benchmarks need real PostgreSQL.');
  const { address, stop } = await startTemporal({ dataDir, uiPort: 0 });
  teardown.add(stop);
  const sim = await startSimulator({ callsPerMinute: 1e9, callsPerHour: 1e9, ...simulator });
  teardown.add(() => sim.close());
  corp?.(sim);

  const port = await unusedPort();
  const url = `http://127.0.0.1:${port}`;
  const env = {
    ...{ ...sim.env, PATH: process.env.PATH, DATABASE_URL: postgres.url, TEMPORAL_ADDRESS: address },
    ...{ HANDOVER_ADMIN_KEY: ADMIN_KEY, PORT: port, LOG_LEVEL: 'warn' },
  };
  const child = spawn(process.execPath, CONTENDERS[contender], { env, stdio: ['ignore', 2, 2] });
  const exited = once(child, 'exit');
  teardown.add(() => (child.kill('SIGKILL'), exited));
  sim.setCallbackBase(url);

  const db = new pg.Pool({ connectionString: postgres.url, max: 2 });
  teardown.add(() => db.end());
  const temporal = new Client({ connection: await Connection.connect({ address }) });
  teardown.add(() => temporal.connection.close());
  const api = apiClient(() => url);
  await waitFor(
    () =>
      fetch(`${url}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    200,
  );
  if (contender === 'handover') await api.patch('/v1/policy', QUICK_POLICY);

  const running = async (filter = '') =>
    (await temporal.workflow.count(`ExecutionStatus = 'Running' AND TaskQueue = 'handover' ${filter}`)).count;
  const allClosed = () => waitFor(async () => (await running()) === 0, 250);
  await allClosed();
  return {
    ...{ ...api, url, env, sim, db, temporal, dataDir, running, allClosed },
    count: async (from: string) => Number((await db.query(`select count(*) from ${from}`)).rows[0].count),
    command: (...args: string[]) => promisify(execFile)(process.execPath, [COMMAND, ...args], { env }),
    /** Downloads a file, or uploads `body`. */
    async file(path: string, body?: ArrayBuffer | string): Promise<ArrayBuffer> {
      const headers = { authorization: `Bearer ${ADMIN_KEY}` };
      const reply = await fetch(url + path, { method: body ? 'POST' : 'GET', headers, body });
      if (reply.status !== 200) assert.fail(await reply.text());
      return reply.arrayBuffer();
    },
    async reconcile(): Promise<void> {
      const { id } = await api.post('/v1/reconciliations');
      await waitFor(async () => (await api.get(`/v1/reconciliations/${id}`)).status === 'completed', 100);
    },
    /** Stands for the hours in which WeCom's allowance of calls fills up again. */
    refillAllowance: () => db.query('delete from wecom_rate_limits'),
    /** As Linux reports it. */
    peakMegabytes: async () =>
      Math.round(
        Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${child.pid}/status`, 'utf8'))![1]) / 1024,
      ),
  };
}

/** Each run gets new servers, so that none inherits another's history. */
export async function onStage<Result>(options: StageOptions, run: (stage: Stage) => Promise<Result>) {
  const teardown = new Teardown();
  const interrupt = () => void teardown.run().finally(() => process.exit(130));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    return await run(await setStage(options, teardown));
  } finally {
    await teardown.run();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
