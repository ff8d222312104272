import assert from 'node:assert/strict';
import { decide } from '../../src/decision/decide.js';
import {
  countOf,
  member,
  receivers,
  receiversOf,
  situation,
  subject,
  subjects,
  supervisedBy,
} from './fixtures.js';

const field = { by: 'department', department: 3 };
const basisOf = (given, asked = subject()) => decide(given, [asked]).assignments[0].basis;

/** Runs batches of one customer, carrying the rotation over in `members` as the store does. */
function oneByOne(members, count) {
  return subjects(count).map((asked) => {
    const decision = decide(situation(members), [asked]);
    for (const { id, rotation } of decision.rotation)
      members.find((each) => each.id === id).rotation = rotation;
    return decision.assignments[0].receiverId;
  });
}

describe('scores', () => {
  for (const [factor, facts, asked] of [
    ['knowsCustomer', {}, { knownBy: [2] }],
    ['sameCompany', {}, { relatedTo: [2] }],
    ['region', { regions: ['华东'] }, { region: '华东' }],
    ['industry', { industries: ['Retail'] }, { industry: 'retail' }],
    ['language', { languages: ['en'] }, { language: 'EN' }],
    ['tier', { tiers: ['vip'] }, { tier: 'vip' }],
    ['closeRate', { closeRate: 0.3 }, {}],
  ] as [string, Record<string, unknown>, object][]) {
    it(`rank by ${factor} only while it has a weight`, () => {
      const weighing = (weight) =>
        situation([member(1), member(2, facts)], { weights: { [factor]: weight } });
      const [{ receiverId, basis }] = decide(weighing(1), [subject(asked)]).assignments;
      assert.equal(receiverId, 2);
      assert.deepEqual(basis, { by: 'ranking', field, decidedBy: 'score', factors: [factor] });
      assert.deepEqual(receivers(weighing(0), [subject(asked)]), [1]);
    });
  }

  it('add up by their weights', () => {
    const members = [member(1), member(2, { regions: ['east'] })];
    const batch = [subject({ knownBy: [1], relatedTo: [2], region: 'east' })];
    assert.deepEqual(receivers(situation(members), batch), [1]);
    assert.deepEqual(receivers(situation(members, { weights: { region: 1.5 } }), batch), [2]);
  });

  it('never exclude, and never lift a cap', () => {
    const given = situation([member(1), member(2, { caps: { daily: 2 } })]);
    assert.deepEqual(receivers(given, subjects(3, { knownBy: [2] })), [2, 2, 1]);
  });

  it('keep the contacts of one company together within a batch', () => {
    const batch = ['a', 'b', 'b', 'a', 'a'].map((company) => subject({ company }));
    const decision = decide(situation([member(1), member(2)]), batch);
    assert.deepEqual(receiversOf(decision), [1, 2, 2, 1, 1]);
    assert.deepEqual(
      decision.assignments.map((each) => each.subject.relatedTo),
      [[], [], [2], [1], [1]],
    );
  });
});

describe('rotation', () => {
  const team = () => [member(1, { weight: 3 }), member(2), member(3, { weight: 2 })];

  it('follows the weights, in one batch or in many', () => {
    const together = receivers(situation(team()), subjects(60));
    assert.deepEqual(
      [1, 2, 3].map((id) => countOf(together, id)),
      [30, 10, 20],
    );
    assert.deepEqual(oneByOne(team(), 60), together);
  });

  it('floods neither a newcomer nor somebody back from leave', () => {
    const members = [member(1), member(2), member(3, { leave: [{ from: '2027-01-01', to: '2027-01-31' }] })];
    oneByOne(members, 101);
    members[2].leave = [];
    const after = oneByOne([...members, member(4)], 8);
    assert.deepEqual(
      [1, 2, 3, 4].map((id) => countOf(after, id)),
      [2, 2, 2, 2],
    );
  });

  it('owes nobody a turn after all have filled up alike', () => {
    const members = [1, 2, 3, 4, 5].map((id) => member(id, { caps: { perBatch: 1 } }));
    const { rotation } = decide(situation(members), subjects(5));
    assert.deepEqual(
      rotation.filter((place) => Math.abs(place.rotation) > 1e-6),
      [],
    );
  });

  it('reports only the places that changed', () => {
    const given = situation([member(1), member(2), member(3, { accepting: false })]);
    assert.deepEqual(decide(given, subjects(1)).rotation, [
      { id: 1, rotation: -0.5 },
      { id: 2, rotation: 0.5 },
    ]);
  });
});

describe('strategies', () => {
  it('round_robin ignores scores and keeps within caps', () => {
    const given = situation([member(1), member(2, { caps: { perBatch: 2 } })], { strategy: 'round_robin' });
    assert.deepEqual(receivers(given, subjects(6, { knownBy: [2], company: 'a' })), [1, 2, 1, 2, 1, 1]);
  });

  it('least_loaded levels recent chats plus this batch, whatever is held', () => {
    const members = [
      member(1, { activeChats: 10 }),
      member(2, { activeChats: 2, load: { holding: 4000 } }),
      member(3, { activeChats: 2, load: { perBatch: 4 } }),
    ];
    const given = situation(members, { strategy: 'least_loaded' });
    const ids = receivers(given, subjects(15, { knownBy: [1] }));
    assert.deepEqual(
      [1, 2, 3].map((id) => countOf(ids, id)),
      [1, 9, 5],
    );
    assert.deepEqual(basisOf(given), { by: 'ranking', field, decidedBy: 'load', factors: [] });
  });

  it('least_loaded takes an unknown figure for the median', () => {
    const members = [member(1), member(2, { activeChats: 10 }), member(3, { activeChats: 20 })];
    const ids = receivers(situation(members, { strategy: 'least_loaded' }), subjects(9));
    assert.deepEqual(
      [1, 2, 3].map((id) => countOf(ids, id)),
      [2, 7, 0],
    );
  });

  it('grab offers what it may, and decides the rest by rules', () => {
    const given = situation([member(1), member(2)], { strategy: 'grab' });
    assert.deepEqual(basisOf(given, subject({ mayOffer: true })), { by: 'offer', field });
    assert.deepEqual(receivers(given, [subject({ knownBy: [2] })]), [2]);
    assert.equal(basisOf(given, subject({ mayOffer: true, failed: [1, 2] })).by, 'pool');
    assert.equal(basisOf(situation([member(1)]), subject({ mayOffer: true })).by, 'ranking');
  });

  for (const [strategy, expected] of Object.entries({
    rules: [2, 3],
    least_loaded: [2, 3],
    grab: [2, 3],
    round_robin: [1, 2],
  })) {
    it(`${strategy} gives groups to ${expected.join(' and ')}`, () => {
      const members = [1, 2, 3].map((id) => member(id, { activeChats: id * 10 }));
      const groups = [subject({ knownBy: [2], relatedTo: [3] }), subject({ relatedTo: [3] })];
      assert.deepEqual(receivers(situation(members, { strategy }, { kind: 'group' }), groups), expected);
    });
  }
});

describe('caps and the fallback', () => {
  it('assigns three of five customers when there is room for three, and pools two', () => {
    const members = [member(1, { load: { holding: 4998 } }), member(2, { load: { holding: 4999 } })];
    const decision = decide(situation(members), subjects(5));
    assert.deepEqual(receiversOf(decision), [1, 2, 1, null, null]);
    assert.deepEqual(decision.assignments[4].basis, { by: 'pool', field, cause: 'all_over_cap' });
  });

  it('deals past the per-batch and daily caps, up to the holding cap, then to the supervisor', () => {
    const members = [
      member(1, { caps: { perBatch: 1, daily: 2, holding: 3 } }),
      member(2, { departments: [5], caps: { perBatch: 1, holding: 2 } }),
    ];
    const { assignments } = decide(situation(members, {}, supervisedBy(2)), subjects(6));
    assert.deepEqual(
      assignments.map(({ receiverId, basis }) => [receiverId, basis.by, basis['exceeds']]),
      [
        [1, 'ranking', undefined],
        [1, 'round_robin', ['perBatch']],
        [1, 'round_robin', ['perBatch', 'daily']],
        [2, 'supervisor', []],
        [2, 'supervisor', ['perBatch']],
        [null, 'pool', undefined],
      ],
    );
  });

  it('follows the order of the chain', () => {
    const members = [member(1, { load: { daily: 300 } }), member(2, { departments: [5] })];
    const under = (fallback) => basisOf(situation(members, { fallback }, supervisedBy(2))).by;
    assert.equal(under(['supervisor', 'round_robin', 'pool']), 'supervisor');
    assert.equal(under(['pool']), 'pool');
  });

  it('passes over a supervisor who fails a hard condition', () => {
    const rules = [{ name: 'nobody', to: { departments: [4] } }];
    const under = (boss, asked = subject()) => basisOf(situation([boss], { rules }, supervisedBy(1)), asked);
    const outcome = { field: { by: 'rule', rule: 'nobody' }, cause: 'no_candidate' };
    assert.deepEqual(under(member(1)), { by: 'supervisor', ...outcome, exceeds: [] });
    assert.deepEqual(under(member(1, { canServe: false })), { by: 'pool', ...outcome });
    assert.deepEqual(under(member(1), subject({ failed: [1] })), { by: 'pool', ...outcome });
  });

  it('gives nothing to a member with a daily cap of 0, to whom it could never be sent', () => {
    assert.equal(basisOf(situation([member(1, { caps: { daily: 0 } })], {}, supervisedBy(1))).by, 'pool');
  });
});

describe('a named receiver', () => {
  const members = [
    member(1),
    member(2, { departments: [5], caps: { holding: 1 } }),
    member(3, { suspended: true }),
  ];
  const bases = (named, count = 1) =>
    decide(
      situation(members),
      subjects(count, { named: { how: 'named', overrideCaps: false, ...named } }),
    ).assignments.map(({ basis }) => basis);

  it('receives outside the field, up to a cap, and is never replaced', () => {
    assert.deepEqual(bases({ memberId: 2, how: 'claimed' }, 2), [
      { by: 'claimed', exceeds: [] },
      { by: 'blocked', memberId: 2, obstacle: { code: 'cap', cap: 'holding', used: 1, limit: 1 } },
    ]);
  });

  it('passes a cap on an override, but no hard condition', () => {
    assert.deepEqual(bases({ memberId: 2, overrideCaps: true }, 2)[1], { by: 'named', exceeds: ['holding'] });
    assert.deepEqual(bases({ memberId: 3, overrideCaps: true }), [
      { by: 'blocked', memberId: 3, obstacle: { code: 'suspended' } },
    ]);
  });

  it('is blocked after departing', () => {
    assert.deepEqual(bases({ memberId: 8 }), [
      { by: 'blocked', memberId: 8, obstacle: { code: 'inactive' } },
    ]);
  });
});
