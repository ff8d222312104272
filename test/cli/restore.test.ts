import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sql from 'sql-template-tag';
import { checkInvariants } from '../../src/cli/demo/invariants.js';
import { readConfig } from '../../src/runtime/config.js';
import { findPostgres } from '../../src/runtime/embedded/postgresProgram.js';
import { createLogger } from '../../src/runtime/logger.js';
import { startHandover } from '../../src/runtime/start.js';
import { startSimulator } from '../../src/simulator/index.js';
import { ADMIN_KEY, apiClient, QUICK_POLICY } from '../support/apiClient.js';
import { createTestDatabase, skipOnPglite, temporaryFolder } from '../support/servers.js';
import { deleteSchedules, freshNamespace, workflowBundle } from '../support/temporal.js';
import { until } from '../support/until.js';
import { team } from '../support/world.js';
import { handover } from './command.js';

const postgres = async (program: string, ...args: string[]) =>
  promisify(execFile)(join((await findPostgres())!, program), args);

describe('a restore, as docs/backup.md has it', () => {
  it('finishes what was in flight, and sends nobody twice who was sent after the backup', async function () {
    await skipOnPglite(this);
    const sim = await startSimulator();
    const inFlight = team(sim, { giver: 'early', customers: 4, colleagues: 2 });
    const unsent = team(sim, { giver: 'held', customers: 4, colleagues: 0 });
    const unknown = team(sim, { giver: 'late', customers: 4, colleagues: 0 });
    const neverSent = team(sim, { giver: 'forgotten', customers: 4, colleagues: 0 });
    const [lost, restored] = [await createTestDatabase(), await createTestDatabase()];
    let url = '';
    const api = apiClient(() => url);

    async function startOn(databaseUrl: string) {
      const { address, namespace } = await freshNamespace();
      const config = readConfig({
        ...sim.env,
        DATABASE_URL: databaseUrl,
        TEMPORAL_ADDRESS: address,
        TEMPORAL_NAMESPACE: namespace,
        HANDOVER_ADMIN_KEY: ADMIN_KEY,
        PORT: '0',
      });
      const log = createLogger(process.env.TEST_LOG ? 'info' : 'silent');
      const running = await startHandover(config, { log, workflowBundle: await workflowBundle() });
      sim.setCallbackBase((url = running.url!));
      await api.ready();
      return { ...running, stop: () => deleteSchedules(running.temporal).then(running.stop) };
    }
    async function resign(giver: string) {
      sim.resign(giver);
      return api.batchOf(giver);
    }
    const accepted = (count: number) => until(`WeCom has ${count}`, () => sim.transfers().length === count);

    const before = await startOn(lost.url);
    for (const giver of ['held', 'late', 'forgotten'])
      await api.patch(`/v1/members/${giver}`, { accepting: false });
    await api.patch('/v1/policy', { ...QUICK_POLICY, timing: { poll: '1s' } });
    const early = await resign('early');
    await accepted(4);
    await api.patch('/v1/policy', { departures: { hold: '1h' } });
    const held = await resign('held');

    const dump = join(await temporaryFolder(), 'handover.dump');
    await postgres('pg_dump', '--format=custom', `--file=${dump}`, lost.url);

    for (const { id } of [held, await resign('late')]) await api.post(`/v1/batches/${id}/send-now`);
    await accepted(12);
    await resign('forgotten');
    sim.completeTakeovers({ giver: 'early', limit: 2 });
    await api.untilCounts(early, { completed: 2 });
    const lastEventRead = (await api.list('/v1/feed')).at(-1).id;
    await before.stop();
    await lost.drop();

    await restored.db.run(sql`drop schema public, reports cascade; create schema public`);
    await postgres(
      'pg_restore',
      '--no-owner',
      '--no-privileges',
      '--single-transaction',
      `--dbname=${restored.url}`,
      dump,
    );
    const marked = await handover(['restored'], { DATABASE_URL: restored.url }).ended;
    assert.equal(marked.status, 0, marked.output);
    const after = await startOn(restored.url);
    try {
      assert.equal((await api.get('/v1/status')).paused, true);
      await api.untilCounts(early, { completed: 2, initiated: 2 });
      for (const { workflowId } of await api.list(`/v1/transfers?batch=${early.id}&state=initiated`)) {
        const describe = () => after.temporal.workflow.getHandle(workflowId).describe();
        await until('its workflow is restarted', () => describe().catch(() => null));
      }

      sim.completeTakeovers();
      await api.untilCounts(early, { completed: 4 });
      const { id: run } = await api.post('/v1/reconciliations');
      await until(
        'it is reconciled',
        async () => (await api.get(`/v1/reconciliations/${run}`)).status === 'completed',
      );
      await api.post('/v1/reviews/accept', { kind: 'customer_difference' });
      await api.batchOf('forgotten');
      await api.post('/v1/resume');
      for (const { id } of await api.list('/v1/batches?open=true')) {
        await api.request('POST', `/v1/batches/${id}/send-now`);
      }
      await accepted(16);
      sim.completeTakeovers();
      await until(
        'every batch has finished',
        async () => (await api.list('/v1/batches?open=true')).length === 0,
      );

      const customers = [...inFlight, ...unsent, ...unknown, ...neverSent].sort();
      assert.deepEqual(
        sim
          .transfers()
          .map(({ customer }) => customer)
          .sort(),
        customers,
      );
      assert.deepEqual(sim.conflicts(), []);
      await until('every owner is as WeCom has it', async () =>
        (await api.list('/v1/customers')).every(({ id, owners }) => `${owners}` === `${sim.followersOf(id)}`),
      );
      const events = await api.list(`/v1/feed?after=${lastEventRead}`);
      const announced = (type: string) =>
        events.filter((event) => event.type === type).map((event) => event.customer);
      assert.deepEqual([...new Set(announced('customer.owner_changed'))].sort(), customers);
      assert.deepEqual([...announced('customer.added'), ...announced('customer.lost')], []);

      // The feed's ids jump on purpose, and what was sent after the backup is in WeCom's record alone.
      const violations = await checkInvariants({ db: restored.db, sim, temporal: after.temporal });
      const sentSince = new Set([...unsent, ...unknown]);
      const unexpected = violations.filter(({ subjects }) => !subjects.every((id) => sentSince.has(id)));
      assert.deepEqual(
        unexpected.map(({ rule }) => rule),
        ['the feed has a gap'],
      );
    } finally {
      await Promise.all([after.stop(), sim.close()]);
      await restored.drop();
    }
  });
});
