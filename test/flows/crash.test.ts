import assert from 'node:assert/strict';
import { Client, Connection } from '@temporalio/client';
import { checkInvariants } from '../../src/cli/demo/invariants.js';
import { startSimulator } from '../../src/simulator/index.js';
import { handover, unusedPort } from '../cli/command.js';
import { ADMIN_KEY, apiClient, QUICK_POLICY } from '../support/apiClient.js';
import { RESIGNED_TRANSFER } from '../support/flows.js';
import { createTestDatabase } from '../support/servers.js';
import { deleteSchedules, freshNamespace } from '../support/temporal.js';
import { until } from '../support/until.js';
import { team } from '../support/world.js';

describe('kill -9 in mid-batch', function () {
  this.timeout(240_000);

  it('loses and repeats nothing, whether it strikes before a stored attempt is sent or just after', async () => {
    const [database, { address, namespace }, sim, port] = await Promise.all([
      createTestDatabase(),
      freshNamespace(),
      startSimulator({ takeoverDelayMs: 500 }),
      unusedPort(),
    ]);
    team(sim, { customers: 40, colleagues: 4 });
    const url = `http://127.0.0.1:${port}`;
    const api = apiClient(() => url);
    const temporal = new Client({ connection: Connection.lazy({ address }), namespace });
    const serve = () =>
      handover(['serve'], {
        ...sim.env,
        ...{ DATABASE_URL: database.url, TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace },
        ...{ HANDOVER_ADMIN_KEY: ADMIN_KEY, PORT: port, WECOM_TIMEOUT: '3s' },
      });
    let server = serve();
    try {
      sim.setCallbackBase(url);
      await api.ready();
      await api.patch('/v1/policy', { ...QUICK_POLICY, timing: { poll: '2s' } });

      // The first call never takes effect, as if it had not left. The third does, and nobody hears the reply.
      let kills = 0;
      const kill = async () => {
        await server.stop('SIGKILL');
        server = serve();
        kills++;
      };
      sim.addFault({ kind: 'html', endpoint: RESIGNED_TRANSFER });
      sim.before(RESIGNED_TRANSFER, kill, { times: 1 });
      sim.after(RESIGNED_TRANSFER, () => (kills === 1 && sim.transfers().length === 20 ? kill() : undefined));
      sim.resign('leaver');
      await until('it has been killed twice', () => kills === 2, { timeoutMs: 120_000 });
      await api.ready();
      await api.untilCounts(await api.batchOf('leaver'), { completed: 40 }, { timeoutMs: 120_000 });

      assert.equal(sim.transfers().length, 40);
      const receivers = sim.calls(RESIGNED_TRANSFER).map(({ body }: any) => body.takeover_userid);
      assert.deepEqual(receivers.sort(), ['rep01', 'rep01', 'rep02', 'rep03', 'rep04']);
      assert.deepEqual(await checkInvariants({ db: database.db, sim, temporal }), []);
    } finally {
      await deleteSchedules(temporal);
      await server.stop();
      await Promise.all([sim.close(), database.drop(), temporal.connection.close()]);
    }
  });
});
