/** What people and programs ask of transfers, and what they are told back. */
import type { Assignment } from './decision.js';
import type { Attribute } from './policy.js';
import type { Refusal } from './refusal.js';
import type { HoldingKind, Skipped } from './transfer.js';

/** Which of the giver's customers or groups. A filter asks for any of its tags and all of its attributes. */
export type Selection =
  | { by: 'all' }
  | { by: 'ids'; ids: string[] }
  | { by: 'filter'; tags: string[]; attributes: Partial<Record<Attribute, string>> };

/** An in-service transfer of customers, or of groups. Members are named by userid. */
export interface HandoverRequest {
  kind: HoldingKind;
  from: string;
  to: string | null;
  selection: Selection;
  message: string | null;
  note: string | null;
  startAt: Date | null;
  consent: boolean;
  overrideCaps: boolean;
}

export interface Preview {
  kind: HoldingKind;
  giverId: number;
  assignments: Assignment[];
  /** `before` and `after` count holdings and reservations. */
  receivers: { memberId: number; gets: number; before: number; after: number }[];
  firstShardAt: Date | null;
  lastShardAt: Date | null;
  skipped: Skipped[];
}

export interface Rollback {
  /** Transfers that were taken back. WeCom and the customer never hear of them. */
  undone: number;
  /** Transfers that had gone to WeCom, which has no cancel call. */
  alreadySent: number;
}

/** What a person does about a transfer. */
export type Intervention =
  | { action: 'retry' | 'pool' | 'accept' }
  | { action: 'assign'; to: string; overrideCaps: boolean }
  | { action: 'dismiss'; note: string };

export interface InterventionResult {
  done: number[];
  refused: { transferId: number; refusal: Refusal }[];
}
