/** The built product and its two servers, as processes that can be killed and started again. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import getPort, { clearLockedPorts } from 'get-port';
import { startPostgres } from '../src/runtime/embedded/postgres.js';
import { startTemporal } from '../src/runtime/embedded/temporal.js';
import { openDatabase } from '../src/store/database.js';
import { ADMIN_KEY } from '../test/support/apiClient.js';
import { startFront } from './front.js';

export const BUILT = fileURLToPath(new URL('../dist', import.meta.url));

export const WECOM_TIMEOUT_MS = 2000;

export interface Killable {
  name: string;
  /** With SIGKILL. */
  kill(): void;
  start(): Promise<void>;
  stop(): Promise<void>;
}

/** An embedded server comes back on its old port, and names its process in its folder. */
async function killableServer<Server extends { stop(): Promise<void> }>(
  name: string,
  folder: string,
  launch: () => Promise<Server>,
) {
  const launched = [await launch()];
  const pid = () => JSON.parse(readFileSync(join(folder, 'server.json'), 'utf8')).server.pid;
  return {
    ...launched[0],
    name,
    kill: () => void process.kill(pid(), 'SIGKILL'),
    async start() {
      // For a while, get-port would not give this process the same port again.
      clearLockedPorts();
      launched.push(await launch());
    },
    async stop() {
      for (const each of launched) await each.stop();
    },
  };
}

interface ClusterOptions {
  dataDir: string;
  /** WeCom's settings. */
  env: Record<string, string>;
  dist?: string;
  /** How many processes of each role. */
  copies?: number;
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

export async function startCluster({ dataDir, env, dist = BUILT, copies = 2 }: ClusterOptions) {
  const logFile = join(dataDir, 'handover.log');
  const postgres = await killableServer('PostgreSQL', join(dataDir, 'postgres'), () =>
    startPostgres({ dataDir, durable: true }),
  );
  const temporalServer = await killableServer('Temporal', join(dataDir, 'temporal'), () =>
    startTemporal({ dataDir, uiPort: 0 }),
  );
  const settings = {
    ...env,
    DATABASE_URL: postgres.url,
    TEMPORAL_ADDRESS: temporalServer.address,
    HANDOVER_ADMIN_KEY: ADMIN_KEY,
    WECOM_TIMEOUT: `${WECOM_TIMEOUT_MS}ms`,
    WECOM_THROTTLE_WAIT: '2s',
  };
  /** The processes that ended by themselves after they had started. */
  const crashes: string[] = [];

  function product(role: string, number: number, port = 0): Killable {
    const name = `${role} ${number}`;
    let child: ChildProcess | undefined;
    let ended: Promise<unknown> | undefined;
    const kill = () => void child?.kill('SIGKILL');

    /** False if it ends instead, as it does when a server is down. A supervisor would try again. */
    function launch(): Promise<boolean> {
      const args = [join(dist, 'cli/main.js'), 'serve', '--role', role];
      const own = (child = spawn(process.execPath, args, { env: { ...settings, PORT: String(port) } }));
      ended = once(own, 'close');
      return new Promise((resolve) => {
        let isRunning = false;
        for (const stream of [own.stdout, own.stderr]) {
          stream.setEncoding('utf8').on('data', (text) => {
            appendFileSync(logFile, text);
            if (text.includes('Handover is running')) resolve((isRunning = true));
          });
        }
        own.on('close', () => {
          if (isRunning && !own.killed) crashes.push(name);
          resolve(own.killed);
        });
      });
    }
    return {
      name,
      kill,
      async start() {
        await ended;
        for (let tries = 0; tries < 20; tries++) if (await launch()) return;
        throw new Error(`${name} does not start; see ${logFile}`);
      },
      stop: async () => void (kill(), await ended),
    };
  }

  const ports = await Promise.all(Array.from({ length: copies }, () => getPort({ host: '127.0.0.1' })));
  const apis = ports.map((port, index) => product('api', index + 1, port));
  const workers = ports.map((_, index) => product('worker', index + 1));
  const front = await startFront(ports);
  const db = openDatabase({ url: postgres.url, maxConnections: 2, onError: () => undefined });
  const temporal = new Client({ connection: Connection.lazy({ address: temporalServer.address }) });

  return {
    ...{ url: front.url, db, temporal, postgres, temporalServer, apis, workers, crashes },
    log: () => readFileSync(logFile, 'utf8'),
    startProduct: () => Promise.all([...apis, ...workers].map((each) => each.start())),
    async stop() {
      front.stop();
      await Promise.all([...apis, ...workers].map((each) => each.stop()));
      await Promise.all([db.close(), temporal.connection.close()]);
      await Promise.all([postgres.stop(), temporalServer.stop()]);
    },
  };
}
