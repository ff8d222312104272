import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { MINUTE } from '../../src/domain/clock.js';
import { batchProgress, childrenStarted, nextChildren } from '../../src/operations/executions/parent.js';
import { eachWithCorp, type Corp } from '../corp/fixture.js';

describe('batches with many children to start', () => {
  let corp: Corp;
  eachWithCorp((started) => (corp = started));
  const page = async (batchId: number) => (await nextChildren(corp.services, { batchId })).children;

  beforeEach(async () => {
    const held = { amy: corp.sim.addCustomers('amy', 103), bob: corp.sim.addCustomers('bob', 100) };
    await corp.reconcile();
    await corp.handOver('customer', 'amy', 'cat', held.amy.slice(3));
    await corp.handOver('customer', 'bob', 'cat', held.bob);
    await corp.handOver('customer', 'amy', 'bob', held.amy.slice(0, 3));
    await corp.db.run(sql`update transfers set child = 'wanted'`);
  });

  it('take turns, which a small batch does not wait for', async () => {
    const first = await page(1);
    assert.deepEqual([first.length, (await page(2)).length, (await page(3)).length], [100, 0, 3]);
    assert.equal((await batchProgress(corp.services, { batchId: 2 })).inMs, MINUTE);

    await corp.db.run(sql`delete from outbox`);
    const started = first.map(({ transferId, view }) => ({ transferId, version: view.version }));
    await childrenStarted(corp.services, { batchId: 1, started });
    assert.deepEqual(await corp.db.rows(sql`select target, subject_id from outbox`), [
      { target: 'batch', subjectId: 2 },
    ]);
    assert.equal((await page(2)).length, 100);
  });

  it('go on when the one whose turn it is has died', async () => {
    await page(1);
    corp.pass(MINUTE);
    assert.equal((await page(2)).length, 100);
    assert.equal((await page(1)).length, 0);
  });
});
