/** What the decision module reads and returns. All of it is plain JSON, because it is stored as evidence. */
import type { Leave } from './calendar.js';
import type { Member } from './member.js';
import type { Attribute, Caps, Policy } from './policy.js';
import type { HoldingKind } from './transfer.js';

export interface Candidate extends Pick<
  Member,
  | 'id'
  | 'userid'
  | 'status'
  | 'departments'
  | 'canServe'
  | 'accepting'
  | 'regions'
  | 'industries'
  | 'languages'
  | 'tiers'
  | 'weight'
  | 'closeRate'
> {
  leave: Leave[];
  suspended: boolean;
  /** The caps in force for this kind of holding. */
  caps: Caps;
  /** What counts against each cap before this decision, reservations included. */
  load: Caps;
  /** Chats a day of late; null if WeCom could not say. */
  activeChats: number | null;
  /** Their place in the weighted rotation, as the last decision left it. 0 for a newcomer. */
  rotation: number;
}

export interface Situation {
  kind: HoldingKind;
  policy: Policy;
  /** ISO instants: when sending may begin, and when the receiver is expected to take over. */
  at: string;
  takeoverAt: string;
  giver: { id: number; departments: number[]; supervisorId: number | null };
  departments: { id: number; parentId: number | null }[];
  /** In id order. Members who have departed are left out. */
  members: Candidate[];
}

/** A customer or group that needs a receiver. */
export interface Subject extends Record<Attribute, string | null> {
  id: string;
  tags: string[];
  /** Opaque; equal for contacts of one company. Null for groups. */
  company: string | null;
  /** Members other than the giver who follow this customer, or are in this group. */
  knownBy: number[];
  /** Members who have or are receiving this company's other contacts, or this group's customers. */
  relatedTo: number[];
  /** Receivers who have already failed for it. */
  failed: number[];
  /** Under `grab`: it may be put up for claiming, since it has not been yet and the batch is small. */
  mayOffer: boolean;
  /** A person chose the receiver, so only the hard conditions and the caps apply. */
  named: { memberId: number; how: 'named' | 'claimed'; overrideCaps: boolean } | null;
}

export type HardObstacle =
  'inactive' | 'cannot_serve' | 'not_accepting' | 'suspended' | 'on_leave' | 'is_giver' | 'already_failed';

/** What stops a member from receiving. */
export type Obstacle = { code: HardObstacle } | { code: 'cap'; cap: keyof Caps; used: number; limit: number };

export type Factor = keyof Policy['weights'];

/** Where the candidates came from. */
export type Field = { by: 'rule'; rule: string } | { by: 'department'; department: number } | { by: 'corp' };

/** Why a subject went where it did; enough for its one-sentence reason. */
export type Basis =
  | { by: 'ranking'; field: Field; decidedBy: 'score' | 'load' | 'rotation'; factors: Factor[] }
  | { by: 'round_robin' | 'supervisor'; field: Field; cause: FallbackCause; exceeds: (keyof Caps)[] }
  | { by: 'pool'; field: Field; cause: FallbackCause }
  | { by: 'offer'; field: Field }
  | { by: 'named' | 'claimed'; exceeds: (keyof Caps)[] }
  | { by: 'blocked'; memberId: number; obstacle: Obstacle }
  | { by: 'sent_to_pool' };

export type FallbackCause = 'no_candidate' | 'all_over_cap';

export interface Assignment {
  /** As it stood when its turn came: `relatedTo` includes who got its company's contacts just before. */
  subject: Subject;
  /** Null for the pool, an offer, and a named receiver who is blocked. */
  receiverId: number | null;
  basis: Basis;
}

export interface Decision {
  /** In the order of the subjects. */
  assignments: Assignment[];
  /** The new place in the rotation of each member whose place changed. */
  rotation: { id: number; rotation: number }[];
}
