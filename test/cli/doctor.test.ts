import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import sql from 'sql-template-tag';
import { examine } from '../../src/cli/doctor.js';
import { readConfig } from '../../src/runtime/config.js';
import { createTestDatabase, temporaryFolder } from '../support/servers.js';
import { startWorld, team, type World } from '../support/world.js';
import { bystander, handover, unusedPort } from './command.js';

describe('handover doctor', () => {
  let world: World, env: Record<string, string>;
  before(async () => {
    world = await startWorld({ corp: (sim) => team(sim, { customers: 2 }) });
    env = { ...world.env, HANDOVER_PUBLIC_URL: world.url };
  });
  afterEach(() => world.sim.clearFaults());
  after(() => world.close());

  /** What is not `ok`, by check. */
  async function troubles(settings = {}): Promise<Record<string, string>> {
    const findings = (await examine(readConfig({ ...env, ...settings }))).filter(
      (each) => each.outcome !== 'ok',
    );
    return Object.fromEntries(
      findings.map(({ check, outcome, reason, remedy }) => [check, `${outcome}: ${reason.en} ${remedy?.en}`]),
    );
  }

  async function assertTroubles(settings: object, expected: Record<string, RegExp>) {
    const found = await troubles(settings);
    assert.deepEqual(Object.keys(found), Object.keys(expected), JSON.stringify(found));
    for (const [check, pattern] of Object.entries(expected)) assert.match(found[check], pattern);
  }
  const SKIPPED = /^skipped/;

  it('passes a sound installation, with reads alone and no event stored', async () => {
    const events = () => world.db.column(sql`select id from inbox where source in ('app', 'contacts')`);
    const [before, callsBefore] = [await events(), world.sim.calls().length];
    const { status, output } = await handover(['doctor'], env).ended;
    assert.equal(status, 0, output);
    assert.equal(output.match(/^ok /gm)?.length, 9, output);
    assert.match(output, /sees 3 members, of whom 3/);
    assert.deepEqual(await events(), before);
    for (const { endpoint } of world.sim.calls().slice(callsBefore)) assert.match(endpoint, /get|list/);
  });

  it('tries a wrong secret once, although the server holds a good token', async () => {
    const asked = world.sim.calls('gettoken').length;
    await assertTroubles(
      { WECOM_SECRET: 'wrong' },
      {
        secret: /^failed.*40001.*WECOM_SECRET/,
        trustedIp: SKIPPED,
        permission: SKIPPED,
        visibility: SKIPPED,
      },
    );
    assert.equal(world.sim.calls('gettoken').length, asked + 1);
  });

  it('finds an untrusted IP, a missing permission and a block', async () => {
    world.sim.addFault({ kind: 'untrustedIp' });
    await assertTroubles({}, { trustedIp: /^failed.*企业可信IP/, permission: SKIPPED, visibility: SKIPPED });
    world.sim.clearFaults();
    world.sim.addFault({ kind: 'errcode', errcode: 48002, endpoint: 'externalcontact/get_follow_user_list' });
    await assertTroubles({}, { permission: /^failed.*可调用接口的应用/, visibility: SKIPPED });
    world.sim.addFault({ kind: 'throttle', endpoint: 'gettoken' });
    assert.match((await troubles()).secret, /^failed.*45009.*again in a minute/);
  });

  it('finds callback keys that differ, an address that leads elsewhere, and one that is not public', async () => {
    await assertTroubles({ WECOM_APP_TOKEN: 'other' }, { appCallback: /^failed.*接收消息/ });
    await assertTroubles(
      { WECOM_CONTACTS_AES_KEY: 'k'.repeat(43) },
      { contactsCallback: /^failed.*通讯录同步/ },
    );
    const appOnly = { WECOM_CONTACTS_TOKEN: '', WECOM_CONTACTS_AES_KEY: '' };
    await assertTroubles(
      { ...appOnly, HANDOVER_PUBLIC_URL: (await bystander()).url },
      { appCallback: /^failed: Handover does not answer/, contactsCallback: SKIPPED },
    );
    await assertTroubles(
      { ...appOnly, HANDOVER_PUBLIC_URL: '', PORT: new URL(world.url).port },
      { appCallback: /^warning.*HANDOVER_PUBLIC_URL/, contactsCallback: SKIPPED },
    );
  });

  it("finds another corp's database, a newer schema, a missing namespace and a queue without a worker", async () => {
    const { url, db, drop } = await createTestDatabase();
    await db.run(sql`update installation set corp_id = 'ww-other'`);
    await assertTroubles({ DATABASE_URL: url }, { database: /^failed.*ww-other/ });
    await db.run(sql`insert into migrations (name, run_on) values ('999_future', now())`);
    await assertTroubles({ DATABASE_URL: url }, { database: /^failed.*newer release/ });
    await drop();
    await assertTroubles({ TEMPORAL_NAMESPACE: 'absent' }, { temporal: /^failed.*absent/, worker: SKIPPED });
    await assertTroubles({ HANDOVER_TASK_QUEUE: 'idle' }, { worker: /^failed.*handover serve/ });
  });

  it('reports on everything when nothing is up, and shows no secret', async () => {
    const closed = `127.0.0.1:${await unusedPort()}`;
    const { status, output } = await handover(['doctor', '--language', 'zh'], {
      ...env,
      WECOM_API_URL: `http://${closed}`,
      HANDOVER_PUBLIC_URL: `http://${closed}`,
      DATABASE_URL: `postgresql://me:hunter2@${closed}/db`,
      TEMPORAL_ADDRESS: closed,
    }).ended;
    assert.equal(status, 1);
    const failures = [...output.matchAll(/^FAIL +(.*?):/gm)].map(([, check]) => check);
    assert.deepEqual(failures, ['Secret', '应用回调', '通讯录回调', '数据库', 'Temporal']);
    assert.doesNotMatch(output, RegExp(`hunter2|${env.WECOM_SECRET}`));
  });

  it('makes no embedded server', async () => {
    const dataDir = await temporaryFolder();
    await assertTroubles(
      { DATABASE_URL: '', TEMPORAL_ADDRESS: '', TEMPORAL_NAMESPACE: '', HANDOVER_DATA_DIR: dataDir },
      { database: SKIPPED, temporal: SKIPPED, worker: /^failed/ },
    );
    assert.deepEqual(await readdir(dataDir), []);
  });

  it('finds that nobody in sight may have customers, and that nobody is in sight', async () => {
    const { sim } = world;
    for (const { userid } of sim.members()) sim.updateMember(userid, { serving: false });
    await assertTroubles({}, { visibility: /^failed.*使用范围/ });
    for (const { userid } of sim.members()) sim.hide(userid, { silent: true });
    await assertTroubles({}, { visibility: /^failed: The app sees no member.*可见范围/ });
  });
});
