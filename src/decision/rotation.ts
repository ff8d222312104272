import { TIE, type Contender } from './contender.js';

/**
 * Smooth weighted round robin: everyone in the tie earns their weight's share of one turn, and whoever is
 * then owed most takes the turn and pays for it. Nobody outside the tie builds up credit, so a newcomer
 * starts level at 0 and an absence earns nothing. Null when nobody is in the tie.
 *
 * A peer whom a cap or their load has taken out of the tie still works off their debt. Otherwise, of
 * members who fill up one after another, the last would be owed turns although all got the same.
 *
 * `tied` is a selection from `field`, in the same order.
 */
export function takeTurn(
  tied: Contender[],
  field: Contender[],
  isPeer: (contender: Contender) => boolean = () => true,
): Contender | null {
  let [next] = tied;
  if (!next) return null;
  const debtors = debtorsOutside(tied, field).filter(isPeer);
  if (tied.length + debtors.length === 1) return next;

  const turnPerWeight = 1 / (weightOf(tied) + weightOf(debtors));
  for (const debtor of debtors) debtor.credit += debtor.weight * turnPerWeight;
  let toBeat = -Infinity;
  for (const contender of tied) {
    const credit = (contender.credit += contender.weight * turnPerWeight);
    if (credit <= toBeat) continue;
    next = contender;
    toBeat = credit + TIE;
  }
  next.credit -= 1;
  return next;
}

function weightOf(contenders: Contender[]): number {
  let total = 0;
  for (const { weight } of contenders) total += weight;
  return total;
}

function debtorsOutside(tied: Contender[], field: Contender[]): Contender[] {
  const debtors: Contender[] = [];
  if (tied.length === field.length) return debtors;
  let position = 0;
  for (const contender of field) {
    if (contender === tied[position]) position += 1;
    else if (contender.credit < -TIE) debtors.push(contender);
  }
  return debtors;
}
