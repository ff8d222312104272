import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decide } from '../../src/decision/decide.js';
import { fieldOf, hardObstacle } from '../../src/decision/filter.js';
import { STRATEGIES } from '../../src/domain/policy.js';
import { explanationText } from '../../src/messages/decision.js';
import {
  countOf,
  explainAt,
  member,
  receivers,
  receiversOf,
  situation,
  subject,
  subjects,
  supervisedBy,
} from './fixtures.js';

const CAPS = ['holding', 'perBatch', 'daily'] as const;
const IDS = [1, 2, 3, 4, 5, 6, 7];

const upTo = (max) => fc.integer({ min: 0, max });
const mostly = (usual, rare) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 9 }, { arbitrary: rare, weight: 1 });
const seldom = (usual, rare) => mostly(usual, fc.constant(rare));
const record = (model) => fc.record(model, { noNullPrototype: true });
const figures = (max) => record({ holding: upTo(max * 2), perBatch: upTo(max), daily: upTo(max) });
const anId = fc.constantFrom(...IDS);
const someIds = fc.subarray(IDS, { maxLength: 2 });
const aLabel = fc.constantFrom(null, 'a', 'b');
const labels = fc.subarray(['a', 'b']);
const aStrategy = fc.constantFrom(...STRATEGIES);

const aMember = record({
  status: seldom('active', 'disabled'),
  canServe: seldom(true, false),
  accepting: seldom(true, false),
  suspended: seldom(false, true),
  leave: seldom([], [{ from: '2027-01-06', to: '2027-01-09' }]),
  departments: fc.subarray([3, 4, 5, 6], { minLength: 1 }),
  regions: labels,
  tiers: labels,
  weight: fc.constantFrom(0.5, 1, 3),
  closeRate: fc.constantFrom(null, 0.1, 0.3),
  activeChats: fc.option(upTo(3)),
  caps: figures(8),
  load: figures(2),
});

const aRule = record({
  name: fc.constant('rule'),
  when: record({ tier: labels, tags: labels }),
  to: record({
    members: someIds.map((ids) => ids.map((id) => `USER${id}`)),
    departments: fc.subarray([2, 5]),
    same: fc.subarray(['region', 'tier']),
  }),
});

const aPolicy = record({
  strategy: aStrategy,
  receivers: fc.constantFrom('department', 'corp'),
  rules: fc.array(aRule, { maxLength: 2 }),
  weights: record({ region: upTo(2), tier: upTo(1), closeRate: upTo(1) }),
  fallback: fc.shuffledSubarray(['round_robin', 'supervisor']).map((steps) => [...steps, 'pool']),
});

const aSituation = fc
  .tuple(fc.array(aMember, { maxLength: 6, size: 'max' }), aPolicy, anId, seldom('customer', 'group'))
  .map(([members, policy, supervisorId, kind]) =>
    situation(
      members.map((facts, index) => member(index + 1, facts)),
      policy,
      { ...supervisedBy(supervisorId), kind },
    ),
  );

const aSubject = record({
  region: aLabel,
  tier: aLabel,
  company: aLabel,
  tags: labels,
  knownBy: someIds,
  relatedTo: someIds,
  failed: mostly([], someIds),
  mayOffer: fc.boolean(),
  named: mostly(null, record({ memberId: anId, how: fc.constant('named'), overrideCaps: fc.boolean() })),
}).map(subject);

function always(title, check) {
  it(title, () => {
    const batches = fc.array(aSubject, { maxLength: 20, size: 'max' });
    const property = fc.property(aSituation, batches, (given, batch) => {
      check(given, decide(given, batch), batch);
    });
    fc.assert(property, { seed: 20270105, numRuns: 200 });
  }).timeout(30_000);
}

const usedBefore = (decision, index, candidate, cap) =>
  candidate.load[cap] + countOf(receiversOf(decision).slice(0, index), candidate.id);

const reachedBefore = (decision, index, candidate) =>
  CAPS.filter((cap) => usedBefore(decision, index, candidate, cap) >= candidate.caps[cap]);

describe('any decision', () => {
  always('gives every subject a receiver or an explicit fallback', (given, decision, batch) => {
    assert.equal(decision.assignments.length, batch.length);
    decision.assignments.forEach(({ receiverId, basis }, index) => {
      assert.equal(receiverId === null, ['pool', 'offer', 'blocked'].includes(basis.by));
      if (!('cause' in basis)) return;
      const { members } = fieldOf(given, batch[index]);
      assert.equal(basis.cause, members.length === 0 ? 'no_candidate' : 'all_over_cap');
      assert.ok(members.every((each) => reachedBefore(decision, index, each).length > 0));
    });
  });

  always('gives nothing to a filtered member', (given, { assignments }) => {
    for (const { subject: asked, receiverId, basis } of assignments.filter((each) => each.receiverId)) {
      const receiver = given.members[receiverId - 1];
      assert.equal(hardObstacle(given, receiver, asked), null);
      if (asked.named) assert.equal(receiverId, asked.named.memberId);
      else if (basis.by === 'supervisor') assert.equal(receiverId, given.giver.supervisorId);
      else assert.ok(fieldOf(given, asked).members.includes(receiver));
    }
  });

  always('keeps the caps, and records each that a fallback or an override exceeds', (given, decision) => {
    decision.assignments.forEach(({ subject: asked, receiverId, basis }, index) => {
      if (receiverId === null) return;
      const exceeded = reachedBefore(decision, index, given.members[receiverId - 1]);
      assert.deepEqual(basis.exceeds ?? [], exceeded);
      if (asked.named?.overrideCaps) return;
      assert.ok(asked.named ? exceeded.length === 0 : !exceeded.includes('holding'));
    });
  });

  always('is the same for the same input, which it leaves unchanged', (given, decision, batch) => {
    const copies = structuredClone([given, batch]);
    assert.deepEqual(decide(copies[0], copies[1]), decision);
    assert.deepEqual(copies, [given, batch]);
  });

  always('is explained truly to every member, in one sentence', (given, decision) => {
    decision.assignments.forEach(({ subject: asked, receiverId, basis }, index) => {
      const field = fieldOf(given, asked).members;
      for (const id of IDS) {
        const candidate = given.members[id - 1];
        const hasRoom = field.includes(candidate) && reachedBefore(decision, index, candidate).length === 0;
        const why = explainAt(given, decision, index, id);
        const obstacleHolds = () =>
          why['obstacle'].code === 'cap'
            ? reachedBefore(decision, index, candidate).includes(why['obstacle'].cap) &&
              why['obstacle'].used === usedBefore(decision, index, candidate, why['obstacle'].cap)
            : why['obstacle'].code === (candidate ? hardObstacle(given, candidate, asked) : 'inactive');
        const holds = {
          received: () => id === receiverId,
          absent: () => !candidate,
          by_hand: () => asked.named.memberId !== id,
          obstacle: obstacleHolds,
          outside_field: () => !field.includes(candidate) && !hardObstacle(given, candidate, asked),
          may_claim: () => hasRoom && basis.by === 'offer',
          outscored: () =>
            hasRoom &&
            why['factors'].length > 0 &&
            why['factors'].every((each) => basis.factors.includes(each)),
          busier: () => hasRoom && basis.decidedBy === 'load',
          not_their_turn: () => hasRoom && ['rotation', 'load'].includes(basis.decidedBy),
          not_their_fallback_turn: () => basis.by === 'round_robin' && obstacleHolds(),
        };
        assert.ok(holds[why.outcome](), JSON.stringify({ index, id, why }));
        assert.equal(why.outcome === 'received', id === receiverId);
        const { zh, en } = explanationText(why, { kind: given.kind, departmentName: () => null });
        assert.match(zh, /^[^。]+。$/);
        assert.match(en, /^[A-Z][^.]+\.$/);
        assert.doesNotMatch(zh + en, /undefined|null|\[object/);
      }
    });
  });

  it('gives equal members shares that differ by at most one, in the fallback too', () => {
    const others = fc.array(aMember, { maxLength: 3 });
    const property = fc.property(aStrategy, aMember, others, upTo(60), (strategy, twin, rest, count) => {
      const members = [twin, twin, twin, ...rest].map((facts, index) => member(index + 1, facts));
      const ids = receivers(situation(members, { strategy }), subjects(count));
      const shares = [1, 2, 3].map((id) => countOf(ids, id));
      assert.ok(Math.max(...shares) - Math.min(...shares) <= 1, shares.join());
    });
    fc.assert(property, { seed: 20270105, numRuns: 500 });
  }).timeout(30_000);
});
