import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import { fromCondaForge, PROGRAM_CACHE, type Progress } from './conda.js';
import { exclusively } from './folders.js';

const CONDA_VERSION = '1.7';

/** The SDK offers its download only as part of starting a server, so one is started and ended at once. */
async function downloadThroughSdk(log?: Progress): Promise<string> {
  const downloadDir = join(PROGRAM_CACHE, 'temporal-download');
  const downloaded = async () => (await readdir(downloadDir)).find((file) => !file.endsWith('.downloading'));
  await mkdir(downloadDir, { recursive: true });
  return exclusively(downloadDir, async () => {
    if (!(await downloaded())) {
      log?.(`Downloading Temporal's CLI into ${downloadDir}; this happens once.`);
      const { TestWorkflowEnvironment } = await import('@temporalio/testing');
      const executable = { type: 'cached-download', downloadDir } as const;
      await (await TestWorkflowEnvironment.createLocal({ server: { executable } })).teardown();
    }
    const file = await downloaded();
    if (!file) throw new Error(`The download left nothing in ${downloadDir}`);
    return join(downloadDir, file);
  });
}

/** The path of Temporal's CLI, which holds the development server. */
export async function findTemporal(log?: Progress): Promise<string> {
  const installed = await which('temporal', { nothrow: true });
  if (installed) return installed;
  const bin = await fromCondaForge('temporalio-cli', CONDA_VERSION, log);
  if (bin) return join(bin, 'temporal');
  return downloadThroughSdk(log).catch((cause: unknown) => {
    const remedy = 'Put `temporal` or `micromamba` on the PATH, or set TEMPORAL_ADDRESS.';
    throw new Error(`Temporal's CLI is not installed and could not be downloaded. ${remedy}`, { cause });
  });
}
