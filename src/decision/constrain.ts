/** Stage 3: the caps, applied after scoring and never inside the score. */
import type { Obstacle } from '../domain/decision.js';
import type { Caps } from '../domain/policy.js';
import { TIE, type Contender } from './contender.js';

const CAPS = ['holding', 'perBatch', 'daily'] as const;

/** The caps that one more subject would exceed, the strictest first. */
export const capsReached = ({ member, given }: Contender): (keyof Caps)[] =>
  CAPS.filter((cap) => member.load[cap] + given >= member.caps[cap]);

export function capObstacle(contender: Contender, cap = capsReached(contender)[0]): Obstacle | null {
  if (!cap) return null;
  const { member, given } = contender;
  return { code: 'cap', cap, used: member.load[cap] + given, limit: member.caps[cap] };
}

/** Those with the highest score among the contenders who have room under every cap. */
export function bestWithRoom(scored: Contender[]): Contender[] {
  let top = -Infinity;
  let tied = 0;
  const isBest = ({ score, given, allowance }: Contender) => score >= top - TIE && given < allowance;
  for (const contender of scored) {
    if (!isBest(contender)) continue;
    if (contender.score > top + TIE) [top, tied] = [contender.score, 0];
    tied += 1;
  }
  // Often all tie, and a copy of a whole corp for each customer would be most of the work.
  return tied === scored.length ? scored : scored.filter(isBest);
}
