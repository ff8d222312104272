import type { Role } from './actor.js';
import type { Leave } from './calendar.js';
import type { Caps } from './policy.js';

/**
 * `missing` is deleted or out of the app's sight: WeCom answers the same for both. `quit` is WeCom's
 * status 5. Only WeCom's unassigned list, or a group awaiting inheritance, makes a member `departed`.
 */
export const MEMBER_STATUSES = [
  'active',
  'disabled',
  'not_activated',
  'quit',
  'missing',
  'departed',
] as const;
export type MemberStatus = (typeof MEMBER_STATUSES)[number];

export interface Member {
  id: number;
  userid: string;
  name: string;
  status: MemberStatus;
  /** When we learnt of this status. */
  statusSince: Date;
  /** The main department first. */
  departments: number[];
  /** The departments that WeCom says this member leads. */
  leads: number[];
  /** Within WeCom's 客户联系 scope. */
  canServe: boolean;
  accepting: boolean;
  /** An HR system said that they left. They receive nobody until a person sets `accepting` again. */
  reportedDepartedAt: Date | null;
  suspendedUntil: Date | null;
  suspendedFor: SuspensionCause | null;
  regions: string[];
  industries: string[];
  languages: string[];
  tiers: string[];
  leave: Leave[];
  weight: number;
  closeRate: number | null;
  /** Their own caps, over the policy's. */
  caps: Partial<Caps>;
  /** Set here by a person; without it, WeCom's direct leader and then the department's leader serve. */
  supervisorId: number | null;
  directLeader: string | null;
  /** Set here by a person; without it, a department's leader is a manager and anyone else a member. */
  role: Role | null;
  /** Customers owned now. */
  holding: number;
  activeChats: number | null;
  activeChatsAt: Date | null;
  rotation: number;
}

export const SUSPENSION_CAUSES = ['full', 'unverified', 'not_activated', 'maybe_renamed'] as const;
export type SuspensionCause = (typeof SUSPENSION_CAUSES)[number];

export interface Department {
  id: number;
  parentId: number | null;
  name: string | null;
}
