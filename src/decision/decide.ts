import type { Assignment, Decision, Obstacle, Situation, Subject } from '../domain/decision.js';
import { bestWithRoom, capObstacle, capsReached } from './constrain.js';
import { contenderOf, indexById, TIE, type Contender } from './contender.js';
import { Fallback, type Choice } from './fallback.js';
import { Filter, hardObstacle, type Survivors } from './filter.js';
import { takeTurn } from './rotation.js';
import { Scorer } from './score.js';

/** Decides the subjects in their order, each in the light of those before it. It changes neither argument. */
export function decide(situation: Situation, subjects: Subject[]): Decision {
  const contenders = situation.members.map(contenderOf);
  const decider = new Decider(situation, contenders);
  const assignments = subjects.map((subject) => decider.assign(subject));
  const rotation = contenders
    .filter(({ member, credit }) => credit !== member.rotation)
    .map(({ member, credit }) => ({ id: member.id, rotation: credit }));
  return { assignments, rotation };
}

class Decider {
  private readonly byId: Map<number, Contender>;
  private readonly filter: Filter;
  private readonly scorer: Scorer;
  private readonly fallback: Fallback;
  private readonly receiversByCompany = new Map<string, number[]>();

  constructor(
    private readonly situation: Situation,
    contenders: Contender[],
  ) {
    this.byId = indexById(contenders);
    this.filter = new Filter(situation, contenders);
    this.scorer = new Scorer(situation, this.filter.eligible);
    this.fallback = new Fallback(situation, this.filter.eligible);
  }

  assign(asked: Subject): Assignment {
    const subject = this.withCompanyReceivers(asked);
    const { receiver, basis } = subject.named ? this.byName(subject, subject.named) : this.byPolicy(subject);
    if (receiver) this.give(subject, receiver);
    return { subject, receiverId: receiver?.member.id ?? null, basis };
  }

  private byPolicy(subject: Subject): Choice {
    const survivors = this.filter.survivors(subject);
    const { field, contenders } = survivors;
    if (this.situation.policy.strategy === 'grab' && subject.mayOffer && contenders.length > 0) {
      return { receiver: null, basis: { by: 'offer', field } };
    }
    this.scorer.score(subject);
    const best = bestWithRoom(contenders);
    return this.pick(best, subject, survivors) ?? this.fallback.choose(subject, survivors);
  }

  private pick(best: Contender[], subject: Subject, { field, contenders }: Survivors): Choice | null {
    const { scorer } = this;
    const tied = scorer.ranksByLoad ? scorer.leastLoaded(best) : best;
    const topScore = best[0]?.score ?? 0;
    const receiver = takeTurn(tied, contenders, ({ score }) => Math.abs(score - topScore) <= TIE);
    if (!receiver) return null;
    const factors = scorer.factors.filter((factor) => scorer.degree(factor, receiver, subject) > 0);
    const tieBreak = scorer.ranksByLoad ? 'load' : 'rotation';
    const decidedBy = best.length === 1 && factors.length > 0 ? 'score' : tieBreak;
    return { receiver, basis: { by: 'ranking', field, decidedBy, factors } };
  }

  private byName(subject: Subject, { memberId, how, overrideCaps }: NonNullable<Subject['named']>): Choice {
    const blocked = (obstacle: Obstacle): Choice => ({
      receiver: null,
      basis: { by: 'blocked', memberId, obstacle },
    });
    const receiver = this.byId.get(memberId);
    if (!receiver) return blocked({ code: 'inactive' });
    const code = hardObstacle(this.situation, receiver.member, subject);
    if (code) return blocked({ code });
    const cap = capObstacle(receiver);
    if (cap && !overrideCaps) return blocked(cap);
    return { receiver, basis: { by: how, exceeds: capsReached(receiver) } };
  }

  private withCompanyReceivers(subject: Subject): Subject {
    const receivers = subject.company === null ? undefined : this.receiversByCompany.get(subject.company);
    return receivers
      ? { ...subject, relatedTo: [...new Set([...subject.relatedTo, ...receivers])] }
      : subject;
  }

  private give({ company }: Subject, receiver: Contender): void {
    receiver.given += 1;
    // Where the company does not count, its contacts scatter, and each would store a long list for nothing.
    if (company === null || !this.scorer.factors.includes('sameCompany')) return;
    const receivers = this.receiversByCompany.get(company) ?? [];
    if (!receivers.includes(receiver.member.id)) receivers.push(receiver.member.id);
    this.receiversByCompany.set(company, receivers);
  }
}
