import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import sql from 'sql-template-tag';
import { HOUR, systemClock } from '../../src/domain/clock.js';
import { createLogger } from '../../src/runtime/logger.js';
import { createMetrics } from '../../src/runtime/metrics.js';
import { createTestDatabase } from '../support/servers.js';
import { inWorld, team } from '../support/world.js';

const valuesIn = (text: string): Record<string, number> =>
  Object.fromEntries([...text.matchAll(/^handover_(\S+) (\S+)$/gm)].map(([, name, value]) => [name, +value]));

const namesIn = (text: string) => [...new Set(text.match(/\bhandover_[a-z_]+/g))].sort();
const repositoryFile = (path: string) => readFile(new URL(`../../${path}`, import.meta.url), 'utf8');

describe('metrics', () => {
  it(
    'tell of transfers, reviews, calls and pauses, under the names that the manual and the alerts use',
    inWorld({ corp: (sim) => team(sim, { customers: 5, colleagues: 1 }) }, async (world) => {
      const { sim, fixture: customers } = world;
      sim.resign('leaver');
      const batch = await world.batchOf('leaver');
      await world.untilCounts(batch, { initiated: 5 });
      await world.advance(HOUR);
      sim.refuse(customers[0]);
      sim.completeTakeovers({ customers: customers.slice(0, 2) });
      await world.untilCounts(batch, { initiated: 3, manual: 1, completed: 1 });
      await world.post('/v1/pause');
      await world.watch();

      const text = await world.get('/metrics');
      const values = valuesIn(text);
      const exact = {
        'transfers{state="pending"}': 0,
        'transfers{state="initiated"}': 3,
        'transfers{state="completed"}': 1,
        'oldest_transfer_age_seconds{state="pending"}': 0,
        'open_reviews{kind="manual_transfer"}': 1,
        'sending_paused{cause="manual"}': 1,
        'sending_paused{cause="configuration"}': 0,
        'wecom_calls_total{endpoint="externalcontact/resigned/transfer_customer",errcode="0"}': 1,
        database_up: 1,
      };
      for (const [name, value] of Object.entries(exact)) assert.equal(values[name], value, name);
      assert.equal(Math.floor(values['oldest_transfer_age_seconds{state="initiated"}'] / 3600), 1);
      const sinceCopy = values.last_watch_timestamp_seconds - values.last_reconciliation_timestamp_seconds;
      assert.equal(Math.floor(sinceCopy / 3600), 1);

      assert.deepEqual(namesIn(await repositoryFile('docs/monitoring.md')), namesIn(text));
      for (const name of namesIn(await repositoryFile('deploy/alerts.yml'))) {
        assert.ok(namesIn(text).includes(name), name);
      }
    }),
  );

  it('tell how long events and wake-ups have waited, and that the database is gone', async () => {
    const { db, drop } = await createTestDatabase();
    const metrics = createMetrics(db, systemClock, createLogger('silent'));
    const lagsInHours = async () => {
      const values = valuesIn(await metrics.render());
      return [values.inbox_lag_seconds, values.outbox_lag_seconds].map((lag) => Math.round(lag / 3600));
    };
    const storeEventDueIn = (wait: string) =>
      db.run(sql`
        insert into inbox (source, event_id, cue, occurred_at, received_at, not_before)
        values ('app', ${wait}, '{}', now(), now() - interval '9 hours', now() + ${wait}::interval)`);
    await storeEventDueIn('1 hour');
    assert.deepEqual(await lagsInHours(), [0, 0]);
    await storeEventDueIn('-2 hours');
    await db.run(
      sql`insert into outbox (target, subject_id, created_at) values ('batch', 1, now() - interval '3 hours')`,
    );
    assert.deepEqual(await lagsInHours(), [2, 3]);

    await drop();
    assert.deepEqual(valuesIn(await metrics.render()), { database_up: 0 });
  });
});
