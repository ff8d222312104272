import { decide } from '../../src/decision/decide.js';
import { explain } from '../../src/decision/explain.js';
import type { Candidate, Decision, Situation, Subject } from '../../src/domain/decision.js';
import { policySchema } from '../../src/domain/policy.js';

export const GIVER = 9999;

/** 1 ─┬─ 2 ─┬─ 3 (the giver's) ── 6
 *     │     └─ 4
 *     └─ 5 */
const DEPARTMENTS = [
  [1, null],
  [2, 1],
  [3, 2],
  [4, 2],
  [5, 1],
  [6, 3],
].map(([id, parentId]) => ({ id, parentId }));

export const member = (id: number, { caps, load, ...facts }: Record<string, unknown> = {}): Candidate => ({
  id,
  userid: `user${id}`,
  status: 'active',
  departments: [3],
  canServe: true,
  accepting: true,
  regions: [],
  industries: [],
  languages: [],
  tiers: [],
  weight: 1,
  closeRate: null,
  leave: [],
  suspended: false,
  caps: { holding: 5000, perBatch: 200, daily: 300, ...(caps as object) },
  load: { holding: 0, perBatch: 0, daily: 0, ...(load as object) },
  activeChats: null,
  rotation: 0,
  ...facts,
});

export const subject = (facts: Partial<Subject> = {}): Subject => ({
  id: 'customer',
  region: null,
  industry: null,
  language: null,
  tier: null,
  tags: [],
  company: null,
  knownBy: [],
  relatedTo: [],
  failed: [],
  mayOffer: false,
  named: null,
  ...facts,
});

export const subjects = (count: number, facts: Partial<Subject> = {}) =>
  Array.from({ length: count }, (_, index) => subject({ id: `customer${index}`, ...facts }));

export const situation = (members: Candidate[], policy = {}, facts: Partial<Situation> = {}): Situation => ({
  kind: 'customer',
  policy: policySchema.parse(policy),
  at: '2027-01-05T02:00:00.000Z',
  takeoverAt: '2027-01-06T02:00:00.000Z',
  giver: { id: GIVER, departments: [3], supervisorId: null },
  departments: DEPARTMENTS,
  members,
  ...facts,
});

export const supervisedBy = (supervisorId: number) => ({
  giver: { id: GIVER, departments: [3], supervisorId },
});

export const receiversOf = ({ assignments }: Decision) => assignments.map(({ receiverId }) => receiverId);

export const receivers = (given: Situation, batch: Subject[]) => receiversOf(decide(given, batch));

export const countOf = (ids: (number | null)[], id: number) => ids.filter((each) => each === id).length;

/** Through JSON, as the evidence is stored. */
export function explainAt(given: Situation, decision: Decision, index: number, memberId: number) {
  const evidence = {
    situation: given,
    assignment: decision.assignments[index],
    earlierReceivers: receiversOf(decision).slice(0, index),
  };
  return explain(JSON.parse(JSON.stringify(evidence)), memberId);
}
