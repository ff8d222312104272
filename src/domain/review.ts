export const REVIEW_KINDS = [
  /** A transfer in the state `manual`. */
  'manual_transfer',
  /** A transfer has waited in the pool too long. */
  'pool_overdue',
  /** A member who cannot serve still holds customers or groups that nothing is moving. */
  'member_unavailable',
  /** Reconciliation: WeCom and we disagree on who owns a customer, or a group. */
  'customer_difference',
  'group_difference',
] as const;
export type ReviewKind = (typeof REVIEW_KINDS)[number];

export const REVIEW_ACTIONS = ['accept', 'retry', 'assign', 'pool', 'dismiss'] as const;
export type ReviewAction = (typeof REVIEW_ACTIONS)[number];
