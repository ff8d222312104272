import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import which from 'which';
import { fromCondaForge, isRoot, type Progress } from './conda.js';
import { run } from './processes.js';

const DEBIAN = '/usr/lib/postgresql';
const OLDEST_MAJOR = 15;
const CONDA_MAJOR = 18;
const NOBODY = 65534;

/** PostgreSQL refuses to run as root. */
export const POSTGRES_ACCOUNT = isRoot ? { uid: NOBODY, gid: NOBODY } : undefined;

async function installedFolders(): Promise<string[]> {
  const onPath = (await which('postgres', { all: true, nothrow: true })) ?? [];
  const debian = existsSync(DEBIAN) ? await readdir(DEBIAN) : [];
  return [
    ...(await Promise.all(onPath.map(async (link) => dirname(await realpath(link))))),
    ...debian.sort((a, b) => Number(b) - Number(a)).map((major) => join(DEBIAN, major, 'bin')),
  ];
}

/** Nothing unless the folder holds a whole server that its account may run. */
async function majorIn(bin: string): Promise<number | undefined> {
  if (!existsSync(join(bin, 'initdb'))) return undefined;
  try {
    const { stdout } = await run(join(bin, 'postgres'), ['--version'], { ...POSTGRES_ACCOUNT, cwd: '/' });
    return Number(/\d+/.exec(stdout)?.[0]);
  } catch {
    return undefined;
  }
}

/** The `bin` folder of a PostgreSQL server: of version `major`, or else of any that is recent enough. */
export async function findPostgres(log?: Progress, major?: number): Promise<string | undefined> {
  async function suits(bin: string) {
    const found = await majorIn(bin);
    return found !== undefined && (major === undefined ? found >= OLDEST_MAJOR : found === major);
  }
  for (const bin of await installedFolders()) if (await suits(bin)) return bin;
  const fetched = await fromCondaForge('postgresql', String(major ?? CONDA_MAJOR), log);
  return fetched && (await suits(fetched)) ? fetched : undefined;
}
