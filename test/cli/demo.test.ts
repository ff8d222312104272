import assert from 'node:assert/strict';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sql from 'sql-template-tag';
import { isRunning } from '../../src/runtime/embedded/processes.js';
import { apiClient } from '../support/apiClient.js';
import { createTestDatabase, temporaryFolder } from '../support/servers.js';
import { until } from '../support/until.js';
import { bystander, handover, unusedPort } from './command.js';

/** The embedded servers that a demo with this temporary folder has launched so far. */
async function serversIn(tmp: string) {
  const folder = (await readdir(tmp)).find((name) => name.startsWith('handover-demo-')) ?? '';
  const read = (server: string) =>
    readFile(join(tmp, folder, server, 'server.json'), 'utf8').then(
      (text) => [JSON.parse(text).server],
      () => [],
    );
  return [...(await read('postgres')), ...(await read('temporal'))];
}

async function assertNothingLeft(tmp: string, servers) {
  for (const server of servers) assert.equal(await isRunning(server), false);
  assert.deepEqual(await readdir(tmp), []);
}

describe('handover demo', () => {
  it("tells its story, leaves work for visitors, and touches nothing of a real installation's", async function () {
    this.timeout(240_000);
    const [real, database, dataDir, tmp] = await Promise.all([
      bystander(),
      createTestDatabase(),
      temporaryFolder(),
      temporaryFolder(),
    ]);
    const demo = handover(['demo'], {
      TMPDIR: tmp,
      PORT: real.port,
      WECOM_API_URL: real.url,
      WECOM_AGENT_ID: 'malformed',
      HANDOVER_PUBLIC_URL: real.url,
      TEMPORAL_ADDRESS: `127.0.0.1:${real.port}`,
      DATABASE_URL: database.url,
      HANDOVER_DATA_DIR: dataDir,
    });
    await demo.prints(/resigns, with \d{3} customers and \d+ groups[^]*\d+ to .*\n +Assigned to /);
    await demo.prints(/on leave[^]*WeCom heard of 0 of them[^]*now belongs to[^]*All invariants hold/);
    const [, url, authorization] = await demo.prints(/curl (\S+)\/v1\/batches -H 'Authorization: (.*)'/);
    const [, link] = await demo.prints(/Console +(\S+)/);
    const [, uiUrl] = await demo.prints(/Web UI +(\S+)/);
    for (const address of [link, uiUrl]) assert.equal((await fetch(address)).status, 200);
    assert.match(await (await fetch(url)).text(), /<script type="module"/);

    const api = apiClient(() => url);
    const key = { authorization };
    const batches = await api.list('/v1/batches', key);
    assert.equal(new Set(batches.map(({ createdAt }) => createdAt.slice(0, 10))).size, 4);
    const awaiting = batches.filter(({ gate }) => gate === 'approval').map(({ kind }) => kind);
    assert.deepEqual(awaiting.sort(), ['departure', 'in_service']);
    assert.equal((await api.list('/v1/pool', key)).length, 4);
    assert.equal((await api.list('/v1/reviews?kind=manual_transfer', key)).length, 1);

    assert.equal((await fetch(`${url}/demo/members`)).status, 401);
    assert.equal((await api.request('POST', '/demo/resign', { userid: 'nobody' }, key)).status, 400);
    const [leaver] = (await api.get('/demo/members', key)).items;
    assert.deepEqual(Object.keys(leaver), ['userid', 'name', 'department', 'customers', 'groups']);
    await api.post('/demo/resign', { userid: leaver.userid }, key);
    await until('the departure is held for undo', async () => {
      const [batch] = await api.list(`/v1/batches?from=${leaver.userid}&kind=departure`, key);
      return batch?.total === leaver.customers && batch.waiting[0].for === 'undo';
    });

    const servers = await serversIn(tmp);
    assert.equal(servers.length, 2);
    assert.equal((await demo.stop('SIGINT')).status, 0);
    await assertNothingLeft(tmp, servers);
    assert.deepEqual(real.requests, []);
    assert.deepEqual(await readdir(dataDir), []);
    assert.deepEqual(await database.db.column(sql`select corp_id from installation`), [null]);
    await database.drop();
  });

  it('leaves nothing behind when it is stopped in mid-start', async () => {
    const tmp = await temporaryFolder();
    const demo = handover(['demo', '--once'], { TMPDIR: tmp, PORT: await unusedPort() });
    const servers = await until('a server is launched', async () => {
      const launched = await serversIn(tmp);
      return launched.length > 0 && launched;
    });
    assert.equal((await demo.stop('SIGINT')).status, 130);
    await assertNothingLeft(tmp, servers);
  });
});
