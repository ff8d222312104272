import assert from 'node:assert/strict';
import { DEFAULT_POLICY } from '../../src/domain/policy.js';
import { draftPolicy } from '../../src/operations/policy.js';
import { NOW, pluck, useCorp } from './corp.js';

describe('the policy', () => {
  const corp = useCorp();
  const ruleFor = (member: string) => ({ rules: [{ name: 'vip', to: { members: [member] } }] });

  it('merges a patch into a new version, and wakes what runs', async () => {
    await corp.startTransfer();
    const mergePatch = corp.as('key', { 'content-type': 'application/merge-patch+json' });
    const { body } = await mergePatch.patch('/v1/policy', { caps: { daily: 7 } });
    assert.deepEqual(body, {
      ...DEFAULT_POLICY,
      caps: { ...DEFAULT_POLICY.caps, daily: 7 },
      version: 2,
      author: 'key:crm',
      authorName: null,
      createdAt: NOW.toISOString(),
    });
    assert.deepEqual(await corp.query('select target from outbox order by 1'), [
      { target: 'batch' },
      { target: 'schedules' },
    ]);
    assert.equal((await corp.patch('/v1/policy', body)).body.version, 3);
    assert.deepEqual(
      (await corp.patch('/v1/policy', { caps: { daily: null } })).body.caps,
      DEFAULT_POLICY.caps,
    );
  });

  it('loses none of several patches at once', async () => {
    const weights = { region: 1, industry: 2, language: 3, tier: 4, closeRate: 5 };
    await Promise.all(
      Object.entries(weights).map(([key, value]) => corp.patch('/v1/policy', { weights: { [key]: value } })),
    );
    const { body } = await corp.get('/v1/policy');
    assert.deepEqual([body.version, body.weights], [6, { ...DEFAULT_POLICY.weights, ...weights }]);
  });

  it('refuses what is unknown or malformed with its path, in both languages', async () => {
    const cases: [object, string][] = [
      [ruleFor('nobody'), 'rules[0].to.members[0]'],
      [ruleFor('gone'), 'rules[0].to.members[0]'],
      [{ rules: [{ name: 'a', to: { departments: [2, 99] } }] }, 'rules[0].to.departments[1]'],
      [{ rules: [{ name: 'a', when: { tags: ['无'] }, to: {} }] }, 'rules[0].when.tags[0]'],
      [{ tagGroups: { area: 'region' } }, 'tagGroups.area'],
      [{ caps: { weekly: 1 } }, 'caps.weekly'],
      [{ caps: { constructor: 1, daily: 1 } }, 'caps.constructor'],
      [{ caps: { daily: -1 } }, 'caps.daily'],
      [{ timing: { poll: 'soon' } }, 'timing.poll'],
    ];
    for (const [patch, path] of cases) {
      const { status, body } = await corp.as('key', { 'accept-language': 'zh' }).patch('/v1/policy', patch);
      assert.deepEqual([status, body.errors[0].field], [400, path]);
      assert.match(body.errors[0].detail, /\p{Script=Han}/u);
    }
    assert.equal((await corp.get('/v1/policy')).body.version, 1);
  });

  it('lets a member who left since block neither another change nor a restore', async () => {
    await corp.patch('/v1/policy', ruleFor('LISI'));
    await corp.query(`update members set status = 'departed' where userid = 'lisi'`);
    assert.equal((await corp.patch('/v1/policy', { maxAttempts: 5 })).status, 200);
    await corp.patch('/v1/policy', { rules: [] });

    const { body } = await corp.post('/v1/policy/versions/2/restore');
    assert.deepEqual([body.version, body.maxAttempts, body.rules[0].to.members], [5, 3, ['LISI']]);
    assert.equal((await corp.post('/v1/policy/versions/9/restore')).status, 404);
    const first = await corp.get('/v1/policy/versions?limit=3');
    const rest = await corp.get(`/v1/policy/versions?cursor=${first.body.nextCursor}`);
    assert.deepEqual(
      [pluck(first, 'version'), pluck(rest, 'version')],
      [
        [5, 4, 3],
        [2, 1],
      ],
    );
  });

  it('makes a draft without saving it', async () => {
    assert.equal((await draftPolicy(corp.db, { strategy: 'grab' })).strategy, 'grab');
    assert.equal((await corp.get('/v1/policy')).body.strategy, 'rules');
  });
});
