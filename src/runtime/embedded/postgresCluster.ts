import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chown, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import getPort from 'get-port';
import type { Progress } from './conda.js';
import { findPostgres, POSTGRES_ACCOUNT } from './postgresProgram.js';
import { identify } from './processes.js';
import { type Command, failure, LOOPBACK, spawnDetached } from './sharedServer.js';

const USER = 'handover';

/**
 * Runs a program on a cluster's folder. The account that stands in for root cannot walk to that folder
 * through parents closed to it, such as /root, so on Linux it is handed the folder already open.
 */
function onCluster(program: string, cluster: string, args: (cluster: string) => string[]): Command {
  const common = { program, ...POSTGRES_ACCOUNT, env: { LC_ALL: 'C', TZ: 'UTC' } };
  return POSTGRES_ACCOUNT && process.platform === 'linux'
    ? { ...common, openFolder: cluster, args: args('/proc/self/fd/3') }
    : { ...common, args: args(cluster) };
}

/** Made aside and then renamed, so that a cluster is there wholly or not at all. */
export async function createCluster(bin: string, cluster: string, durable: boolean): Promise<void> {
  const draft = await mkdtemp(`${cluster}-`);
  try {
    const password = join(draft, 'password');
    await writeFile(password, randomBytes(24).toString('hex'), { mode: 0o600, flush: true });
    if (POSTGRES_ACCOUNT) {
      for (const path of [password, draft]) await chown(path, POSTGRES_ACCOUNT.uid, POSTGRES_ACCOUNT.gid);
    }
    const initdb = onCluster(join(bin, 'initdb'), draft, (folder) => [
      `--pgdata=${folder}/data`,
      `--pwfile=${folder}/password`,
      `--username=${USER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
      ...(durable ? [] : ['--no-sync']),
    ]);
    const log = `${cluster}.log`;
    const { exited } = await spawnDetached(initdb, log);
    if ((await exited) !== 0) throw await failure('PostgreSQL could not create its files', log);
    await rename(draft, cluster);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** PostgreSQL takes a killed server that nobody has reaped, as happens in containers, for a live one. */
async function removeStaleLock(cluster: string): Promise<void> {
  const lock = join(cluster, 'data', 'postmaster.pid');
  if (!existsSync(lock)) return;
  if (!(await identify(parseInt(await readFile(lock, 'utf8'))))) await rm(lock);
}

export async function planCluster(
  cluster: string,
  options: { durable: boolean; previousUrl?: string; log?: Progress },
): Promise<{ command: Command; url: string }> {
  const major = Number(await readFile(join(cluster, 'data', 'PG_VERSION'), 'utf8'));
  const bin = await findPostgres(options.log, major);
  if (!bin) {
    throw new Error(
      `The data in ${cluster} was made by PostgreSQL ${major}, which is not installed. ` +
        'Install that version, or put micromamba on the PATH.',
    );
  }
  await removeStaleLock(cluster);
  const previousPort = options.previousUrl ? Number(new URL(options.previousUrl).port) : undefined;
  const port = await getPort({ host: LOOPBACK, port: previousPort });
  const settings = {
    listen_addresses: LOOPBACK,
    port,
    unix_socket_directories: '',
    max_connections: 200,
    // The detail of an error quotes the row, and so perhaps a customer's name.
    log_error_verbosity: 'terse',
    ...(options.durable ? {} : { fsync: 'off', synchronous_commit: 'off', full_page_writes: 'off' }),
  };
  const password = await readFile(join(cluster, 'password'), 'utf8');
  return {
    command: onCluster(join(bin, 'postgres'), cluster, (folder) => [
      '-D',
      `${folder}/data`,
      ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`),
    ]),
    url: `postgresql://${USER}:${password}@${LOOPBACK}:${port}/postgres`,
  };
}
