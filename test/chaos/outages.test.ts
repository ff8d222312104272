import assert from 'node:assert/strict';
import { raw } from 'sql-template-tag';
import { startCluster, type Cluster } from '../../chaos/cluster.js';
import { startSimulator, type Simulator } from '../../src/simulator/index.js';
import { apiClient, QUICK_POLICY } from '../support/apiClient.js';
import { skipOnPglite, stoppedAtEnd, temporaryFolder } from '../support/servers.js';
import { until } from '../support/until.js';

describe('an outage', function () {
  this.timeout(240_000);
  let sim: Simulator;
  let cluster: Cluster;
  const api = apiClient(() => cluster.url);
  const patiently = { timeoutMs: 120_000 };

  before(async function () {
    await skipOnPglite(this);
    sim = await startSimulator({ takeoverDelayMs: 0, callbacks: { retryDelayMs: 10 } });
    for (const userid of ['leaver', 'giver', 'receiver']) sim.addMember(userid);
    for (const userid of ['leaver', 'giver']) sim.addCustomers(userid, 2);
    const dataDir = await temporaryFolder();
    cluster = await stoppedAtEnd(startCluster({ dataDir, env: sim.env, copies: 1 }));
    await cluster.startProduct();
    sim.setCallbackBase(cluster.url);
    await api.ready();
    await api.patch('/v1/policy', QUICK_POLICY);
  });
  after(() => Promise.all([cluster?.stop(), sim?.close()]));

  /** How the callbacks of an act were answered. */
  async function answersTo(act: () => unknown): Promise<string[]> {
    await sim.callbacksIdle();
    const before = sim.callbacks().length;
    act();
    await sim.callbacksIdle();
    return sim
      .callbacks()
      .slice(before)
      .map(({ state }) => state);
  }

  it('of Temporal stops no callback and no request, and the work is done afterwards', async () => {
    cluster.temporalServer.kill();
    const batch = await api.post('/v1/in-service-transfers', { from: 'giver', to: 'receiver', all: true });
    assert.deepEqual(await answersTo(() => sim.resign('leaver')), ['acknowledged', 'acknowledged']);
    const waiting = raw(
      "select cue->>'type' from inbox where source <> 'internal' and processed_at is null order by 1",
    );
    assert.deepEqual(await cluster.db.column(waiting), ['member.changed', 'member.deleted']);
    assert.deepEqual(sim.transfers(), []);

    await cluster.temporalServer.start();
    await api.untilCounts(batch, { completed: 2 }, patiently);
    await api.untilCounts(await api.batchOf('leaver'), { completed: 2 }, patiently);
    assert.deepEqual(cluster.crashes, []);
  });

  it('of PostgreSQL has nothing acknowledged, and the same processes go on afterwards', async () => {
    const [customer] = sim.customersOf('receiver');
    const request = { from: 'receiver', to: 'giver', customers: [customer] };
    cluster.postgres.kill();
    const isUp = async () => (await api.request('GET', '/v1/status')).status === 200;
    await until("PostgreSQL's connections have ended", async () => !(await isUp()));
    assert.deepEqual(await answersTo(() => sim.customerAdds('giver')), ['failed']);
    assert.equal((await api.request('POST', '/v1/in-service-transfers', request)).status, 503);
    assert.equal((await api.request('GET', '/readyz')).status, 503);

    await cluster.postgres.start();
    await api.ready();
    assert.deepEqual(await api.list('/v1/batches?from=receiver'), []);
    assert.deepEqual(await answersTo(() => sim.customerAdds('giver')), ['acknowledged']);
    await api.untilCounts(await api.post('/v1/in-service-transfers', request), { completed: 1 }, patiently);
    assert.deepEqual(cluster.crashes, []);
  });
});
