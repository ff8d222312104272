import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';
import which from 'which';
import { exclusively } from './folders.js';
import { run } from './processes.js';

/** Told, in a sentence for a person, of steps that take long or fall short. */
export type Progress = (message: string) => void;

export const isRoot = process.getuid?.() === 0;

/** Root's home is closed to the account that runs PostgreSQL in root's stead. */
export const PROGRAM_CACHE = isRoot
  ? '/var/cache/wecom-handover'
  : envPaths('wecom-handover', { suffix: '' }).cache;

/** The `bin` folder of a conda-forge package, installed on first use; nothing if it cannot be had. */
export async function fromCondaForge(
  name: string,
  version: string,
  log?: Progress,
): Promise<string | undefined> {
  const prefix = join(PROGRAM_CACHE, `${name}-${version}`);
  const complete = join(prefix, '.complete');
  const bin = join(prefix, 'bin');
  if (existsSync(complete)) return bin;
  const micromamba = await which('micromamba', { nothrow: true });
  if (!micromamba) return undefined;

  try {
    await mkdir(PROGRAM_CACHE, { recursive: true });
    await exclusively(prefix, async () => {
      if (existsSync(complete)) return;
      log?.(`Installing ${name} ${version} from conda-forge into ${prefix}; this happens once.`);
      await rm(prefix, { recursive: true, force: true });
      const channel = ['--override-channels', '--channel', 'conda-forge'];
      await run(micromamba, [
        'create',
        '--yes',
        '--quiet',
        '--prefix',
        prefix,
        ...channel,
        `${name}=${version}`,
      ]);
      await writeFile(complete, '');
    });
    return bin;
  } catch (error) {
    log?.(`Could not install ${name} from conda-forge: ${String(error)}`);
    return undefined;
  }
}
