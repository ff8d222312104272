export const ROLES = ['admin', 'manager', 'member'] as const;
export type Role = (typeof ROLES)[number];

/** Who is acting. The API decides what they may do; operations record it. */
export interface Actor {
  /** As the audit trail shows it: a userid, `key:NAME`, `temporal` or `system`. */
  name: string;
  role: Role;
  memberId: number | null;
}

export const SYSTEM: Actor = { name: 'system', role: 'admin', memberId: null };

/** Whoever signals or cancels a workflow; Temporal does not tell a workflow who that was. */
export const TEMPORAL_OPERATOR: Actor = { name: 'temporal', role: 'admin', memberId: null };

/** Who is calling the API. */
export interface Caller extends Actor {
  readOnly: boolean;
  /** The members whose business the caller may see: a manager's departments, a member alone. Null is all. */
  scope: number[] | null;
}

export const inScope = ({ scope }: Caller, memberId: number | null): boolean =>
  scope === null || (memberId !== null && scope.includes(memberId));
