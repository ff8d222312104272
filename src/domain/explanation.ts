import type { Basis, Factor, Field, Obstacle } from './decision.js';
import type { Attribute } from './policy.js';

/** Why one member did or did not get a subject. Salespeople read it, so it holds nothing of a colleague's. */
export type Explanation =
  | { outcome: 'received'; basis: Basis }
  /** They had not joined yet, or had departed. */
  | { outcome: 'absent' }
  | { outcome: 'by_hand'; how: 'named' | 'claimed' | 'sent_to_pool' }
  | { outcome: 'obstacle'; obstacle: Obstacle }
  /** `mismatch`: the rule takes them in, but they do not cover this attribute of the customer. */
  | { outcome: 'outside_field'; field: Field; mismatch: Attribute | null }
  | { outcome: 'may_claim' }
  /** `factors`: those on which they were behind. */
  | { outcome: 'outscored'; factors: Factor[] }
  | { outcome: 'busier' }
  | { outcome: 'not_their_turn' }
  /** At a cap like every candidate, and the round-robin fallback then dealt to somebody else. */
  | { outcome: 'not_their_fallback_turn'; obstacle: Obstacle };
