import { fileURLToPath } from 'node:url';
import type { Client } from '@temporalio/client';
import { NativeConnection, Runtime, Worker, type WorkflowBundleOption } from '@temporalio/worker';
import type { Logger } from 'pino';
import { createActivities } from '../activities/index.js';
import type { Services } from '../operations/services.js';
import type { TemporalConnectionOptions } from './temporalSettings.js';

export interface WorkerOptions {
  connection: TemporalConnectionOptions;
  taskQueue: string;
  /** The bundle that the build made, by default. */
  workflowBundle?: WorkflowBundleOption;
}

const BUILT_BUNDLE = { codePath: fileURLToPath(new URL('../workflows.bundle.js', import.meta.url)) };

export const WORKER_TUNING = {
  // Thousands of waiting children would otherwise fill a gigabyte.
  maxCachedWorkflows: 300,
  maxConcurrentActivityTaskExecutions: 40,
};

let isRuntimeInstalled = false;

/** Once per process. Temporal's own chatter is for debugging, and our process decides what a signal means. */
export function installRuntime(log: Logger): void {
  if (isRuntimeInstalled) return;
  isRuntimeInstalled = true;
  const at =
    (level: 'trace' | 'debug' | 'warn' | 'error') => (message: string, meta?: Record<string, unknown>) => {
      const { taskToken, error, ...fields } = meta ?? {};
      // A failed step has been logged with its cause already.
      log[message === 'Activity failed' ? 'debug' : level]({ ...fields, err: error }, message);
    };
  const levels = {
    trace: at('trace'),
    debug: at('trace'),
    info: at('debug'),
    warn: at('warn'),
    error: at('error'),
  };
  Runtime.install({
    shutdownSignals: [],
    logger: {
      ...levels,
      log: (level, message, meta) => levels[level.toLowerCase() as Lowercase<typeof level>](message, meta),
    },
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
  });
}

export async function startWorker(services: Services, temporal: Client, options: WorkerOptions) {
  const { taskQueue, workflowBundle = BUILT_BUNDLE } = options;
  installRuntime(services.log);
  const connection = await NativeConnection.connect(options.connection).catch((cause: unknown) => {
    throw new Error(`Cannot connect to Temporal at ${options.connection.address} (TEMPORAL_ADDRESS).`, {
      cause,
    });
  });
  const worker = await Worker.create({
    connection,
    namespace: temporal.options.namespace,
    taskQueue,
    workflowBundle,
    activities: createActivities(services, temporal, taskQueue),
    ...WORKER_TUNING,
    // Long enough for a call in flight to be answered and recorded.
    shutdownGraceTime: 2 * services.wecomTimeoutMs,
  });
  const running = worker.run().finally(() => connection.close());
  return {
    /** Rejects if the worker fails. */
    running,
    stepsUnderWay: () => worker.getStatus().numInFlightActivities,
    async stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      await running;
    },
  };
}
