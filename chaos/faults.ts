/** The faults that pass by themselves: of WeCom, of the network and of the machines. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkflowHandle } from '@temporalio/client';
import type { EndpointName } from '../src/simulator/index.js';
import type { Act, Campaign } from './campaign.js';
import { WECOM_TIMEOUT_MS, type Killable } from './cluster.js';
import { times } from './work.js';

const SPOILT_REPLIES = [
  { kind: 'loseReply', applied: true },
  { kind: 'loseReply', applied: false },
  { kind: 'halfBody' },
  { kind: 'html', applied: true },
  { kind: 'html', applied: false },
  { kind: 'stall', applied: true },
  { kind: 'stall', applied: false },
  { kind: 'stall', applied: false, ms: WECOM_TIMEOUT_MS + 500 },
  { kind: 'errcode', errcode: -1 },
  { kind: 'throttle' },
] as const;

const TRANSFER_CALLS: EndpointName[] = [
  'externalcontact/resigned/transfer_customer',
  'externalcontact/transfer_customer',
  'externalcontact/groupchat/transfer',
  'externalcontact/groupchat/onjob_transfer',
];

/** About a third of the transfer calls, and one in twenty of the rest. */
export function spoilReplies({ sim }: Campaign): void {
  for (const fault of SPOILT_REPLIES) {
    for (const endpoint of TRANSFER_CALLS) sim.addFault({ ...fault, endpoint, rate: 0.035 });
    sim.addFault({ ...fault, rate: 0.005 });
  }
}

const expireToken: Act = (campaign) => {
  campaign.sim.expireToken();
  campaign.did('token expired');
};

const refuseIp: Act = async (campaign) => {
  const fault = campaign.sim.addFault({ kind: 'untrustedIp' });
  campaign.did('IP refused');
  await sleep(campaign.between(1000, 4000));
  campaign.sim.clearFaults(fault);
};

const reverseCallbacks: Act = async (campaign) => {
  campaign.sim.holdCallbacks();
  campaign.did('callbacks reversed');
  await sleep(campaign.between(2000, 6000));
  campaign.sim.releaseCallbacks({ reverse: true });
};

const down = new WeakSet<Killable>();

export async function crash(campaign: Campaign, victim: Killable): Promise<void> {
  if (down.has(victim)) return;
  down.add(victim);
  victim.kill();
  campaign.did(`${victim.name.replace(/ \d+$/, '')} killed`);
  await sleep(campaign.between(500, 3000));
  await victim.start();
  down.delete(victim);
}

/** The type comes first, or the many children would be all that is ever chosen. */
const toSomeWorkflow =
  (kind: string, act: (handle: WorkflowHandle, campaign: Campaign) => Promise<unknown>): Act =>
  async (campaign) => {
    const { random, cluster } = campaign;
    const { workflow } = cluster.temporal;
    try {
      const running = [];
      for await (const each of workflow.list({ query: "ExecutionStatus = 'Running'" })) running.push(each);
      const type = random.pick([...new Set(running.map((each) => each.type))]);
      const { workflowId, runId } = random.pick(running.filter((each) => each.type === type));
      await act(workflow.getHandle(workflowId, runId), campaign);
      campaign.did(kind, workflowId, ...workflowId.split('/').slice(3));
    } catch {
      // Temporal is down, nothing runs, or the workflow has just ended: an operator would fail too.
    }
  };

const SIGNALS = 1;

const terminate = toSomeWorkflow('workflow terminated', (handle) => handle.terminate());

const reset = toSomeWorkflow('workflow reset', async (handle, { cluster, random }) => {
  const { runId } = await handle.describe();
  const { events } = await handle.fetchHistory();
  await cluster.temporal.workflowService.resetWorkflowExecution({
    namespace: cluster.temporal.options.namespace,
    workflowExecution: { workflowId: handle.workflowId, runId },
    workflowTaskFinishEventId: random.pick(
      events!.filter((each) => each.workflowTaskCompletedEventAttributes),
    ).eventId,
    resetReapplyExcludeTypes: random.chance(0.5) ? [SIGNALS] : [],
    requestId: randomUUID(),
  });
});

export const FAULTS: Act[] = [
  ...times(2, expireToken),
  refuseIp,
  reverseCallbacks,
  (campaign) => crash(campaign, campaign.random.pick(campaign.cluster.workers)),
  (campaign) => crash(campaign, campaign.random.pick(campaign.cluster.apis)),
  (campaign) => crash(campaign, campaign.cluster.postgres),
  (campaign) => crash(campaign, campaign.cluster.temporalServer),
  ...times(5, terminate),
  ...times(5, reset),
];
