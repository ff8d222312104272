import type { Assignment, Situation, Subject } from '../domain/decision.js';
import type { Explanation } from '../domain/explanation.js';
import { capObstacle } from './constrain.js';
import { contenderOf, indexById, TIE, type Contender } from './contender.js';
import { firmCap } from './fallback.js';
import { Filter, hardObstacle } from './filter.js';
import { Scorer } from './score.js';

/** What is stored of a decision for one of its subjects. */
export interface Evidence {
  situation: Situation;
  assignment: Assignment;
  /** Who got each earlier subject of the same decision. */
  earlierReceivers: (number | null)[];
}

/** Why a member did or did not get the subject: the first stage that stopped them, as things stood then. */
export function explain(evidence: Evidence, memberId: number): Explanation {
  const { situation, assignment } = evidence;
  const { subject, receiverId, basis } = assignment;
  if (memberId === receiverId) return { outcome: 'received', basis };
  if (memberId === situation.giver.id) return { outcome: 'obstacle', obstacle: { code: 'is_giver' } };
  if (basis.by === 'blocked') {
    return basis.memberId === memberId
      ? { outcome: 'obstacle', obstacle: basis.obstacle }
      : { outcome: 'by_hand', how: subject.named?.how ?? 'named' };
  }
  if (!('field' in basis)) return { outcome: 'by_hand', how: basis.by };

  const contenders = contendersAtItsTurn(evidence);
  const contender = contenders.get(memberId);
  if (!contender) return { outcome: 'absent' };
  const code = hardObstacle(situation, contender.member, subject);
  if (code) return { outcome: 'obstacle', obstacle: { code } };

  const filter = new Filter(situation, [...contenders.values()]);
  const isInField = filter.survivors(subject).contenders.includes(contender);
  if (!isInField && !wasAskedAsSupervisor(evidence, memberId)) {
    return { outcome: 'outside_field', field: basis.field, mismatch: filter.mismatch(contender, subject) };
  }

  const firm = firmCap(contender);
  const obstacle = firm ? capObstacle(contender, firm) : capObstacle(contender);
  if (obstacle) {
    const wasDealtAmong = basis.by === 'round_robin' && !firm;
    return { outcome: wasDealtAmong ? 'not_their_fallback_turn' : 'obstacle', obstacle };
  }

  // Somebody in the field had room, so the subject was either ranked or put up for claiming.
  const receiver = receiverId === null ? undefined : contenders.get(receiverId);
  if (!receiver) return { outcome: 'may_claim' };
  return whyBehind(new Scorer(situation, filter.eligible), subject, contender, receiver);
}

function contendersAtItsTurn({ situation, earlierReceivers }: Evidence): Map<number, Contender> {
  const contenders = indexById(situation.members.map(contenderOf));
  for (const id of earlierReceivers) {
    const receiver = id === null ? undefined : contenders.get(id);
    if (receiver) receiver.given += 1;
  }
  return contenders;
}

function wasAskedAsSupervisor({ situation, assignment: { basis } }: Evidence, memberId: number): boolean {
  const { giver, policy } = situation;
  const steps: string[] = policy.fallback;
  const earlierSteps = steps.includes(basis.by) ? steps.slice(0, steps.indexOf(basis.by)) : [];
  return memberId === giver.supervisorId && earlierSteps.includes('supervisor');
}

function whyBehind(scorer: Scorer, subject: Subject, contender: Contender, receiver: Contender): Explanation {
  scorer.score(subject);
  if (contender.score < receiver.score - TIE) {
    const factors = scorer.factors.filter(
      (factor) => scorer.degree(factor, contender, subject) < scorer.degree(factor, receiver, subject),
    );
    return { outcome: 'outscored', factors };
  }
  const isBusier = scorer.ranksByLoad && scorer.load(contender) > scorer.load(receiver) + TIE;
  return { outcome: isBusier ? 'busier' : 'not_their_turn' };
}
