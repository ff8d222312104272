/** Stage 2: soft conditions. A score ranks and never excludes, and it knows nothing of the caps. */
import type { Factor, Situation, Subject } from '../domain/decision.js';
import { ATTRIBUTES, type Attribute, type Policy } from '../domain/policy.js';
import { fold, indexBy, indexById, TIE, type Contender } from './contender.js';

const RELATIONS = ['knowsCustomer', 'sameCompany'] as const;
const FACTORS = [...RELATIONS, ...ATTRIBUTES, 'closeRate'] as const;

/** The factors that a member either meets or does not. */
type Match = Exclude<Factor, 'closeRate'>;

function factorsInForce({ kind, policy }: Situation): readonly Factor[] {
  if (policy.strategy === 'round_robin') return [];
  if (kind === 'group') return RELATIONS;
  return policy.strategy === 'least_loaded' ? [] : FACTORS;
}

export class Scorer {
  readonly factors: Factor[];
  readonly ranksByLoad: boolean;
  private readonly matches: Match[];
  private readonly weights: Policy['weights'];
  private readonly byId: Map<number, Contender>;
  private readonly byCoverage: Map<Attribute, Map<string, Contender[]>>;
  /** Stands in for an unknown figure, which as 0 would draw the whole batch and as infinity none of it. */
  private readonly typicalChats: number;
  private toReset: Contender[][];

  constructor(situation: Situation, eligible: Contender[]) {
    this.weights = situation.policy.weights;
    this.factors = factorsInForce(situation).filter((factor) => this.weights[factor] > 0);
    this.matches = this.factors.filter((factor) => factor !== 'closeRate');
    this.ranksByLoad = situation.policy.strategy === 'least_loaded';
    this.byId = indexById(eligible);
    this.toReset = [eligible];
    this.byCoverage = new Map(
      ATTRIBUTES.map((attribute) => [attribute, indexBy(eligible, ({ covers }) => covers[attribute])]),
    );
    this.typicalChats = median(eligible.flatMap(({ member }) => member.activeChats ?? []));
  }

  /** Sets everyone's `score`. It visits only those who meet a factor, or just did, which keeps a large corp quick. */
  score(subject: Subject): void {
    const closeRateWeight = this.factors.includes('closeRate') ? this.weights.closeRate : 0;
    for (const contenders of this.toReset) {
      for (const contender of contenders)
        contender.score = closeRateWeight * (contender.member.closeRate ?? 0);
    }
    this.toReset = this.matches.map((factor) => {
      const contenders = this.meeting(factor, subject);
      const weight = this.weights[factor];
      for (const contender of contenders) contender.score += weight;
      return contenders;
    });
  }

  /** How far a contender meets a factor, from 0 to 1. */
  degree(factor: Factor, contender: Contender, subject: Subject): number {
    if (factor === 'closeRate') return contender.member.closeRate ?? 0;
    return this.meeting(factor, subject).includes(contender) ? 1 : 0;
  }

  load({ member, given }: Contender): number {
    return (member.activeChats ?? this.typicalChats) + member.load.perBatch + given;
  }

  leastLoaded(contenders: Contender[]): Contender[] {
    let least = Infinity;
    for (const contender of contenders) least = Math.min(least, this.load(contender));
    return contenders.filter((contender) => this.load(contender) <= least + TIE);
  }

  private meeting(factor: Match, subject: Subject): Contender[] {
    if (factor === 'knowsCustomer') return this.withIds(subject.knownBy);
    if (factor === 'sameCompany') return this.withIds(subject.relatedTo);
    return this.byCoverage.get(factor)?.get(fold(subject[factor] ?? '')) ?? [];
  }

  private withIds(ids: number[]): Contender[] {
    return [...new Set(ids)].flatMap((id) => this.byId.get(id) ?? []);
  }
}

function median(figures: number[]): number {
  const sorted = figures.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}
