import assert from 'node:assert/strict';
import sql, { raw } from 'sql-template-tag';
import { ROUTES } from '../../src/api/routes/index.js';
import { startSite, type Site, type Visitor } from './harness.js';
import { EXPECTED, type Business } from './routeTable.js';

const RANK = { member: 1, manager: 2, admin: 3 };
const NO_SUCH_ID = 999_999;
const routes = Object.entries(EXPECTED).map(([name, expected]) => {
  const [method, path] = name.split(' ');
  return { name, method, path, ...expected };
});
type Route = (typeof routes)[number];

// `member` and `peer` work for `manager` in the east; `outsider` works in the west. Whatever is private to
// a member carries their mark.
const markOf = (userid: string) => `private-${userid}`;

describe('every route, with every role', () => {
  let site: Site;
  const callers: Record<string, Visitor> = {};
  const businessOf: Record<string, Business> = {};

  async function plantBusiness(userid: string, department: number): Promise<Business> {
    const { db } = site;
    const mark = markOf(userid);
    const id = await site.addMember(userid, { departments: [department] });
    const [customer, idle, group] = [`wm-${userid}`, `wm-${userid}-idle`, `wr-${userid}`];
    const idOf = async (statement) => (await db.one<{ id: number }>(statement)).id;
    await db.run(sql`update members set regions = ${[mark]} where id = ${id}`);
    await db.run(sql`insert into customers (id, name) values (${customer}, ${mark}), (${idle}, ${mark})`);
    await db.run(sql`
      insert into relations (customer_id, member_id, since) values (${customer}, ${id}, now()), (${idle}, ${id}, now())`);
    await db.run(
      sql`insert into groups (id, name, owner_id, since) values (${group}, ${mark}, ${id}, now())`,
    );
    await db.run(sql`
      insert into follow_ups (customer_id, text, recorded_by, created_at) values (${customer}, ${mark}, 'system', now())`);
    const batch = await idOf(sql`
      insert into batches (kind, route, giver_id, workflow_id, send_at, note, created_by, created_at)
      values ('in_service', 'on_job', ${id}, 'w', now(), ${mark}, 'system', now()) returning id`);
    const transfer = await idOf(sql`
      insert into transfers (batch_id, giver_id, customer_id, route, state, problem, created_at)
      values (${batch}, ${id}, ${customer}, 'on_job', 'manual', '{"code":"customer_refused"}', now()) returning id`);
    const review = await idOf(sql`
      insert into reviews (kind, key, transfer_id, customer_id, member_id, opened_at)
      values ('manual_transfer', ${`transfer:${transfer}`}, ${transfer}, ${customer}, ${id}, now()) returning id`);
    return { userid, department, customer, group, batch, transfer, review };
  }

  before(async () => {
    site = await startSite(ROUTES);
    await site.db.run(sql`insert into departments values (1, null, '公司'), (2, 1, '东区'), (3, 1, '西区')`);
    await site.db.run(sql`update installation set copied_at = now()`);
    await site.addMember('admin', { role: 'admin' });
    await site.addMember('manager', { departments: [2], leads: [2] });
    for (const [userid, department] of Object.entries({ member: 2, peer: 2, outsider: 3 })) {
      businessOf[userid] = await plantBusiness(userid, department);
    }
    callers.nobody = site.visitor();
    for (const userid of ['member', 'manager', 'admin']) callers[userid] = await site.signIn(userid);
    for (const access of ['read', 'write']) {
      callers[`${access} key`] = site.withKey(
        (await site.admin.post('/v1/keys', { name: access, access })).json.key,
      );
    }
  });
  after(() => site.stop());

  function call(caller: string, { method, path, about }: Route, owner?: string) {
    const { id = NO_SUCH_ID, query = '', body = undefined } = (owner && about?.(businessOf[owner])) || {};
    const headers = typeof body === 'string' ? { 'content-type': 'text/csv' } : undefined;
    return callers[caller].call(`${path.replace(/\{\w+\}/, String(id))}?${query}`, { method, body, headers });
  }

  async function everythingStored() {
    const tables = await site.db.column<string>(sql`
      select tablename from pg_tables where schemaname = 'public' and tablename <> 'sessions' order by 1`);
    return Promise.all(
      tables.map((table) => site.db.column(sql`select t::text from ${raw(table)} t order by 1`)),
    );
  }

  const reachableBy = (caller: string) => routes.filter((route) => RANK[route.role] <= RANK[caller]);
  const isRead = (route: Route) => route.method === 'GET' || route.safe;

  it('knows every route', () => {
    const served = ROUTES.map(({ method, path }) => `${method.toUpperCase()} ${path}`);
    assert.deepEqual(served.toSorted(), Object.keys(EXPECTED).toSorted(), 'Keep routeTable.ts in step');
  });

  for (const [caller, owner] of [
    ['member', 'peer'],
    ['member', 'outsider'],
    ['manager', 'outsider'],
  ]) {
    it(`shows a ${caller} nothing of the business of the ${owner}`, async () => {
      const leaks = [];
      for (const route of reachableBy(caller).filter(isRead)) {
        for (const { status, text } of [await call(caller, route), await call(caller, route, owner)]) {
          if (status >= 500 || text.includes(markOf(owner))) leaks.push(`${route.name}: ${status}`);
        }
        const isOneRecord = route.about && route.path.includes('{');
        if (isOneRecord && ![403, 404].includes((await call(caller, route, owner)).status))
          leaks.push(`${route.name}: not refused`);
      }
      assert.deepEqual(leaks, []);
    });

    it(`lets a ${caller} change nothing of the business of the ${owner}`, async () => {
      const stored = await everythingStored();
      const allowed = [];
      for (const route of reachableBy(caller).filter((route) => route.about && !isRead(route))) {
        const { status, json } = await call(caller, route, owner);
        const isRefused =
          status === 200
            ? json.done?.length === 0
            : status >= 400 && status < 500 && json.code !== 'invalid_request';
        if (!isRefused) allowed.push(`${route.name}: ${status} ${json?.code}`);
      }
      assert.deepEqual(allowed, []);
      assert.deepEqual(await everythingStored(), stored);
    });
  }

  for (const [caller, owner] of [
    ['member', 'member'],
    ['manager', 'peer'],
    ['admin', 'outsider'],
  ]) {
    it(`shows the ${caller} the business of the ${owner}`, async () => {
      const showing = [];
      for (const route of reachableBy(caller).filter((route) => route.about && isRead(route))) {
        const { status, text } = await call(caller, route, owner);
        assert.equal(status, 200, `${route.name}: ${text}`);
        if (text.includes(markOf(owner))) showing.push(route.path);
      }
      for (const list of ['members', 'customers', 'groups', 'batches', 'transfers', 'previews']) {
        assert.ok(showing.includes(`/v1/${list}`), list);
      }
    });
  }

  it('explains a transfer to a member about them alone, and to a manager about their own people', async () => {
    const ask = async (caller: string, member: string) =>
      (await callers[caller].call(`/v1/transfers/${businessOf.member.transfer}/explanation?member=${member}`))
        .status;
    assert.deepEqual([await ask('member', 'member'), await ask('member', 'peer')], [200, 403]);
    assert.deepEqual([await ask('manager', 'peer'), await ask('manager', 'outsider')], [200, 403]);
  });

  it('lets only an admin give a role', async () => {
    for (const caller of ['member', 'manager']) {
      assert.equal((await callers[caller].patch(`/v1/members/${caller}`, { role: 'admin' })).status, 403);
      const file = {
        method: 'POST',
        body: `userid,role\n${caller},admin\n`,
        headers: { 'content-type': 'text/csv' },
      };
      await callers[caller].call('/v1/imports/members', file);
      assert.equal((await callers[caller].call('/v1/me')).json.role, caller);
    }
  });

  function verdictFor(caller: string, route: Route) {
    if (caller === 'nobody') return 'no_credential';
    if (caller === 'read key') return isRead(route) ? 'admitted' : 'read_only_key';
    return caller === 'write key' || RANK[caller] >= RANK[route.role] ? 'admitted' : 'role_too_low';
  }

  for (const caller of ['nobody', 'member', 'manager', 'read key', 'write key', 'admin']) {
    it(`admits ${caller} to exactly their routes`, async () => {
      const verdicts = [];
      for (const route of routes) {
        const { status, json } = await call(caller, route);
        verdicts.push([
          route.name,
          status === 401 || status === 403 || status >= 500 ? json.code : 'admitted',
        ]);
      }
      assert.deepEqual(
        verdicts,
        routes.map((route) => [route.name, verdictFor(caller, route)]),
      );
    });
  }
});
