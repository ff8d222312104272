import assert from 'node:assert/strict';
import { DateTime } from 'luxon';
import { until } from '../support/until.js';
import { inWorld } from '../support/world.js';
import {
  button,
  chooseInWeCom,
  confirm,
  goTo,
  PHONE,
  pick,
  see,
  smallCompany,
  useBrowser,
} from './visitor.js';

const SCRIPT_BUDGET = 350_000;

describe('the console, for salespeople on a phone', () => {
  const { open, signIn } = useBrowser();
  const corp = (sim) => smallCompany(sim)('ann', '赵一', '钱二', '孙三');

  it(
    'follows a notice to a light first page, accepts, reads the brief, follows up and claims',
    inWorld({ corp, policy: { timing: { undo: '10m' } } }, async (world) => {
      const [first, second, third] = world.fixture;
      const handOver = (customer, terms) =>
        world.post('/v1/in-service-transfers', { from: 'ann', customers: [customer], ...terms });
      await world.post(`/v1/customers/${first}/follow-ups`, { author: 'ann', text: '下周要演示' });
      const offered = await handOver(first, { to: 'bob', consent: true, note: '正在谈续约' });
      const [pooled] = await world.transfersOf(await handOver(second, { to: 'cat' }));
      await world.post(`/v1/transfers/${pooled.id}/pool`);
      await handOver(third, { to: 'cat' });

      const page = await open(world, PHONE);
      const scripts = new Map<string, Promise<{ responseBodySize: number }>>();
      page.on('requestfinished', (request) => {
        if (request.resourceType() === 'script' && !scripts.has(request.url()))
          scripts.set(request.url(), request.sizes());
      });
      await page.goto('/me/incoming', { waitUntil: 'commit' });
      await chooseInWeCom(page, 'bob');
      await see(page, '正在谈续约');
      await see(page, '赵一');
      const bytes = (await Promise.all(scripts.values())).reduce(
        (sum, { responseBodySize }) => sum + responseBodySize,
        0,
      );
      assert.ok(bytes > 100_000 && bytes < SCRIPT_BUDGET, `${bytes} bytes of script`);

      const { actsFor } = await (await page.request.get(`/v1/batches/${offered.id}`)).json();
      assert.deepEqual(actsFor, { giver: false, receiver: true });
      await button(page, '同意接收').click();
      await until('bob has agreed', async () => (await world.get(`/v1/batches/${offered.id}`)).gate === null);
      await page.getByRole('link', { name: /赵一/ }).click();
      for (const fact of ['正在谈续约', '重点', '扫描二维码', '下周要演示']) await see(page, fact);
      const { sendAt } = await world.get(`/v1/batches/${offered.id}`);
      await see(page, DateTime.fromISO(sendAt, { zone: 'Asia/Shanghai' }).toFormat('HH:mm'));
      await page.getByRole('textbox').fill('已打过招呼');
      await button(page, '添加跟进').click();
      await see(page.getByRole('listitem').filter({ hasText: '已打过招呼' }), '白杨');

      await goTo(page, '公海');
      await button(page, '领取').click();
      await see(page, '公海里暂时没有客户');
      assert.equal((await world.get(`/v1/transfers/${pooled.id}`)).to, 'bob');

      await goTo(page, '更多');
      await goTo(page, '为什么没分给我');
      await button(page.getByRole('listitem').filter({ hasText: '孙三' }), '查看原因').click();
      await see(page.getByRole('status'), /指定/);
      assert.doesNotMatch(await page.locator('main').innerText(), /陈曦/);
    }),
  );

  it(
    'hands over their own customers, is declined, and sets their leave',
    inWorld({ corp, policy: { inService: { memberNeedsApproval: false } } }, async (world) => {
      const page = await signIn(world, 'ann', PHONE, '/me/requests');
      await see(page, '你还没有交出过客户');
      await page.getByRole('link', { name: '发起交接' }).click();
      await page.getByText('逐个挑选').first().click();
      await page.getByRole('checkbox', { name: '钱二' }).check();
      await pick(page.getByLabel('接替人', { exact: true }), '白杨');
      await page.getByLabel('先征得接替人同意').check();
      assert.equal(await page.getByText('允许超出接替人的上限').count(), 0);
      await button(page, '下一步：预览').click();
      await see(page, '钱二 → 白杨');
      await button(page, '确认交接').click();
      await see(page, '等待接替人同意');

      await confirm(await signIn(world, 'bob', PHONE), '拒绝');
      await goTo(page, '我交出的');
      await see(page, '已撤回 1');

      await goTo(page, '更多');
      await goTo(page, '我的休假');
      await button(page, '添加休假').click();
      async function enterDay(label: string, day: string) {
        await page.getByLabel(label).click();
        await page.getByLabel(label).fill(day);
        await page.locator(`.ant-picker-dropdown:visible td[title="${day}"]`).click();
      }
      await enterDay('第一天', '2099-05-07');
      await enterDay('最后一天', '2099-05-01');
      await button(page, '保存').click();
      await see(page.getByRole('alert'), /结束/);
      await enterDay('最后一天', '2099-05-09');
      await button(page, '保存').click();
      await see(page, '已保存');
      assert.deepEqual((await world.get('/v1/members/ann')).leave, [
        { from: '2099-05-07', to: '2099-05-09' },
      ]);
    }),
  );
});
