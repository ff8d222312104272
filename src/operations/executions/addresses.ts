/** Which workflow an outbox row means, and how to start it. */
import type { BatchKind } from '../../domain/transfer.js';
import { PARENT_WORKFLOWS, WORKFLOWS, workflowIds } from '../../domain/workflows.js';
import type { Attributes, TransferView, WakeTarget } from '../../domain/workflows.js';
import { batchAddresses, childrenOf, confirmationAddresses } from '../../store/executions.js';
import { runningReconciliationIds } from '../reconciliation/index.js';
import type { Services } from '../services.js';
import { childOf } from './child.js';

export type WorkflowTarget = Exclude<WakeTarget, 'schedules'>;

export interface Address {
  target: WorkflowTarget;
  subjectId: number;
  workflowId: string;
  /** What a child is told. Any other workflow is simply woken. */
  view?: TransferView;
  /** Left out where there is no work to start a workflow for, and for children, which their parent starts. */
  start?: { type: string; input?: object; summary: string; attributes?: Attributes };
}

const TITLES: Record<BatchKind, string> = {
  departure: 'Departure of',
  in_service: 'In-service transfer from',
  groups: 'Groups of',
};

type Resolver = (services: Services, ids: number[]) => Promise<Omit<Address, 'target'>[]>;

const each =
  (addressOf: (id: number) => Omit<Address, 'target' | 'subjectId'>): Resolver =>
  (_services, ids) =>
    Promise.resolve(ids.map((subjectId) => ({ subjectId, ...addressOf(subjectId) })));

const RESOLVERS: Record<WorkflowTarget, Resolver> = {
  batch: async ({ db }, ids) =>
    (await batchAddresses(db, ids)).map(({ id, kind, workflowId, giver, receiver, shouldRun }) => {
      const attributes = { batch: String(id), giver, receiver, state: 'running' };
      const summary = `${TITLES[kind]} \`${giver}\`, batch ${id}`;
      const start = { type: PARENT_WORKFLOWS[kind], input: { batchId: id }, summary, attributes };
      return { subjectId: id, workflowId, start: shouldRun ? start : undefined };
    }),
  transfer: async ({ db, clock }, ids) =>
    (await childrenOf(db, ids)).map((row) => {
      const { transferId, workflowId, view } = childOf(row, clock.now());
      return { subjectId: transferId, workflowId, view };
    }),
  confirmation: async ({ db }, ids) =>
    (await confirmationAddresses(db, ids)).map(({ id, giver, shouldRun }) => {
      const summary = `Confirms what \`${giver}\` sent`;
      const start = { type: WORKFLOWS.confirmation, input: { giverId: id }, summary, attributes: { giver } };
      return {
        subjectId: id,
        workflowId: workflowIds.confirmation(giver),
        start: shouldRun ? start : undefined,
      };
    }),
  reconciliation: async ({ db }, ids) =>
    (await runningReconciliationIds(db))
      .filter(({ id }) => ids.includes(id))
      .map(({ id, workflowId }) => ({
        subjectId: id,
        workflowId,
        start: { type: WORKFLOWS.reconciliation, input: { id }, summary: 'Compares all owners with WeCom' },
      })),
  webhook: each((webhookId) => ({
    workflowId: workflowIds.webhook(webhookId),
    start: {
      type: WORKFLOWS.webhook,
      input: { webhookId },
      summary: `Delivers the feed to webhook ${webhookId}`,
    },
  })),
  inbox: each((lane) => ({
    workflowId: workflowIds.inbox(lane),
    start: { type: WORKFLOWS.inbox, input: { lane }, summary: 'Works through the stored events' },
  })),
  notices: each(() => ({
    workflowId: workflowIds.notices,
    start: { type: WORKFLOWS.notices, summary: 'Sends app messages' },
  })),
};

export const addressesOf = async (
  services: Services,
  target: WorkflowTarget,
  ids: number[],
): Promise<Address[]> => (await RESOLVERS[target](services, ids)).map((address) => ({ ...address, target }));
