import type { Candidate } from '../domain/decision.js';
import type { Attribute } from '../domain/policy.js';

/** A member with the running figures of one decision, so that the situation itself is never changed. */
export interface Contender {
  readonly member: Candidate;
  /** Their regions, industries, languages and tiers, folded. */
  readonly covers: Record<Attribute, Set<string>>;
  /** Subjects received in this decision so far. */
  given: number;
  /** How many subjects this decision may give them before they reach any cap. */
  readonly allowance: number;
  /** For the subject whose turn it is. */
  score: number;
  readonly weight: number;
  /** The turns that the rotation owes them; negative when they are ahead. */
  credit: number;
}

/** People type userids, tags and attributes, so letter case and outer spaces mean nothing. */
export const fold = (label: string): string => label.trim().toLowerCase();

export function contenderOf(member: Candidate): Contender {
  const { caps, load } = member;
  return {
    member,
    covers: {
      region: new Set(member.regions.map(fold)),
      industry: new Set(member.industries.map(fold)),
      language: new Set(member.languages.map(fold)),
      tier: new Set(member.tiers.map(fold)),
    },
    given: 0,
    allowance: Math.min(caps.holding - load.holding, caps.perBatch - load.perBatch, caps.daily - load.daily),
    score: 0,
    weight: member.weight,
    credit: member.rotation,
  };
}

export const indexById = (contenders: Contender[]): Map<number, Contender> =>
  new Map(contenders.map((contender) => [contender.member.id, contender]));

/** Lists each contender under every one of their keys, keeping their order. */
export function indexBy<Key>(
  contenders: Contender[],
  keysOf: (contender: Contender) => Set<Key>,
): Map<Key, Contender[]> {
  const index = new Map<Key, Contender[]>();
  for (const contender of contenders) {
    for (const key of keysOf(contender)) {
      const listed = index.get(key) ?? [];
      listed.push(contender);
      index.set(key, listed);
    }
  }
  return index;
}

/** Fractions added in another order differ in their last bits; figures closer than this are a tie. */
export const TIE = 1e-9;
