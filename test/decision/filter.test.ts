import assert from 'node:assert/strict';
import { fieldOf, hardObstacle } from '../../src/decision/filter.js';
import { GIVER, member, situation, subject } from './fixtures.js';

const idsIn = (given, asked = subject()) => fieldOf(given, asked).members.map(({ id }) => id);

describe('hard conditions', () => {
  const leave = (from, to) => ({ leave: [{ from, to }] });
  for (const [title, facts, expected] of [
    ['a member in good standing', {}, null],
    ['a disabled member', { status: 'disabled' }, 'inactive'],
    ['one who may not have customers', { canServe: false }, 'cannot_serve'],
    ['one who is not accepting', { accepting: false }, 'not_accepting'],
    ['a suspended member', { suspended: true }, 'suspended'],
    ['the giver, even when gone', { id: GIVER, status: 'quit' }, 'is_giver'],
    ['leave whose last day is today', leave('2027-01-01', '2027-01-05'), 'on_leave'],
    ['leave that begins by the takeover', leave('2027-01-06', '2027-01-20'), 'on_leave'],
    ['leave that ended yesterday', leave('2027-01-01', '2027-01-04'), null],
    ['leave that begins after the takeover', leave('2027-01-07', '2027-01-20'), null],
  ] as const) {
    it(`gives ${expected} for ${title}`, () => {
      assert.equal(hardObstacle(situation([]), member(1, facts)), expected);
    });
  }

  it('counts days of leave in the policy’s time zone', () => {
    const away = member(1, leave('2027-01-01', '2027-01-04'));
    assert.equal(hardObstacle(situation([], { timeZone: 'America/New_York' }), away), 'on_leave');
  });

  it('bars a receiver who failed, for that customer only', () => {
    assert.equal(hardObstacle(situation([]), member(1), subject({ failed: [1] })), 'already_failed');
    assert.equal(hardObstacle(situation([]), member(1), subject({ failed: [2] })), null);
  });
});

describe('the field without a rule', () => {
  const staff = [3, 6, 4, 5].map((department, index) => member(index + 1, { departments: [department] }));

  it('is the giver’s department with those below it, then each one above', () => {
    const fields = [[], [1, 2], [1, 2, 3], [1, 2, 3, 4]].map((failed) => {
      const { field, members } = fieldOf(situation(staff), subject({ failed }));
      return [field, members.map(({ id }) => id)];
    });
    assert.deepEqual(fields, [
      [{ by: 'department', department: 3 }, [1, 2]],
      [{ by: 'department', department: 2 }, [3]],
      [{ by: 'department', department: 1 }, [4]],
      [{ by: 'corp' }, []],
    ]);
  });

  it('is the corp when the policy says so, or the giver’s department is unknown', () => {
    const giver = { id: GIVER, departments: [], supervisorId: null };
    assert.deepEqual(idsIn(situation(staff, { receivers: 'corp' })), [1, 2, 3, 4]);
    assert.deepEqual(idsIn(situation(staff, {}, { giver })), [1, 2, 3, 4]);
  });

  it('survives a loop in the department tree, and lists a member of two departments once', () => {
    const departments = [
      { id: 3, parentId: 4 },
      { id: 4, parentId: 3 },
    ];
    assert.deepEqual(idsIn(situation([member(1, { departments: [3, 4] })], {}, { departments })), [1]);
  });
});

describe('rules', () => {
  const staff = [member(1), member(2, { departments: [5] }), member(3, { departments: [6] })];
  const under = (when, to: object = { members: ['USER2'] }, members = staff) =>
    situation(members, { rules: [{ name: 'Key accounts', when, to }] });

  for (const [attribute, coverage] of Object.entries({
    region: 'regions',
    industry: 'industries',
    language: 'languages',
    tier: 'tiers',
  })) {
    it(`match on ${attribute}, in any letter case`, () => {
      const given = under({ [attribute]: ['a', 'B'] });
      assert.deepEqual(idsIn(given, subject({ [attribute]: 'b' })), [2]);
      assert.deepEqual(idsIn(given, subject({ [attribute]: 'c' })), [1, 3]);
      assert.deepEqual(idsIn(given), [1, 3]);
    });

    it(`narrow to the same ${attribute}, if the customer’s is known`, () => {
      const members = [member(1, { [coverage]: ['x', 'Y'] }), member(2, { [coverage]: ['x'] }), member(3)];
      const given = under({}, { same: [attribute] }, members);
      assert.deepEqual(idsIn(given, subject({ [attribute]: 'y' })), [1]);
      assert.deepEqual(idsIn(given, subject({ [attribute]: 'z' })), []);
      assert.deepEqual(idsIn(given), [1, 2, 3]);
    });
  }

  it('need every condition, any one value of each, and nothing of an empty list', () => {
    const given = under({ tier: ['vip'], tags: ['续费', '大单'], region: [] });
    assert.deepEqual(idsIn(given, subject({ tier: 'vip', tags: ['其他', '大单'] })), [2]);
    assert.deepEqual(idsIn(given, subject({ tier: 'vip', tags: ['其他'] })), [1, 3]);
    assert.deepEqual(idsIn(given, subject({ tags: ['大单'] })), [1, 3]);
  });

  it('take named members and departments together, with the departments below', () => {
    assert.deepEqual(idsIn(under({}, { departments: [2] })), [1, 3]);
    assert.deepEqual(idsIn(under({}, { departments: [6], members: ['user2'] })), [2, 3]);
  });

  it('stop at the first that matches, even if it leaves nobody', () => {
    const rules = [
      { name: 'first', to: { members: ['user2'] } },
      { name: 'second', to: {} },
    ];
    assert.deepEqual(fieldOf(situation(staff, { rules }), subject({ failed: [2] })), {
      field: { by: 'rule', rule: 'first' },
      members: [],
    });
  });
});
