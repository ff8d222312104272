import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { SIGN_IN_FAILURES } from '../../src/messages/access.js';
import { until } from '../support/until.js';
import { startWorld, type World } from '../support/world.js';
import {
  appointBoss,
  button,
  chooseInWeCom,
  DESKTOP,
  goTo,
  PHONE,
  see,
  smallCompany,
  useBrowser,
} from './visitor.js';

/** Names of products, and the commands and addresses that the checklist quotes. */
const LATIN_BY_RIGHT = /Temporal|English|handover doctor|http:\S+/g;

const menuOf = (page: Page) =>
  page.locator('nav a').evaluateAll((links) => links.map((link) => link.getAttribute('href')!));

async function settled(page: Page) {
  await page.locator('main h1:visible').waitFor();
  await until('all is loaded', async () => (await page.locator('.ant-skeleton').count()) === 0);
}

describe("the console's pages", () => {
  const { open, signIn } = useBrowser();
  let world: World;
  let records: string[];

  before(async () => {
    world = await startWorld({
      corp: (sim) => smallCompany(sim)('ann', '赵一', '钱二'),
      policy: { departures: { mode: 'approve' } },
    });
    await appointBoss(world);
    const batch = await world.post('/v1/in-service-transfers', { from: 'ann', to: 'bob', all: true });
    await world.untilCounts(batch, { initiated: 2 });
    world.sim.refuse(world.fixture[1]);
    world.sim.completeTakeovers();
    await world.untilCounts(batch, { completed: 1, manual: 1 });
    const [{ id }] = await world.transfersOf(batch);
    records = [`/batches/${batch.id}`, `/customers/${world.fixture[0]}`, `/me/incoming/${id}`];
  });
  after(() => world?.close());

  it('each speak Chinese alone, and fit a desktop and a phone', async () => {
    const page = await signIn(world, 'boss');
    const menu = await menuOf(page);
    assert.equal(menu.length, 16);
    for (const path of [...menu, ...records]) {
      if (menu.includes(path)) {
        await page.locator(`nav a[href="${path}"]`).click();
        await page.locator(`nav a[href="${path}"][aria-current]`).waitFor();
      } else await page.goto(path);
      await settled(page);
      for (const { viewport } of [PHONE, DESKTOP]) {
        await page.setViewportSize(viewport);
        await page.locator(viewport === PHONE.viewport ? '.tabbar' : '.sidebar').waitFor();
        await until(`${path} fits`, () =>
          page.locator('html').evaluate((html) => html.scrollWidth <= html.clientWidth),
        );
        assert.doesNotMatch(
          (await page.locator('body').innerText()).replace(LATIN_BY_RIGHT, ''),
          /[a-z]{2}/i,
          path,
        );
      }
      assert.equal(await page.locator('.ant-alert-error').count(), 0, path);
    }
  });

  it('are offered by role', async () => {
    const member = await signIn(world, 'cat', DESKTOP, '/policy');
    await see(member, '你没有权限查看此页面');
    const own = ['/pool', '/handover', '/customers', '/me/incoming', '/me/requests', '/me/leave', '/me/why'];
    assert.deepEqual(await menuOf(member), own);

    const manager = await signIn(world, 'lead');
    await see(manager, '进行中的批次');
    const more = (await menuOf(manager)).filter((path) => !own.includes(path));
    assert.deepEqual(more, ['/overview', '/batches', '/reviews', '/policy', '/members']);
    assert.equal(await manager.getByText(/暂停转接|上线清单|演示环境/).count(), 0);
  });

  it('show that they load, say what failed, and recover', async () => {
    const page = await signIn(world, 'lead', DESKTOP, '/batches/999');
    await see(page.getByRole('alert'), '批次');
    const asked = new Promise<any>((resolve) => void page.route('**/v1/reviews?*', resolve, { times: 1 }));
    await goTo(page, /待处理/);
    const request = await asked;
    await page.getByRole('status', { name: '加载中' }).waitFor();
    await page.context().setOffline(true);
    await request.abort();
    await see(page.getByRole('alert'), '无法连接服务器');
    await page.context().setOffline(false);
    await see(page, '客户拒绝了这次转接');
  });

  it('sign in and out by keyboard, explain a failure, and speak English on request', async () => {
    const page = await open(world, DESKTOP);
    await page.goto('/sign-in?error=no_access');
    await see(page, SIGN_IN_FAILURES.no_access.zh);
    await page.goto('/reviews');
    await page.getByRole('link', { name: '使用企业微信登录' }).press('Enter');
    await chooseInWeCom(page, 'lead');
    await page.keyboard.press('Tab');
    assert.equal(await page.locator(':focus').innerText(), '跳到正文');

    await button(page, 'English').press('Enter');
    await see(page, 'The customer refused the transfer.');
    await button(page, 'Sign out').press('Enter');
    await see(page, 'Sign in with WeCom');
    assert.equal((await page.request.get('/v1/me')).status(), 401);
  });

  it('come compressed and cached for good, behind a page that is never cached', async () => {
    const page = await fetch(`${world.url}/batches/1`);
    assert.equal(page.headers.get('cache-control'), 'no-cache');
    const [script] = /\/assets\/[^"]+\.js/.exec(await page.text())!;
    const { headers } = await fetch(world.url + script);
    assert.match(headers.get('cache-control')!, /immutable/);
    assert.match(headers.get('content-encoding')!, /gzip|br/);
    for (const path of ['/assets/gone.js', '/v1/nothing', '/demo/members'])
      assert.equal((await fetch(world.url + path)).status, 404, path);
  });
});
