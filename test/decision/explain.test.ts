import assert from 'node:assert/strict';
import { decide } from '../../src/decision/decide.js';
import { explanationText, obstacleText, reasonText } from '../../src/messages/decision.js';
import { explainAt, GIVER, member, situation, subject, subjects, supervisedBy } from './fixtures.js';

const wording = { kind: 'customer', departmentName: (id) => (id === 3 ? '华东销售部' : null) } as const;

/** What the member is told of the batch's last customer. */
const told = (given, memberId, batch = [subject()]) =>
  explanationText(explainAt(given, decide(given, batch), batch.length - 1, memberId), wording);

describe('explanations', () => {
  const pair = [member(1), member(2)];

  it('give a cap as it stood at that customer’s turn', () => {
    const given = situation([member(1, { load: { daily: 298 } }), member(2)]);
    assert.deepEqual(told(given, 1, subjects(3, { knownBy: [1] })), {
      zh: '该成员当天新增已达上限（300/300）。',
      en: 'This member had reached their daily cap on customers (300/300).',
    });
  });

  it('cover members who are not in the evidence', () => {
    assert.equal(told(situation(pair), 77).zh, '分配时该成员尚未加入或已经离职。');
    assert.equal(told(situation(pair), GIVER).zh, '该成员是该客户的原负责人。');
  });

  it('name the department or rule that left a member out', () => {
    const members = [member(1, { regions: ['east'] }), member(2, { departments: [5] })];
    const rules = [{ name: '属地', to: { same: ['region'] } }];
    assert.equal(told(situation(members), 2).zh, '该客户在「华东销售部」范围内分配，而该成员不在其中。');
    assert.equal(
      told(situation(members, { rules }), 2, [subject({ region: 'east' })]).zh,
      '该客户在规则「属地」范围内分配，而该成员与其地区不匹配。',
    );
  });

  it('tell score, load and rotation apart', () => {
    const busy = [member(1, { activeChats: 1 }), member(2, { activeChats: 9 })];
    assert.equal(
      told(situation(pair), 2, [subject({ knownBy: [1], relatedTo: [1, 2] })]).en,
      'This member was eligible, but a colleague scored higher for already following the customer.',
    );
    assert.match(told(situation(busy, { strategy: 'least_loaded' }), 2).en, /lighter load/);
    assert.match(told(situation(busy), 2).en, /turn in the rotation/);
  });

  it('say why the fallback passed a member over', () => {
    const capped = [1, 2].map((id) => member(id, { load: { daily: 300 } }));
    assert.equal(
      told(situation(capped), 2).zh,
      '该成员当天新增已达上限（300/300），兜底轮流分配时也未轮到。',
    );
    const boss = member(3, { departments: [5], load: { holding: 5000, daily: 300 } });
    const given = situation([...capped, boss], { fallback: ['supervisor', 'pool'] }, supervisedBy(3));
    assert.equal(told(given, 3).zh, '该成员在手数量已达上限（5000/5000）。');
  });

  it('say when a person chose', () => {
    const named = { memberId: 1, how: 'claimed', overrideCaps: false } as const;
    assert.equal(told(situation(pair), 2, [subject({ named })]).zh, '该客户已被其他成员领取。');
    assert.equal(told(situation(pair), 1, [subject({ named })]).zh, '由该成员领取。');
  });
});

describe('reasons', () => {
  const field = { by: 'department', department: 3 } as const;
  const reason = (basis, receiver: string | null = '李娜') => reasonText(basis, { ...wording, receiver });

  it('name the receiver, the field and what decided', () => {
    assert.deepEqual(reason({ by: 'ranking', field, decidedBy: 'score', factors: ['region', 'closeRate'] }), {
      zh: '分配给李娜：在「华东销售部」范围内尚有名额的同事中，得分最高（加分项：地区匹配、成交率）。',
      en: 'Assigned to 李娜, who scored highest among the available candidates in 华东销售部 (points for region match and close rate).',
    });
  });

  it('record the caps that a fallback exceeded', () => {
    assert.equal(
      reason({
        by: 'round_robin',
        field: { by: 'corp' },
        cause: 'all_over_cap',
        exceeds: ['perBatch', 'daily'],
      }).en,
      'Every candidate in the company had reached a cap, so this customer went to 李娜 by round-robin fallback, beyond their per-batch and daily caps.',
    );
  });

  it('give the pool a cause and a next step', () => {
    assert.equal(
      reason({ by: 'pool', field, cause: 'all_over_cap' }, null).zh,
      '「华东销售部」范围内的候选人均已达上限，该客户已进入公海，请主管指派接替人，或调高上限后领取。',
    );
    assert.equal(
      reason({ by: 'pool', field: { ...field, department: 8 }, cause: 'no_candidate' }, null).en,
      'Nobody in the department of that time was eligible, so this customer went to the pool; have a manager assign a receiver, or a colleague claim it.',
    );
  });

  it('speak of groups as groups', () => {
    const { zh } = obstacleText({ code: 'cap', cap: 'daily', used: 5, limit: 5 }, 'group');
    assert.equal(zh, '该成员的群聊当天新增已达上限（5/5）。');
  });
});
