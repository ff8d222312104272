import assert from 'node:assert/strict';
import sql from 'sql-template-tag';
import { sentDuring } from '../../src/store/queues.js';
import { eachWithCorp, type Corp } from '../corp/fixture.js';

describe("a day's count of what was sent", () => {
  let corp: Corp;
  eachWithCorp((started) => (corp = started));

  it('takes in a call of the evening before that was repeated, or may yet be', async () => {
    const customers = corp.sim.addCustomers('amy', 1);
    await corp.reconcile();
    await corp.handOver('customer', 'amy', 'bob', customers);
    const { id } = await corp.member('bob');
    const day = { from: new Date('2027-03-02T16:00Z'), to: new Date('2027-03-03T16:00Z') };
    const [evening, morning] = ['2027-03-02T15:59Z', '2027-03-02T16:01Z'];
    async function countWith(calledAt: string, acceptedAt: string | null) {
      await corp.db.run(
        sql`update attempts set sent_at = ${evening}, called_at = ${calledAt}, accepted_at = ${acceptedAt}`,
      );
      return (await sentDuring(corp.db, day, 'customer', 'receiver', [id])).get(id) ?? 0;
    }
    assert.equal(await countWith(evening, evening), 0);
    assert.equal(await countWith(evening, null), 1);
    assert.equal(await countWith(morning, morning), 1);
  });
});
