import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { startSimulator, type Simulator } from '../../src/simulator/index.js';
import { ADMIN_KEY, apiClient, QUICK_POLICY } from '../support/apiClient.js';
import { createTestDatabase, type TestDatabase } from '../support/servers.js';
import { freshNamespace } from '../support/temporal.js';
import { until } from '../support/until.js';
import { team } from '../support/world.js';
import { bystander, handover, unusedPort } from './command.js';

describe('handover serve', () => {
  let sim: Simulator, database: TestDatabase, env: Record<string, string>;
  const url = () => `http://127.0.0.1:${env.PORT}`;

  beforeEach(async () => {
    const { address, namespace } = await freshNamespace();
    [sim, database] = await Promise.all([startSimulator(), createTestDatabase()]);
    env = {
      ...sim.env,
      DATABASE_URL: database.url,
      TEMPORAL_ADDRESS: address,
      TEMPORAL_NAMESPACE: namespace,
      PORT: await unusedPort(),
    };
  });
  afterEach(() => Promise.all([sim.close(), database.drop()]));

  async function serving(role: string, settings = {}) {
    const server = handover(['serve', '--role', role], { ...env, ...settings });
    await server.prints(/Handover is running/);
    return server;
  }

  async function refusal(settings = {}): Promise<string> {
    const { status, output } = await handover(['serve'], { ...env, ...settings }).ended;
    assert.equal(status, 1, output);
    assert.doesNotMatch(output, /^\s+at /m);
    return output;
  }

  it('names each missing or malformed setting, with an example and without its value', async () => {
    const output = await refusal({
      WECOM_SECRET: undefined,
      WECOM_APP_AES_KEY: 'too-short',
      HANDOVER_TRUSTED_PROXIES: 'true',
    });
    assert.match(output, /WECOM_SECRET is not set\. Example: /);
    assert.match(output, /WECOM_APP_AES_KEY must be .*43.* Example: /);
    assert.match(output, /HANDOVER_TRUSTED_PROXIES must be /);
    assert.doesNotMatch(output, /too-short/);
  });

  it('says which port is busy, and which server cannot be reached', async () => {
    const [{ port: busy }, closed] = [await bystander(), await unusedPort()];
    assert.match(await refusal({ PORT: busy }), RegExp(`Cannot listen on 127.0.0.1, port ${busy}.*PORT`));
    const noDatabase = await refusal({ DATABASE_URL: `postgresql://me:hunter2@127.0.0.1:${closed}/db` });
    assert.match(noDatabase, RegExp(`Cannot connect to PostgreSQL at 127.0.0.1:${closed} \\(DATABASE_URL`));
    assert.doesNotMatch(noDatabase, /hunter2/);
    const noTemporal = await refusal({ TEMPORAL_ADDRESS: `127.0.0.1:${closed}` });
    assert.match(noTemporal, RegExp(`Cannot connect to Temporal at 127.0.0.1:${closed} \\(TEMPORAL_ADDRESS`));
  });

  it("refuses another corp's database, and a newer schema", async () => {
    await database.db.run(sql`update installation set corp_id = 'ww-other'`);
    assert.match(await refusal(), /ww-other/);
    await database.db.run(sql`insert into migrations (name, run_on) values ('999_future', now())`);
    assert.match(await refusal(), /newer release .*999_future/);
  });

  it("shows a generated admin key once, and has none of the demo's routes", async () => {
    const first = await serving('api');
    const [, key] = await first.prints(/shown only this once: (\S+)/);
    assert.equal((await first.stop()).output.split(key).length, 2);

    const second = await serving('api');
    const [api, headers] = [apiClient(url), { authorization: `Bearer ${key}` }];
    assert.equal((await api.request('GET', '/v1/status', undefined, headers)).status, 200);
    assert.equal((await api.request('GET', '/demo/members', undefined, headers)).status, 404);
    assert.equal((await api.request('POST', '/demo/resign', { userid: 'a' }, headers)).status, 404);
    assert.doesNotMatch((await second.stop()).output, /shown only/);
  });

  it('counts wrong keys by the forwarded address, but only from a trusted proxy', async () => {
    for (const [proxies, otherClientGets] of [
      ['loopback', 401],
      ['', 429],
    ] as const) {
      const server = await serving('api', { HANDOVER_TRUSTED_PROXIES: proxies });
      const guessFrom = async (client: string) =>
        (await apiClient(url).request('GET', '/v1/status', undefined, { 'x-forwarded-for': client })).status;
      await Promise.all(Array.from({ length: 60 }, () => guessFrom('192.0.2.1')));
      assert.deepEqual([await guessFrom('192.0.2.1'), await guessFrom('192.0.2.2')], [429, otherClientGets]);
      await server.stop();
    }
  });

  it('has a lone worker answer monitors, and record the call under way before SIGTERM ends it', async () => {
    team(sim, { customers: 3, colleagues: 1 });
    const settings = { HANDOVER_ADMIN_KEY: ADMIN_KEY, HANDOVER_WORKER_PORT: await unusedPort() };
    const [server, worker] = await Promise.all([serving('api', settings), serving('worker', settings)]);
    const [api, monitor] = [
      apiClient(url),
      apiClient(() => `http://127.0.0.1:${settings.HANDOVER_WORKER_PORT}`),
    ];
    sim.setCallbackBase(url());
    await monitor.ready();
    assert.match(await monitor.get('/metrics'), /^handover_wecom_calls_total\{endpoint="user\/list"/m);
    assert.equal((await monitor.request('GET', '/metrics', undefined, { authorization: '' })).status, 401);
    assert.equal((await monitor.request('GET', '/v1/status')).status, 404);

    await api.patch('/v1/policy', QUICK_POLICY);
    let stopped: ReturnType<typeof worker.stop> | undefined;
    sim.after('externalcontact/resigned/transfer_customer', async () => {
      stopped = worker.stop();
      await worker.prints(/Handover is stopping/);
    });
    sim.resign('leaver');
    const { status, output } = await until('the worker has stopped', () => stopped);
    assert.equal(status, 0, output);
    const accepted = await database.db.column(sql`select accepted_at is not null from attempts`);
    assert.deepEqual(accepted, [true, true, true]);
    assert.equal((await server.stop()).status, 0);
  });
});
