import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';
import { destination } from 'pino';
import { after, DAY } from '../../domain/clock.js';
import { readConfig, readStorageConfig } from '../../runtime/config.js';
import { startPostgres } from '../../runtime/embedded/postgres.js';
import { startTemporal } from '../../runtime/embedded/temporal.js';
import { createLogger } from '../../runtime/logger.js';
import { startHandover } from '../../runtime/start.js';
import type { Teardown } from '../../runtime/storage.js';
import { startSimulator } from '../../simulator/index.js';
import { demoClient } from './client.js';
import { castOf, COMPANY_SIZE, PAST_DAYS } from './company.js';
import { say } from './narration.js';
import { demoRoutes } from './routes.js';

export type Demo = Awaited<ReturnType<typeof startInstallation>>;

/** Starts some days ago, so that the product itself can live through them. */
function catchingUpClock(days: number) {
  let daysBehind = days;
  return {
    now: () => after(new Date(), -daysBehind * DAY),
    skipDay: () => void (daysBehind -= 1),
  };
}

/** Side by side. Even if one fails, the other is awaited, so that it can be stopped. */
async function startServers(dataDir: string, teardown: Teardown) {
  const starting = [
    startPostgres({ dataDir, log: say, durable: false }),
    startTemporal({ dataDir, log: say }),
  ] as const;
  for (const outcome of await Promise.allSettled(starting)) {
    if (outcome.status === 'fulfilled') teardown.add(outcome.value.stop);
  }
  return Promise.all(starting);
}

/** Of the environment's settings it reads `PORT` alone, so it cannot reach a real corp or a real database. */
export async function startInstallation(teardown: Teardown, signal: AbortSignal) {
  const { host, port } = readStorageConfig({ PORT: process.env.PORT });
  const dataDir = await mkdtemp(join(tmpdir(), 'handover-demo-'));
  teardown.add(() => rm(dataDir, { recursive: true, force: true }));
  say('Starting PostgreSQL, Temporal and Handover…');
  const [postgres, { address, uiUrl }] = await startServers(dataDir, teardown);
  signal.throwIfAborted();

  const clock = catchingUpClock(PAST_DAYS);
  const sim = await startSimulator({ clock, company: COMPANY_SIZE, takeoverDelayMs: DAY });
  teardown.add(() => sim.close());
  const cast = castOf(sim);

  const adminKey = `demo-${randomBytes(8).toString('hex')}`;
  const logFile = join(dataDir, 'handover.log');
  const config = readConfig({
    ...sim.env,
    DATABASE_URL: postgres.url,
    TEMPORAL_ADDRESS: address,
    TEMPORAL_UI_URL: uiUrl,
    HANDOVER_ADMIN_KEY: adminKey,
    PORT: String(await getPort({ host, port })),
  });
  const handover = await startHandover(config, {
    log: createLogger('info', destination(logFile)),
    clock,
    demo: true,
    loginOrigin: sim.url,
    extraRoutes: demoRoutes(sim),
  });
  teardown.add(() => handover.stop());
  const url = handover.services.publicUrl;
  sim.setCallbackBase(url);
  const api = demoClient(url, adminKey, signal);
  return { handover, sim, cast, clock, api, url, uiUrl, adminKey, logFile, signal };
}
