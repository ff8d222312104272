/** What the Temporal Web UI's buttons do, through the same calls. */
import { randomUUID } from 'node:crypto';
import { resignAndSend, untilChildShows } from './flows.js';
import type { World } from './world.js';

/** The leaver resigns, and the first `count` of the world's customers refuse. */
export async function refusedDeparture(world: World<string[]>, count: number) {
  const batch = await resignAndSend(world, world.fixture.length);
  for (const customer of world.fixture.slice(0, count)) world.sim.refuse(customer);
  world.sim.completeTakeovers();
  await world.untilCounts(batch, { manual: count, completed: world.fixture.length - count });
  const manual = await world.list(`/v1/transfers?batch=${batch.id}&state=manual`);
  for (const transfer of manual) await untilChildShows(world, transfer, 'manual');
  return { batch, manual };
}

export async function detailsOf({ temporal }: World, workflowId: string): Promise<string> {
  const metadata: any = await temporal.workflow.getHandle(workflowId).query('__temporal_workflow_metadata');
  return metadata.currentDetails;
}

const SIGNALS = 1;

/** To the first workflow task. */
export async function reset({ temporal }: World, workflowId: string, { withoutSignals = false } = {}) {
  const handle = temporal.workflow.getHandle(workflowId);
  const { runId } = await handle.describe();
  const { events } = await handle.fetchHistory();
  await temporal.workflowService.resetWorkflowExecution({
    namespace: temporal.options.namespace,
    workflowExecution: { workflowId, runId },
    workflowTaskFinishEventId: events!.find((event) => event.workflowTaskCompletedEventAttributes)!.eventId,
    resetReapplyExcludeTypes: withoutSignals ? [SIGNALS] : [],
    requestId: randomUUID(),
  });
}

export async function startLikeThisOne({ temporal }: World, workflowId: string, newId = workflowId) {
  const { events } = await temporal.workflow.getHandle(workflowId).fetchHistory();
  const { workflowType, taskQueue, input, searchAttributes } =
    events![0].workflowExecutionStartedEventAttributes!;
  await temporal.workflowService.startWorkflowExecution({
    ...{ namespace: temporal.options.namespace, workflowId: newId, requestId: randomUUID() },
    ...{ workflowType, taskQueue: { name: taskQueue!.name }, input, searchAttributes },
  });
  return temporal.workflow.getHandle(newId);
}
