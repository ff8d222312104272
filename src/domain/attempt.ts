import type { State } from './states.js';
import type { Route } from './transfer.js';

/** WeCom reports customer transfers by giver, receiver and route only. */
export interface Pair {
  id: number;
  giverId: number;
  receiverId: number;
  route: Route;
}

/** What WeCom's results said of one customer and pair. */
export interface ResultSummary {
  /** Takeover times in milliseconds. */
  doneAt: number[];
  refused: number;
  receiverFull: number;
}

/** An attempt that was sent, or possibly sent, of a transfer that is still open. */
export interface SentAttempt<Answer = unknown> {
  id: number;
  transferId: number;
  batchId: number;
  subject: string;
  state: State;
  receiverId: number;
  /** WeCom may still carry it out. */
  live: boolean;
  sentAt: Date;
  /** The latest call, which may be a repeat. */
  calledAt: Date;
  accepted: boolean;
  /** It went unanswered and left no trace, so it waits to be sent again. */
  resend: boolean;
  /** How a repeated call was rejected. It counts only if the first call leaves no trace. */
  lateAnswer: Answer | null;
  /** The rows from before this attempt. */
  oldResults: ResultSummary | null;
  /** When an event last suggested that it has ended. */
  cuedAt: Date | null;
  failureCued: boolean;
  deadline: Date | null;
  /** Of a group: when its owner is to be read next. */
  notBefore: Date | null;
}
