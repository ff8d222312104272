import assert from 'node:assert/strict';
import { checkInvariants } from '../../src/cli/demo/invariants.js';
import { INBOX_LANES } from '../../src/domain/cue.js';
import { readConfig } from '../../src/runtime/config.js';
import { createLogger } from '../../src/runtime/logger.js';
import { startHandover } from '../../src/runtime/start.js';
import { startSimulator, type Simulator, type SimulatorOptions } from '../../src/simulator/index.js';
import { wake, wakeAllOpen } from '../../src/store/outbox.js';
import { ADMIN_KEY, apiClient, QUICK_POLICY } from './apiClient.js';
import { createTestDatabase } from './servers.js';
import { deleteSchedules, freshNamespace, workflowBundle } from './temporal.js';
import { until } from './until.js';

export interface WorldOptions<Fixture> {
  /** Fills the simulator before the first copy. What it returns is the world's `fixture`. */
  corp?: (sim: Simulator) => Fixture;
  simulator?: SimulatorOptions;
  /** Merged over QUICK_POLICY. Null leaves the product's defaults. */
  policy?: object | null;
  env?: Record<string, string>;
  /** The test changes WeCom without events, so owners may differ at its end. */
  hasDrift?: boolean;
}

export type World<Fixture = any> = Awaited<ReturnType<typeof startWorld<Fixture>>>;

/** The whole product in this process, on real PostgreSQL and Temporal, against a simulator of its own. */
export async function startWorld<Fixture = undefined>(options: WorldOptions<Fixture> = {}) {
  let offsetMs = 0;
  const clock = { now: () => new Date(Date.now() + offsetMs) };
  const [database, server, bundle, sim] = await Promise.all([
    createTestDatabase(),
    freshNamespace(),
    workflowBundle(),
    startSimulator({ clock, ...options.simulator }),
  ]);
  const fixture = options.corp?.(sim) as Fixture;
  const logLines: string[] = [];
  const write = (line: string) =>
    void (logLines.push(line), process.env.TEST_LOG && process.stderr.write(line));
  const env = {
    ...sim.env,
    DATABASE_URL: database.url,
    TEMPORAL_ADDRESS: server.address,
    TEMPORAL_NAMESPACE: server.namespace,
    TEMPORAL_UI_URL: server.uiUrl,
    HANDOVER_ADMIN_KEY: ADMIN_KEY,
    PORT: '0',
    ...options.env,
  };
  const handover = await startHandover(readConfig(env), {
    log: createLogger('info', { write }),
    clock,
    loginOrigin: sim.url,
    workflowBundle: bundle,
    wecomBackoff: { throttledForMs: 200, badSecretBackoffMs: 200 },
  });
  const { services, temporal } = handover;
  const url = handover.url!;
  const api = apiClient(() => url);
  sim.setCallbackBase(url);

  async function close() {
    await deleteSchedules(temporal);
    await Promise.all([sim.close(), handover.stop()]);
    await database.drop();
  }
  try {
    await api.ready();
    if (options.policy !== null) {
      await api.patch('/v1/policy', QUICK_POLICY);
      if (options.policy) await api.patch('/v1/policy', options.policy);
    }
  } catch (error) {
    await close();
    throw error;
  }

  return {
    ...api,
    ...{
      url,
      env,
      sim,
      fixture,
      clock,
      services,
      temporal,
      logLines,
      close,
      db: services.db,
      temporalUiUrl: server.uiUrl,
    },

    /** Moves business time on, here and in the simulator, and has the sleeping workflows look again. */
    async advance(ms: number) {
      // A step that read WeCom before the jump would plan its next look from after it.
      await until('the clock has jumped between two steps', () => {
        if (handover.stepsUnderWay() > 0) return false;
        offsetMs += ms;
        return true;
      });
      await services.db.transaction(async (tx) => {
        await wakeAllOpen(tx);
        await wake(tx, 'inbox', Object.values(INBOX_LANES));
      });
    },

    /** Runs the `watch` workflow once, as its schedule would. */
    async watch() {
      const workflowId = `watch/by-test/${crypto.randomUUID()}`;
      await temporal.workflow.execute('watch', { workflowId, taskQueue: 'handover' });
    },

    /** Waits until the last events have had their effect and every invariant holds. */
    async checkInvariants() {
      let violations;
      const hold = async () => {
        const evidence = {
          db: services.db,
          sim,
          temporal,
          log: logLines.join(''),
          hasDrift: options.hasDrift,
        };
        return (violations = await checkInvariants(evidence)).length === 0;
      };
      await until('the invariants hold', hold, { timeoutMs: 20_000 }).catch((error) => {
        assert.deepEqual(violations, [], JSON.stringify(violations)?.slice(0, 2000));
        throw error;
      });
    },
  };
}

/** A test with a world of its own, whose invariants are checked after the body. */
export const inWorld =
  <Fixture>(options: WorldOptions<Fixture>, body: (world: World<Fixture>) => Promise<void>) =>
  async () => {
    const world = await startWorld(options);
    try {
      await body(world);
      await world.checkInvariants();
    } catch (error) {
      console.error(
        world.logLines
          .filter((line) => /"level":"(warn|error)"/.test(line))
          .slice(-5)
          .join(''),
      );
      throw error;
    } finally {
      await world.close();
    }
  };

/** Adds a giver with customers, and colleagues `rep01`, `rep02`… Returns the customers' ids. */
export function team(sim: Simulator, { giver = 'leaver', customers = 0, colleagues = 2 } = {}): string[] {
  sim.addMember(giver);
  for (let number = 1; number <= colleagues; number++) sim.addMember(`rep${String(number).padStart(2, '0')}`);
  return customers > 0 ? sim.addCustomers(giver, customers) : [];
}
