import type { Basis, Obstacle } from './decision.js';
import type { State, WaitingFor } from './states.js';

export const BATCH_KINDS = ['departure', 'in_service', 'groups'] as const;
export type BatchKind = (typeof BATCH_KINDS)[number];

/** Which of WeCom's two families of calls carries a transfer. */
export type Route = 'resigned' | 'on_job';

/** What moves: one customer–member relation, or one group chat. */
export type HoldingKind = 'customer' | 'group';

export const holdingKindOf = (batch: { kind: BatchKind }): HoldingKind =>
  batch.kind === 'groups' ? 'group' : 'customer';

export interface Batch {
  id: number;
  kind: BatchKind;
  /** `resigned` for a leaver's customers and groups, `on_job` for what somebody asked for. */
  route: Route;
  giverId: number;
  /** The named receiver; without one, the policy decides. */
  receiverId: number | null;
  workflowId: string;
  departedAt: Date | null;
  /** The answer that the batch waits for before anything is sent. */
  gate: 'approval' | 'consent' | null;
  gateCause: GateCause | null;
  answerBy: Date | null;
  needsConsent: boolean;
  startAt: Date | null;
  /** The end of the undo window. Null behind a gate. */
  sendAt: Date | null;
  message: string | null;
  note: string | null;
  /** What the request named and the up-front check left out. */
  skipped: Skipped[];
  createdBy: string;
  createdAt: Date;
  finishedAt: Date | null;
}

/** Where a batch stands on its way to being sent: behind a gate, or held until `sendAt`. */
export type Stage = Pick<Batch, 'gate' | 'gateCause' | 'answerBy' | 'sendAt'>;

export type GateCause = 'policy' | 'before_installation' | 'burst' | 'rolled_back' | 'asked_by_member';

export type OwnWait = Extract<WaitingFor, 'claim' | 'daily_limit' | 'other_transfer' | 'slot'>;

export interface Transfer {
  id: number;
  batchId: number;
  giverId: number;
  /** The `external_userid` or the `chat_id`. */
  subject: string;
  kind: HoldingKind;
  route: Route;
  state: State;
  /** The transfer target while the transfer is open; the new owner once it is completed. */
  receiverId: number | null;
  /** A receiver whom a person chose, and who is never replaced silently. */
  namedReceiverId: number | null;
  overrideCaps: boolean;
  failedReceivers: number[];
  attemptsSpent: number;
  basis: Basis | null;
  problem: Problem | null;
  deadline: Date | null;
  pooledAt: Date | null;
  /** Under `grab`, when the claiming ends. */
  claimUntil: Date | null;
  /** A wait of its own. The waits of its batch are derived when it is read. */
  waitingFor: OwnWait | null;
  /** When WeCom first put it off. */
  deferredSince: Date | null;
  version: number;
}

export const PLAIN_PROBLEMS = [
  // Another receiver may mend these.
  'receiver_full',
  'receiver_unverified',
  'receiver_not_activated',
  'receiver_unavailable',
  'receiver_rejected',
  // A person must look.
  'receiver_left_after_sending',
  'attempts_used_up',
  'customer_refused',
  'still_waiting',
  'no_record',
  'results_unreadable',
  'reported_gone',
  'other_transfer',
  'giver_not_resigned',
  'giver_unavailable',
  'on_job_limit',
  'not_accepted',
  'wecom_error',
  'workflow_cancelled',
  // These end a transfer.
  'gone',
  'customer_left',
  'moved_elsewhere',
  'rolled_back',
  'declined',
  'unanswered',
  'joined_departure',
  'dismissed',
  // The up-front check finds these, as well as `on_job_limit` and `customer_left`.
  'not_givers',
  'already_moving',
] as const;
export type PlainProblem = (typeof PLAIN_PROBLEMS)[number];

/** Why a transfer failed, ended or was never made. */
export type Problem =
  { code: PlainProblem; errcode?: number } | { code: 'receiver_blocked'; obstacle: Obstacle };

export interface Skipped {
  subject: string;
  problem: Problem;
}
