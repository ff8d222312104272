/** Terminating a workflow undoes nothing. What should be running and is not gets restarted, and reported. */
import pMap from 'p-map';
import { SYSTEM } from '../../domain/actor.js';
import { distinct, groupBy, idsOf } from '../../domain/sets.js';
import { parseTransferWorkflowId } from '../../domain/workflows.js';
import { audit } from '../../store/audit.js';
import { closedTransfersAmong, expectedExecutions, wantChildrenAgain } from '../../store/executions.js';
import { lockMembers } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import { getTransfers } from '../../store/transfers.js';
import { runningReconciliationIds } from '../reconciliation/index.js';
import type { Services } from '../services.js';
import { webhooksBehind } from '../webhooks/deliver.js';
import { addressesOf, type Address, type WorkflowTarget } from './addresses.js';

/** What Temporal knows. */
export interface Executions {
  /** The list lags, so it only says where to look. */
  runningIds(): Promise<Set<string>>;
  statusOf(workflowId: string): Promise<'running' | 'completed' | 'stopped'>;
}

export async function reviveWorkflows(services: Services, executions: Executions): Promise<void> {
  const expected = await expectedAddresses(services);
  const running = await executions.runningIds();
  const unlisted = await pMap(
    expected.filter(({ workflowId }) => !running.has(workflowId)),
    async (address) => ({ ...address, status: await executions.statusOf(address.workflowId) }),
    { concurrency: 8 },
  );
  const closed = unlisted.filter(({ status }) => status !== 'running');
  if (closed.length > 0) await restart(services, closed);

  // A child that was reset without its signals would wait for news that it has already had.
  const expectedIds = new Set(expected.map(({ workflowId }) => workflowId));
  const strays = [...running].flatMap((id) =>
    expectedIds.has(id) ? [] : (parseTransferWorkflowId(id) ?? []),
  );
  if (strays.length === 0) return;
  await services.db.transaction(async (tx) => wake(tx, 'transfer', await closedTransfersAmong(tx, strays)));
}

async function expectedAddresses(services: Services): Promise<Address[]> {
  const { db } = services;
  const idsByTarget = new Map<WorkflowTarget, number[]>([
    ['webhook', await webhooksBehind(db)],
    ['reconciliation', idsOf(await runningReconciliationIds(db))],
  ]);
  for (const [target, rows] of groupBy(await expectedExecutions(db), (row) => row.target)) {
    idsByTarget.set(
      target,
      rows.map(({ subjectId }) => subjectId),
    );
  }
  return (
    await pMap(idsByTarget, ([target, ids]) => addressesOf(services, target, ids), { concurrency: 1 })
  ).flat();
}

async function restart(
  { db, clock, log }: Services,
  closed: (Address & { status: string })[],
): Promise<void> {
  // One that completed has only just run out of work, or has been given more. Waking it again does no harm.
  const stopped = closed.filter(({ status }) => status === 'stopped').map(({ workflowId }) => workflowId);
  await db.transaction(async (tx) => {
    for (const [target, addresses] of groupBy(closed, (address) => address.target)) {
      const ids = addresses.map(({ subjectId }) => subjectId);
      if (target === 'transfer') {
        await lockMembers(tx, distinct((await getTransfers(tx, ids)).map(({ giverId }) => giverId)));
        await wake(tx, 'batch', await wantChildrenAgain(tx, ids));
      } else {
        await wake(tx, target, ids);
      }
    }
    const subjects = stopped.map((workflowId) => `workflow:${workflowId}`);
    await audit(tx, SYSTEM, { action: 'workflow.restarted', subjects }, clock.now());
  });
  if (stopped.length > 0)
    log.warn({ workflowIds: stopped }, 'Restarted workflows that should have been running');
}
