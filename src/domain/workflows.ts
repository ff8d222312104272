/** The names by which workflows are started, signalled and found. Workflow code imports this file. */
import { INBOX_LANES } from './cue.js';
import type { State } from './states.js';
import type { BatchKind } from './transfer.js';

export const PARENT_WORKFLOWS = {
  departure: 'departure',
  in_service: 'inServiceTransfer',
  groups: 'groupTransfer',
} as const satisfies Record<BatchKind, string>;

export const WORKFLOWS = {
  transfer: 'customerTransfer',
  confirmation: 'confirmation',
  inbox: 'inbox',
  watch: 'watch',
  reconciliation: 'reconciliation',
  webhook: 'webhookDelivery',
  notices: 'notices',
} as const;

export const SIGNALS = { wake: 'wake', retry: 'retry', stateChanged: 'stateChanged' } as const;

/** All are of the type Keyword. */
export const SEARCH_ATTRIBUTES = {
  batch: 'HandoverBatch',
  giver: 'HandoverGiver',
  receiver: 'HandoverReceiver',
  state: 'HandoverState',
} as const;

export type Attributes = Partial<Record<keyof typeof SEARCH_ATTRIBUTES, string | null>>;

/** In the shape that Temporal's client and workflow code both take. */
export const searchAttributePairs = (attributes: Attributes) =>
  (Object.keys(attributes) as (keyof Attributes)[]).map((name) => ({
    key: { name: SEARCH_ATTRIBUTES[name], type: 'KEYWORD' as const },
    value: attributes[name] ?? null,
  }));

/** A new execution takes no empty attribute. */
export const initialSearchAttributes = (attributes: Attributes) =>
  searchAttributePairs(attributes).flatMap(({ key, value }) => (value === null ? [] : { key, value }));

/** What an outbox row can wake. `inbox` names a lane, `confirmation` a giver, `notices` and `schedules` nothing, and any other a row. */
export type WakeTarget =
  'inbox' | 'batch' | 'transfer' | 'confirmation' | 'reconciliation' | 'webhook' | 'notices' | 'schedules';

export const workflowIds = {
  batch: (kind: BatchKind, giver: string, batchId: number) =>
    `${kind.replace('_', '-')}/${giver}/${String(batchId)}`,
  transfer: (batchWorkflowId: string, customer: string) => `${batchWorkflowId}/${customer}`,
  confirmation: (giver: string) => `confirmation/${giver}`,
  reconciliation: (id: number) => `reconciliation/${String(id)}`,
  webhook: (id: number) => `webhook/${String(id)}`,
  inbox: (lane: number) => (lane === INBOX_LANES.members ? 'inbox/members' : 'inbox/customers'),
  notices: 'notices',
};

/** The inverse of `workflowIds.transfer`; null for an id that an operator made up. */
export function parseTransferWorkflowId(workflowId: string): { batchId: number; customer: string } | null {
  const [, batchId, customer] = /^[^/]+\/[^/]+\/(\d{1,15})\/(.+)$/.exec(workflowId) ?? [];
  return customer ? { batchId: Number(batchId), customer } : null;
}

export interface BatchInput {
  batchId: number;
}

export interface StartedChildren extends BatchInput {
  started: { transferId: number; version: number }[];
}

/** A run that has just started a page of children leaves it to the next to record that. */
export type ParentInput = BatchInput & Partial<StartedChildren>;

export interface TransferInput {
  transferId: number;
  view: TransferView;
}

/** What a child is told about its transfer. */
export interface TransferView {
  state: State;
  /** Grows with every change, so that a late or replayed signal is told from a new one. */
  version: number;
  receiver: string | null;
  problem: string | null;
  /** A duration, since a workflow's clock is not the business clock. */
  deadlineInMs: number | null;
}

/** A parent's batch, after a round of work. */
export interface Progress extends Due {
  /** For the search attribute: `approval`, `consent`, `running`, `finished`, or `manual` for groups. */
  state: string;
  details: string;
}

export interface Child extends TransferInput {
  workflowId: string;
  customer: string;
  giver: string;
}

/** An operator's `retry` signal. */
export interface RetryRequest {
  receiver: string | null;
  /** The same for a signal that a reset applies again. */
  signalId: string;
}

/** When a step wants to run again; null if only a wake-up can give it more to do. */
export interface Due {
  inMs: number | null;
}
