import { type SpawnOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { open, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { exclusively, makePrivateFolder } from './folders.js';
import { endProcess, identify, isRunning, processIdentity } from './processes.js';

export const LOOPBACK = '127.0.0.1';

const START_TIMEOUT_MS = 90_000;
/** A port may be taken before the server binds it, and a killed server's children take a moment to end. */
const LAUNCHES = 3;
const PAUSE_BETWEEN_LAUNCHES_MS = 1000;

export interface Command extends Pick<SpawnOptions, 'uid' | 'gid' | 'env'> {
  program: string;
  args: string[];
  /** A folder that the program finds open as its descriptor 3. */
  openFolder?: string;
}

export interface ServerKind<Address> {
  name: string;
  folder: string;
  address: z.ZodType<Address>;
  /** `previous` is where the server listened before it died, and where its users still look for it. */
  plan(previous?: Address): Promise<{ command: Command; address: Address }>;
  /** Rejects until the server can be used. */
  probe(address: Address): Promise<void>;
  /** Removes what the server needed only while it ran. */
  tidy?(address: Address): Promise<void>;
}

const registry = <Address>(address: z.ZodType<Address>) =>
  z.object({
    server: processIdentity,
    address,
    users: z.array(processIdentity.extend({ ticket: z.string() })),
  });
type Registry<Address> = z.infer<ReturnType<typeof registry<Address>>>;

const registryPath = ({ folder }: { folder: string }) => join(folder, 'server.json');
const logPath = ({ folder }: { folder: string }) => join(folder, 'server.log');

/** Tells a folder from its copy, whose registry names the servers of the original. */
async function inodeOf({ folder }: { folder: string }): Promise<string> {
  const { dev, ino } = await stat(folder, { bigint: true });
  return [dev, ino].join(':');
}

async function readRegistry<Address>(kind: ServerKind<Address>): Promise<Registry<Address> | undefined> {
  if (!existsSync(registryPath(kind))) return undefined;
  const schema = registry(kind.address).extend({ inode: z.string() });
  const stored = schema.parse(JSON.parse(await readFile(registryPath(kind), 'utf8')));
  if (stored.inode !== (await inodeOf(kind))) return undefined;
  const running = await Promise.all(stored.users.map(isRunning));
  return { ...stored, users: stored.users.filter((_, index) => running[index]) };
}

async function writeRegistry<Address>(kind: ServerKind<Address>, content: Registry<Address>): Promise<void> {
  const draft = `${registryPath(kind)}.new`;
  await writeFile(draft, JSON.stringify({ ...content, inode: await inodeOf(kind) }), {
    mode: 0o600,
    flush: true,
  });
  await rename(draft, registryPath(kind));
}

/** In a session of its own, so that a terminal's Ctrl-C reaches only us, and we can drain first. */
export async function spawnDetached({ program, args, openFolder, ...options }: Command, logFile: string) {
  const files = [await open(logFile, 'w', 0o600), ...(openFolder ? [await open(openFolder)] : [])];
  try {
    const [log, ...folders] = files.map(({ fd }) => fd);
    const child = spawn(program, args, {
      ...options,
      cwd: '/',
      detached: true,
      stdio: ['ignore', log, log, ...folders],
    });
    const exited = new Promise<number | null>((resolve) => child.once('exit', resolve));
    await once(child, 'spawn');
    return { child, exited };
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}

export async function failure(what: string, logFile: string): Promise<Error> {
  const lastLines = (await readFile(logFile, 'utf8')).trim().split('\n').slice(-10);
  return new Error(`${what}. The end of ${logFile}:\n${lastLines.join('\n')}`);
}

/** False if the server ends instead. */
async function becomesReady<Address>(kind: ServerKind<Address>, { server, address }: Registry<Address>) {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (await isRunning(server)) {
    try {
      await kind.probe(address);
      return true;
    } catch (cause) {
      if (Date.now() < deadline) await sleep(50);
      else throw new Error(`${kind.name} does not answer; see ${logPath(kind)}`, { cause });
    }
  }
  return false;
}

async function launch<Address>(kind: ServerKind<Address>, dead?: Registry<Address>) {
  for (let tries = 0; tries < LAUNCHES; tries++) {
    await sleep(tries * PAUSE_BETWEEN_LAUNCHES_MS);
    const { command, address } = await kind.plan(dead?.address);
    const { child } = await spawnDetached(command, logPath(kind));
    child.unref();
    const server = child.pid === undefined ? undefined : await identify(child.pid);
    if (!server) continue;
    // Written before the server is ready, so that it is found again if we are killed while waiting.
    const launched = { server, address, users: dead?.users ?? [] };
    await writeRegistry(kind, launched);
    if (await becomesReady(kind, launched)) return launched;
  }
  throw await failure(`${kind.name} did not start`, logPath(kind));
}

async function leave<Address>(kind: ServerKind<Address>, ticket: string): Promise<void> {
  const current = await readRegistry(kind);
  if (!current) return;
  const users = current.users.filter((user) => user.ticket !== ticket);
  await writeRegistry(kind, { ...current, users });
  if (users.length > 0) return;
  await endProcess(current.server);
  await kind.tidy?.(current.address);
}

/**
 * One server for a folder, however many processes use it. The first to come starts it, or adopts the one
 * that a killed process left behind; the last to call `stop` ends it.
 */
export async function useServer<Address extends object>(
  kind: ServerKind<Address>,
): Promise<Address & { stop: () => Promise<void> }> {
  const self = await identify(process.pid);
  if (!self) throw new Error(`The embedded ${kind.name} needs Linux, macOS or WSL`);
  const ticket = randomUUID();
  await makePrivateFolder(kind.folder);

  const address = await exclusively(registryPath(kind), async () => {
    try {
      const found = await readRegistry(kind);
      const ready = found && (await becomesReady(kind, found)) ? found : await launch(kind, found);
      await writeRegistry(kind, { ...ready, users: [...ready.users, { ...self, ticket }] });
      return ready.address;
    } catch (error) {
      await leave(kind, ticket);
      throw error;
    }
  });

  let stopped: Promise<void> | undefined;
  return { ...address, stop: () => (stopped ??= exclusively(registryPath(kind), () => leave(kind, ticket))) };
}
