/** Wires the product together and starts it. */
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client, Connection } from '@temporalio/client';
import type { WorkflowBundleOption } from '@temporalio/worker';
import type { Logger } from 'pino';
import { createAccess, ensureAdminKey } from '../api/access/index.js';
import { createApp } from '../api/app.js';
import { consoleFiles } from '../api/consoleFiles.js';
import { createMonitorApp } from '../api/monitorApp.js';
import type { Route } from '../api/route.js';
import { systemClock, type Clock } from '../domain/clock.js';
import { prepareInstallation } from '../operations/installation.js';
import type { Services } from '../operations/services.js';
import type { Database } from '../store/database.js';
import { sharedRateLimit, sharedTokens } from '../store/wecomAccess.js';
import { createWeComClient } from '../wecom/client.js';
import type { WeComClientOptions } from '../wecom/options.js';
import type { Config } from './config.js';
import { createMetrics } from './metrics.js';
import { originOf } from './origin.js';
import { startRelay } from './relay.js';
import { findTemporal, openStorage, Teardown } from './storage.js';
import { startWorker } from './worker.js';

export type ProcessRole = 'all' | 'api' | 'worker';

export interface StartOptions {
  log: Logger;
  role?: ProcessRole;
  clock?: Clock;
  /** For the demo and tests: the simulator's origin, where anybody can sign in as anyone. */
  loginOrigin?: string;
  /** Tells the console that the company is made up, and that `extraRoutes` serves `/demo`. */
  demo?: boolean;
  /** For the demo: routes of its own. */
  extraRoutes?: Route[];
  /** For tests, which build their own bundle and cannot wait out WeCom's blocks. */
  workflowBundle?: WorkflowBundleOption;
  wecomBackoff?: Pick<WeComClientOptions, 'throttledForMs' | 'badSecretBackoffMs'>;
}

export interface Handover {
  services: Services;
  temporal: Client;
  /** Null in the role `worker`. */
  url: string | null;
  temporalUiUrl?: string;
  /** Made at the first start if `HANDOVER_ADMIN_KEY` is unset. It cannot be shown again. */
  newAdminKey: string | null;
  /** How many activities this process is running. */
  stepsUnderWay(): number;
  /** Rejects if the worker fails for good. It never resolves. */
  failure: Promise<never>;
  /** Finishes the requests and steps under way, then stops all that was started. */
  stop(): Promise<void>;
}

export async function startHandover(config: Config, options: StartOptions): Promise<Handover> {
  const teardown = new Teardown();
  try {
    return { ...(await start(config, options, teardown)), stop: () => teardown.run() };
  } catch (error) {
    await teardown.run();
    throw error;
  }
}

async function start(config: Config, options: StartOptions, teardown: Teardown) {
  const { log, role = 'all', clock = systemClock } = options;
  const { namespace, taskQueue } = config.temporal;
  const db = await openStorage(config, log, teardown);
  const { connection, uiUrl: temporalUiUrl } = await findTemporal(config, log, teardown);
  // Lazy, so that the API takes callbacks and requests while Temporal is down.
  const temporal = new Client({ connection: Connection.lazy(connection), namespace });
  teardown.add(() => temporal.connection.close());

  const hasApi = role !== 'worker';
  const port = hasApi ? config.port : config.workerPort;
  const server = port === undefined ? null : await listen(config.host, port, teardown);
  const url = originOf(config.host, hasApi ? (server?.address() as AddressInfo).port : config.port);
  const metrics = createMetrics(db, clock, log);
  const wecom = weComClientOf(config, db, { ...options.wecomBackoff, onCall: metrics.countCall });
  const services = {
    db,
    wecom,
    clock,
    log,
    wecomTimeoutMs: config.wecom.timeoutMs,
    publicUrl: config.publicUrl ?? url,
  };
  const { corpId, agentId } = config.wecom;
  const demo = options.demo && options.loginOrigin !== undefined;
  server?.on(
    'request',
    (hasApi ? createApp : createMonitorApp)({
      services,
      config: { corpId, temporalUiUrl, temporalNamespace: namespace, callbacks: config.callbacks, demo },
      access: createAccess({
        services,
        corpId,
        agentId,
        adminKey: config.adminKey,
        loginOrigin: options.loginOrigin,
      }),
      metrics: metrics.render,
      trustedProxies: config.trustedProxies,
      extraRoutes: options.extraRoutes,
      extra: [consoleFiles()],
    }),
  );
  await prepareInstallation(services, corpId);

  const relay = startRelay(services, temporal, taskQueue);
  teardown.add(() => relay.stop());
  const worker =
    role === 'api' ? null : await startWorker(services, temporal, { ...options, connection, taskQueue });
  if (worker) teardown.add(() => worker.stop());
  return {
    services,
    temporal,
    url: hasApi ? url : null,
    temporalUiUrl,
    newAdminKey: hasApi && !config.adminKey ? await ensureAdminKey(db) : null,
    stepsUnderWay: () => worker?.stepsUnderWay() ?? 0,
    failure: new Promise<never>((_resolve, reject) => void worker?.running.catch(reject)),
  };
}

const weComClientOf = (config: Config, db: Database, options: Partial<WeComClientOptions> = {}) =>
  createWeComClient({ ...config.wecom, tokens: sharedTokens(db), limiter: sharedRateLimit(db), ...options });

async function listen(host: string, port: number, teardown: Teardown): Promise<Server> {
  const server = createServer().listen(port, host);
  await once(server, 'listening').catch((cause: unknown) => {
    const remedy = 'Stop what uses the port, or change HOST, PORT or HANDOVER_WORKER_PORT.';
    throw new Error(`Cannot listen on ${host}, port ${port}. ${remedy}`, { cause });
  });
  teardown.add(async () => {
    // A keep-alive connection that is busy now would otherwise hold the server open for as long as it is used.
    server.prependListener('request', (_request, response) => response.setHeader('Connection', 'close'));
    await once(server.close(), 'close');
  });
  return server;
}
