import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { lockMembers } from '../../src/store/members.js';
import { eachWithCorp, type Corp } from '../corp/fixture.js';
import { skipOnPglite } from '../support/servers.js';
import { until } from '../support/until.js';

describe('a hand-over that has to wait for its giver', () => {
  let corp: Corp;
  eachWithCorp((started) => (corp = started));

  it('dates from the end of that wait', async function () {
    await skipOnPglite(this);
    const customers = corp.sim.addCustomers('amy', 1);
    await corp.reconcile();
    const { id } = await corp.member('amy');
    let requested;
    await corp.db.transaction(async (tx) => {
      await lockMembers(tx, [id]);
      requested = corp.handOver('customer', 'amy', 'bob', customers);
      await until('the request waits', () =>
        corp.db.run(
          sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`,
        ),
      );
      corp.pass(1000);
    });
    await requested;
    assert.deepEqual(await corp.db.column(sql`select created_at from transfers`), [corp.clock.now()]);
  });
});
