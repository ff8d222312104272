import { fileURLToPath } from 'node:url';
import { Client, Connection } from '@temporalio/client';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { registerSearchAttributes } from '../../src/runtime/schedules.js';
import { testTemporal } from './servers.js';
import { until } from './until.js';

const workflowsPath = fileURLToPath(new URL('../../src/workflows/index.ts', import.meta.url));

let bundle: Promise<{ code: string }> | undefined;

/** Of the source as it stands, made once per run. */
export const workflowBundle = () =>
  (bundle ??= bundleWorkflowCode({
    workflowsPath,
    preloadModules: [workflowsPath],
    logger: new DefaultLogger('ERROR'),
  }));

let made = 0;

async function makeNamespace(): Promise<{ address: string; uiUrl: string; namespace: string }> {
  const server = await testTemporal();
  const namespace = `test-${++made}`;
  const connection = await Connection.connect({ address: server.address });
  await connection.workflowService.registerNamespace({
    namespace,
    workflowExecutionRetentionPeriod: { seconds: 86_400 as any },
  });
  const services: any = { log: console };
  await until(`the namespace ${namespace} is usable`, () =>
    registerSearchAttributes(services, new Client({ connection, namespace })).then(
      () => true,
      () => false,
    ),
  );
  await connection.close();
  return { ...server, namespace };
}

let spare: ReturnType<typeof makeNamespace> | undefined;

/** Workflow ids are fixed, so each installation needs its own. The next is made ahead, as Temporal is slow to notice one. */
export function freshNamespace() {
  const next = spare ?? makeNamespace();
  spare = next.then(makeNamespace);
  spare.catch(() => undefined);
  return next;
}

/** So that a finished test's schedules use no more of the machine. */
export async function deleteSchedules(temporal: Client): Promise<void> {
  await Promise.allSettled(['watch', 'reconciliation'].map((id) => temporal.schedule.getHandle(id).delete()));
}
