import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { endProcess } from '../../src/runtime/embedded/processes.js';
import { stopServers } from './servers.js';

// The servers run in sessions of their own, so an interrupted run has to end them itself.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () =>
    mochaGlobalTeardown().finally(() => process.exit(128 + constants.signals[signal])),
  );
}

let runFolder: string | undefined;

export async function mochaGlobalSetup() {
  runFolder = process.env.TEST_RUN_FOLDER = await mkdtemp(join(tmpdir(), 'handover-test-'));
}

/** The workers of a parallel run get no hook at its end, so their servers are found by their folders. */
export async function mochaGlobalTeardown() {
  await stopServers();
  if (!runFolder) return;
  for (const file of await readdir(runFolder, { recursive: true })) {
    if (!file.endsWith('server.json')) continue;
    await endProcess(JSON.parse(await readFile(join(runFolder, file), 'utf8')).server);
  }
  await rm(runFolder, { recursive: true, force: true });
}
