import assert from 'node:assert/strict';
import sql, { raw } from 'sql-template-tag';
import { keyRoutes } from '../../src/api/routes/keys.js';
import { printLoginLink } from '../../src/cli/login.js';
import { MINUTE } from '../../src/domain/clock.js';
import { memberCaller } from '../../src/operations/access/roles.js';
import { getMember, getMembers } from '../../src/store/members.js';
import { printedBy, startSite, type Site, type Visitor } from './harness.js';

describe('signing in', () => {
  let site: Site;
  before(async () => {
    site = await startSite(keyRoutes);
    await site.addMember('Rep01', { name: '张伟' });
    await site.addMember('boss', { role: 'admin' });
  });
  after(() => site.stop());

  const me = (browser: Visitor) => browser.call('/v1/me');
  const stateFor = async (browser: Visitor) =>
    new URL((await browser.call('/auth/sign-in')).location).searchParams.get('state');
  const comeBack = async (browser: Visitor, code: string, state: string | null) =>
    (await browser.call(`/auth/callback?${new URLSearchParams({ code, state: state ?? '' })}`)).location;

  describe('through WeCom', () => {
    for (const [agent, page] of [
      ['Mozilla/5.0 wxwork/4.1.22 MicroMessenger/7.0.1', '/connect/oauth2/authorize'],
      ['Mozilla/5.0 Chrome/130', '/wwlogin/sso/login'],
    ]) {
      it(`goes by ${page} and returns to the page that was asked for`, async () => {
        const browser = site.visitor({ 'user-agent': agent });
        assert.equal(new URL((await browser.call('/auth/sign-in')).location).pathname, page);
        const earlier = site.visitor({ cookie: browser.cookie });

        const back = await site.passWeCom(browser, 'rep01', '?returnTo=/batches/7%3Fstate%3Dmanual');
        assert.equal(back.location, '/batches/7?state=manual');
        assert.match(back.setCookie, /^handover=.*; HttpOnly; SameSite=Lax$/);
        const { csrfToken, ...who } = (await me(browser)).json;
        assert.deepEqual(who, {
          userid: 'Rep01',
          name: '张伟',
          role: 'member',
          readOnly: false,
          demo: false,
        });
        assert.match(csrfToken, /^[\da-f]{64}$/);
        assert.equal((await me(earlier)).status, 401);
      });
    }

    it('returns only to a local path', async () => {
      for (const path of [
        'https://elsewhere.invalid',
        '//elsewhere.invalid',
        '/\\x.invalid',
        '/\t/x.invalid',
        'x',
      ]) {
        const back = await site.passWeCom(site.visitor(), 'Rep01', `?returnTo=${encodeURIComponent(path)}`);
        assert.equal(back.location, '/', path);
      }
    });

    it("refuses a state that is missing, another browser's or used", async () => {
      const [browser, other] = [site.visitor(), site.visitor()];
      const code = site.simulator.loginCode('Rep01');
      assert.equal(await comeBack(browser, code, null), '/sign-in?error=expired');
      const state = await stateFor(browser);
      assert.equal(await comeBack(browser, code, await stateFor(other)), '/sign-in?error=expired');
      assert.equal(await comeBack(browser, 'stale', state), '/sign-in?error=not_member');
      assert.equal(await comeBack(browser, code, state), '/sign-in?error=expired');
      assert.equal((await me(browser)).status, 401);
    });

    it('tells an outsider, a member out of sight and a WeCom outage apart', async () => {
      site.simulator.addMember('hidden', { hidden: true, silent: true });
      const attempt = async (userid: string, browser = site.visitor()) =>
        comeBack(browser, site.simulator.loginCode(userid), await stateFor(browser));
      assert.equal(await attempt('stranger'), '/sign-in?error=not_member');
      assert.equal(await attempt('OtherCorp/boss'), '/sign-in?error=not_member');
      assert.equal(await attempt('hidden'), '/sign-in?error=no_access');
      site.simulator.addFault({ kind: 'errcode', errcode: 50001, endpoint: 'auth/getuserinfo' });
      assert.equal(await attempt('Rep01'), '/sign-in?error=wecom_unavailable');
    });

    it('sets a Secure cookie when the public address is https', async () => {
      const secure = await startSite(keyRoutes, { publicUrl: 'https://handover.invalid' });
      try {
        await secure.addMember('Rep01');
        const browser = secure.visitor();
        assert.match((await secure.passWeCom(browser, 'Rep01')).setCookie, /^__Host-handover=.*; Secure/);
        assert.equal((await me(browser)).status, 200);
      } finally {
        await secure.stop();
      }
    });
  });

  describe('a session', () => {
    it('writes only with its own CSRF token', async () => {
      const [boss, other] = [await site.signIn('boss'), await site.signIn('boss')];
      const body = { name: 'from the console', access: 'read' };
      for (const token of ['', other.headers['x-csrf-token']]) {
        for (const path of ['/v1/keys', '/auth/sign-out']) {
          const reply = await boss.call(path, { method: 'POST', body, headers: { 'x-csrf-token': token } });
          assert.deepEqual([reply.status, reply.json.code], [403, 'bad_csrf_token']);
        }
      }
      assert.equal((await boss.post('/v1/keys', body)).status, 201);
    });

    it('ends at sign-out, and when its time is up', async () => {
      const [leaving, staying] = [await site.signIn('Rep01'), await site.signIn('Rep01')];
      assert.equal((await leaving.post('/auth/sign-out')).status, 204);
      assert.deepEqual([(await me(leaving)).status, (await me(staying)).status], [401, 200]);
      await site.db.run(sql`update sessions set expire = expire - interval '13 hours'`);
      assert.equal((await me(staying)).status, 401);
      await stateFor(site.visitor());
      assert.equal(await site.db.run(sql`select from sessions`), 1);
    });

    for (const [userid, change] of Object.entries({
      disabled: "status = 'disabled'",
      departed: "status = 'departed'",
      missing: "status = 'missing'",
      reported: 'reported_departed_at = now()',
    })) {
      it(`ends at once for a member who is ${userid}, who cannot sign in again`, async () => {
        const id = await site.addMember(userid);
        const browser = await site.signIn(userid);
        await site.db.run(sql`update members set ${raw(change)} where id = ${id}`);
        const { status, json } = await me(browser);
        assert.deepEqual([status, json.code], [401, 'access_ended']);
        assert.equal((await site.passWeCom(browser, userid)).location, '/sign-in?error=no_access');
      });
    }

    it('does not revive when the userid becomes active again', async () => {
      const id = await site.addMember('reused');
      const browser = await site.signIn('reused');
      await site.db.run(sql`update members set status_since = now() + interval '1 day' where id = ${id}`);
      assert.equal((await me(browser)).status, 401);
    });

    it("does not pass a leaver's role on to the next holder of the userid", async () => {
      const id = await site.addMember('reissued', { role: 'admin' });
      const roleAfter = async (status: string) => {
        for (const next of [status, 'active'])
          await site.db.run(sql`update members set status = ${next} where id = ${id}`);
        return (await me(await site.signIn('reissued'))).json.role;
      };
      assert.deepEqual([await roleAfter('disabled'), await roleAfter('departed')], ['admin', 'member']);
    });

    it('follows the role at each request', async () => {
      const id = await site.addMember('rising');
      const browser = await site.signIn('rising');
      const roles = [];
      for (const change of ["leads = '{1}'", "role = 'admin'", "role = 'member'"]) {
        await site.db.run(sql`update members set ${raw(change)} where id = ${id}`);
        roles.push((await me(browser)).json.role);
      }
      assert.deepEqual(roles, ['manager', 'admin', 'member']);
    });
  });

  it('gives a manager their departments and those below, leavers included, and whom they supervise', async () => {
    await site.db.run(
      sql`insert into departments (id, parent_id) values (10, 1), (11, 10), (12, 11), (20, 1)`,
    );
    const leader = await site.addMember('Leader', { departments: [11, 20], leads: [11] });
    const appointed = await site.addMember('appointed', { departments: [12], role: 'manager' });
    for (const [userid, department] of Object.entries({
      above: 10,
      leaver: 12,
      beside: 20,
      set: 20,
      direct: 20,
    })) {
      await site.addMember(userid, { departments: [department] });
    }
    await site.db.run(sql`update members set status = 'departed' where userid = 'leaver'`);
    await site.db.run(sql`update members set supervisor_id = ${leader} where userid = 'set'`);
    await site.db.run(sql`update members set direct_leader = 'leader' where userid = 'direct'`);

    const scopeOf = async (id: number) => {
      const { scope } = await memberCaller(site.db, await getMember(site.db, id));
      return (await getMembers(site.db, scope!)).map((member) => member.userid);
    };
    assert.deepEqual(await scopeOf(leader), ['Leader', 'appointed', 'leaver', 'set', 'direct']);
    assert.deepEqual(await scopeOf(appointed), ['appointed', 'leaver']);
  });

  describe('by a one-time link', () => {
    const newLink = (userid?: string) =>
      printedBy(() => printLoginLink(site.db, site.services.publicUrl, { userid }));
    afterEach(() => (site.clock.aheadMs = 0));

    it('survives a preview, and works once', async () => {
      const link = await newLink();
      const preview = await site.visitor().call(link);
      assert.deepEqual([preview.status, preview.setCookie], [200, '']);
      const action = new URL(/<form method="post" action="(.*?)"/.exec(preview.text)![1], link).href;

      const browsers = [site.visitor(), site.visitor()];
      const ends = await Promise.all(browsers.map(async (browser) => (await browser.post(action)).location));
      assert.deepEqual(ends.toSorted(), ['/', '/sign-in?error=bad_link']);
      const { userid, name, role } = (await me(browsers[ends.indexOf('/')])).json;
      assert.deepEqual([userid, name, role], [null, '管理员', 'admin']);
    });

    it('makes the member whom it names an admin', async () => {
      await site.addMember('first');
      const browser = site.visitor();
      await browser.post(await newLink('FIRST'));
      assert.equal((await me(browser)).json.userid, 'first');
      assert.equal((await me(await site.signIn('first'))).json.role, 'admin');
    });

    it('refuses a member who is unknown or cannot sign in', async () => {
      const id = await site.addMember('gone');
      await site.db.run(sql`update members set status = 'quit' where id = ${id}`);
      await assert.rejects(newLink('nobody'), { kind: 'invalid' });
      await assert.rejects(newLink('gone'), { code: 'cannot_sign_in' });
      assert.equal((await getMember(site.db, id)).role, null);
    });

    it('expires', async () => {
      const link = await newLink();
      site.clock.aheadMs = 16 * MINUTE;
      assert.equal((await site.visitor().post(link)).location, '/sign-in?error=bad_link');
    });

    it('keeps a token as text in its page', async () => {
      assert.doesNotMatch((await site.visitor().call('/auth/link?token="><b>')).text, /<b>/);
    });

    it('still works when failures have stopped other sign-ins from reaching WeCom', async () => {
      await Promise.all(Array.from({ length: 20 }, () => site.visitor().post('/auth/link?token=mistyped')));
      const asked = site.simulator.calls('auth/getuserinfo').length;
      assert.equal((await site.passWeCom(site.visitor(), 'Rep01')).location, '/sign-in?error=too_many');
      assert.equal(site.simulator.calls('auth/getuserinfo').length, asked);
      assert.equal((await site.visitor().post(await newLink())).location, '/');
    });
  });
});
