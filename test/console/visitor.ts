/** A person at the console, in a real browser. */
import assert from 'node:assert/strict';
import type { Browser, Locator, Page } from 'playwright-core';
import { launchBrowser } from '../support/browser.js';
import type { World } from '../support/world.js';

export const DESKTOP = { viewport: { width: 1360, height: 860 } };
export const PHONE = {
  viewport: { width: 375, height: 740 },
  userAgent: 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) wxwork/4.1.20 MicroMessenger/7.0.1',
};

/** Call it in a `describe`. A test fails if a page throws, logs an error or breaks the content security policy. */
export function useBrowser() {
  let browser: Browser;
  let faults: string[];
  before(async function () {
    browser = await launchBrowser(this);
  });
  beforeEach(() => void (faults = []));
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(faults, []);
  });
  after(() => browser?.close());

  async function open(world: World, device: typeof DESKTOP) {
    // The device's zone and language differ from the policy's and the console's, and must not show.
    const context = await browser.newContext({
      ...device,
      baseURL: world.url,
      timezoneId: 'America/New_York',
      locale: 'en-US',
      reducedMotion: 'reduce',
    });
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (entry) => {
      // The browser logs each refusal of the API, and tests cause some on purpose.
      const isRefusal =
        entry.text().startsWith('Failed to load resource') && !entry.location().url.includes('/assets/');
      if (entry.type() === 'error' && !isRefusal) faults.push(entry.text());
    });
    return page;
  }

  async function signIn(world: World, userid: string, device = DESKTOP, path = '/') {
    const page = await open(world, device);
    await page.goto(`/auth/sign-in?returnTo=${encodeURIComponent(path)}`);
    await chooseInWeCom(page, userid);
    return page;
  }
  return { open, signIn };
}

export async function chooseInWeCom(page: Page, userid: string) {
  await page.locator(`a[href$="userid=${userid}"]`).click();
  await page.getByRole('navigation').first().waitFor();
}

type Within = Page | Locator;

export const see = (within: Within, text: string | RegExp) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

export const button = (within: Within, name: string) => within.getByRole('button', { name, exact: true });

export const dialog = (page: Page) => page.getByRole('dialog').last();

/** Presses a button of the dialog on top, and waits until that dialog has gone. */
export async function answer(page: Page, name: string) {
  const pressed = await button(dialog(page), name).elementHandle();
  await pressed!.click();
  await pressed!.waitForElementState('hidden');
}

export async function confirm(page: Page, name: string, within: Within = page) {
  await button(within, name).first().click();
  await answer(page, name);
}

export async function pick(select: Locator, label: string) {
  await select.click();
  await select
    .page()
    .locator('.ant-select-dropdown:visible .ant-select-item-option', { hasText: label })
    .last()
    .click();
}

export const goTo = (page: Page, name: string | RegExp) =>
  page.getByRole('navigation').getByRole('link', { name }).first().click();

/** A boss who is made an admin by `appointBoss`, a manager, and her three salespeople. */
export function smallCompany(sim: World['sim']) {
  const departments = [sim.addDepartment('华东销售部', { parentId: 1 })];
  sim.addMember('boss', { name: '周总', serving: false });
  sim.addMember('lead', { name: '林经理', departments, leads: departments, serving: false });
  for (const [userid, name] of Object.entries({ ann: '安然', bob: '白杨', cat: '陈曦' }))
    sim.addMember(userid, { name, departments });
  return (owner: string, ...names: string[]) =>
    names.flatMap((name) => sim.addCustomers(owner, 1, { name, tags: ['等级/重点'], addWay: 1 }));
}

export const appointBoss = (world: World) => world.patch('/v1/members/boss', { role: 'admin' });
