import { TIE, type Contender } from './contender.js';

/**
 * Smooth weighted round robin: everyone in the tie earns their weight's share of one turn, and whoever is
 * then owed most takes the turn and pays for it. Credit is earned only in a tie, so a newcomer starts
 * level at 0 and an absence builds up nothing. Null when nobody is in the tie.
 */
export function takeTurn(tied: Contender[]): Contender | null {
  if (tied.length <= 1) return tied[0] ?? null;
  const sharePerWeight = 1 / tied.reduce((sum, { weight }) => sum + weight, 0);
  const next = tied.reduce((mostOwed, contender) => {
    return owed(contender) > owed(mostOwed) + TIE ? contender : mostOwed;
  });
  for (const contender of tied) contender.credit = owed(contender);
  next.credit -= 1;
  return next;

  function owed({ credit, weight }: Contender): number {
    return credit + weight * sharePerWeight;
  }
}
