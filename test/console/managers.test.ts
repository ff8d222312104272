import assert from 'node:assert/strict';
import { until } from '../support/until.js';
import { inWorld, team } from '../support/world.js';
import {
  answer,
  appointBoss,
  button,
  confirm,
  dialog,
  DESKTOP,
  goTo,
  pick,
  see,
  smallCompany,
  useBrowser,
} from './visitor.js';

const HOSTILE = '<img src=x onerror=alert(1)>';

describe('the console, for managers on a desktop', () => {
  const { signIn } = useBrowser();

  const leavers = (sim) => {
    const add = smallCompany(sim);
    sim.addGroups('ann', 1, { name: '续约群' });
    return add('ann', '赵一', '钱二', HOSTILE);
  };
  it(
    'previews, redirects and approves a departure, then settles a refusal',
    inWorld({ corp: leavers, policy: { departures: { mode: 'approve' } } }, async (world) => {
      const [first, second] = world.fixture;
      world.sim.resign('ann');
      const [batch] = await Promise.all([world.batchOf('ann'), world.batchOf('ann', 'groups')]);
      const page = await signIn(world, 'lead', DESKTOP, `/batches/${batch.id}`);
      await see(page.getByRole('region', { name: '分配预览' }), '3 位客户');
      await see(page, HOSTILE);
      assert.match(
        (await page.getByRole('link', { name: /Temporal/ }).getAttribute('href'))!,
        /\/workflows\/departure/,
      );

      await button(page.getByRole('row', { name: '赵一' }), '指派').click();
      await pick(dialog(page).getByLabel('接替人', { exact: true }), '陈曦');
      await answer(page, '指派');

      await goTo(page, '概览');
      await page.getByRole('link', { name: /待我审批\s*2/ }).click();
      await page.getByRole('checkbox', { name: '全选本页' }).check();
      await button(page, '预览并批准所选').click();
      await answer(page, '批准 2 个批次');
      await world.untilCounts(batch, { initiated: 3 });
      await page.goto(`/batches/${batch.id}`);
      world.sim.refuse(second);
      world.sim.completeTakeovers();
      await see(page.getByRole('row', { name: '赵一' }), '已完成');
      assert.deepEqual(world.sim.followersOf(first), ['cat']);

      await button(page, '赵一').press('Enter');
      await see(dialog(page), '已发起 · 陈曦');
      await pick(dialog(page).getByLabel('为什么没分给某位同事？'), '白杨');
      await see(dialog(page).getByRole('status'), /指定/);
      await page.keyboard.press('Escape');
      await dialog(page).waitFor({ state: 'hidden' });
      const [download] = await Promise.all([page.waitForEvent('download'), button(page, '导出').click()]);
      assert.equal(download.suggestedFilename(), '安然的客户.xlsx');

      await goTo(page, /待处理/);
      await see(page, '客户拒绝了这次转接');
      await page.getByRole('checkbox', { name: '钱二' }).check();
      await confirm(page, '放入公海', page.getByRole('group', { name: '批量处理' }));
      await see(page, '没有需要你处理的事项');
      await goTo(page, '公海');
      await see(page, '钱二');
      const subjectOf = async (action) => (await world.list(`/v1/audit?action=${action}`))[0].subjectName;
      assert.deepEqual(await Promise.all(['batch.approved', 'transfer.assign'].map(subjectOf)), [
        '安然',
        '赵一',
      ]);

      await button(page, '指派').click();
      await pick(dialog(page).getByRole('combobox'), '陈曦');
      await answer(page, '指派');
      await see(page, '公海里暂时没有客户');
      assert.equal(await subjectOf('transfer.assign'), '钱二');
    }),
  );

  it(
    'hands over customers with their groups, and undoes it within the countdown',
    inWorld({ corp: leavers, policy: { timing: { undo: '10m' } } }, async (world) => {
      const page = await signIn(world, 'lead', DESKTOP, '/handover');
      await pick(page.getByLabel('原负责人'), '安然');
      await page.locator('#handover_groupsBy').getByText('全部').click();
      await pick(page.getByLabel('接替人', { exact: true }), '白杨');
      await button(page, '下一步：预览').click();
      await see(page, '续约群 → 白杨');
      assert.deepEqual(await world.list('/v1/batches'), []);

      await button(page, '确认交接').click();
      const customers = page.getByRole('article').filter({ hasText: '3 位客户' });
      await see(customers.getByRole('timer'), /^(10:00|09:\d\d)$/);
      await confirm(page, '撤回', customers);
      await see(dialog(page), '已撤回 3 条');
      await answer(page, '知道了');
      await confirm(page, '立即发起', page.getByRole('article').filter({ hasText: '1 个客户群' }));
      await world.untilCounts(await world.batchOf('ann', 'groups'), { completed: 1 });
      assert.deepEqual(world.sim.transfers(), []);
    }),
  );

  it(
    'lets an admin pause, finish the checklist, and change the policy, members and keys',
    inWorld({ corp: leavers, policy: null }, async (world) => {
      await appointBoss(world);
      const page = await signIn(world, 'boss');
      await confirm(page, '暂停转接');
      await see(page, '管理员已暂停发起转接');
      await button(page, '恢复转接').click();
      await confirm(page, '开启自动继承');
      await see(page, '客户自动分配');
      assert.equal((await world.get('/v1/status')).paused, false);

      await goTo(page, '分配策略');
      await page.getByLabel('客户持有上限').fill('1');
      await see(page.getByRole('region', { name: '效果预览' }), /^进入公海$/);
      assert.equal((await world.get('/v1/policy')).caps.holding, 5000);
      await button(page, '添加规则').click();
      await pick(page.getByLabel('成员', { exact: true }), '白杨');
      await button(page, '保存并生效').click();
      await see(page, '第 3 版');
      const { caps, rules } = await world.get('/v1/policy');
      assert.deepEqual([caps.holding, rules], [1, [{ name: '新规则', when: {}, to: { members: ['bob'] } }]]);
      await page.getByText('历史版本').click();
      await see(page, '分配规则、客户持有上限');
      await confirm(page, '恢复此版');
      await until('the cap is back', async () => (await world.get('/v1/policy')).caps.holding === 5000);

      await goTo(page, '成员');
      await button(page.getByRole('row', { name: '白杨' }), '编辑').click();
      await dialog(page).getByLabel('每日上限').fill('7');
      await answer(page, '保存');
      await button(page, '按部门设置').click();
      await pick(dialog(page).getByLabel('部门', { exact: true }), '华东销售部');
      await answer(page, '保存');
      await button(page, '导入 / 导出').click();
      const upload = (csv: string) =>
        page
          .locator('input[type=file]')
          .setInputFiles({ name: 'members.csv', mimeType: 'text/csv', buffer: Buffer.from(csv) });
      await upload('userid,weight\nbob,2\ncat,很多\n');
      await see(dialog(page).getByRole('table'), '第 3 行');
      await upload('userid,weight\nbob,2\n');
      await see(dialog(page), '1 → 2');
      await answer(page, '确认导入');
      const bob = await world.get('/v1/members/bob');
      assert.deepEqual([bob.caps, bob.accepting, bob.weight], [{ daily: 7 }, false, 2]);

      await goTo(page, '接口密钥');
      await button(page, '新建密钥').click();
      await dialog(page).getByLabel('名称').fill('报表');
      await page.keyboard.press('Enter');
      const authorization = `Bearer ${await dialog(page).locator('code').innerText()}`;
      await answer(page, '我已保存');
      assert.equal((await world.get('/v1/me', { authorization })).readOnly, true);
      await confirm(page, '吊销');
      assert.equal((await world.request('GET', '/v1/me', undefined, { authorization })).status, 401);
      await goTo(page, '操作日志');
      await see(page.getByRole('row', { name: '吊销密钥' }), '周总');
    }),
  );

  it(
    'charts the first twenty receivers of a large batch, and the rest on request',
    inWorld(
      {
        corp(sim) {
          sim.addMember('boss', { name: '周总', serving: false });
          team(sim, { customers: 60, colleagues: 60 });
        },
        policy: { departures: { hold: '1h' } },
      },
      async (world) => {
        await appointBoss(world);
        world.sim.resign('leaver');
        const batch = await world.batchOf('leaver');
        await until(
          'all are decided',
          async () => (await world.get(`/v1/batches/${batch.id}`)).receivers.length === 60,
        );
        const page = await signIn(world, 'boss', DESKTOP, `/batches/${batch.id}`);
        const counts = page.locator('figure.chart').getByText('1', { exact: true });
        await until('twenty are shown', async () => (await counts.count()) === 20);
        await button(page, '显示全部 60 人').click();
        await until('all are shown', async () => (await counts.count()) === 60);
      },
    ),
  );
});
