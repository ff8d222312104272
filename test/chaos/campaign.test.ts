import assert from 'node:assert/strict';
import { BUILT } from '../../chaos/cluster.js';
import { weComOf } from '../../chaos/corp.js';
import { brokenFile, SAFEGUARDS } from '../../chaos/safeguards.js';
import { runSeed, stopClusters } from '../../chaos/seed.js';
import { UNKNOWNS } from '../../src/simulator/index.js';
import { Random } from '../../src/simulator/random.js';
import { skipOnPglite, stoppedAtEnd } from '../support/servers.js';

describe('the chaos campaign', () => {
  it('finds no promise broken in a short seed', async function () {
    await skipOnPglite(this);
    this.timeout(15 * 60_000);
    stoppedAtEnd(Promise.resolve({ stop: async () => void (await stopClusters()) }));
    const { report, tally } = await runSeed({ seed: 1, size: 100 });
    assert.ok(report === '', report);
    assert.ok(tally['transfers completed'] >= 50, JSON.stringify(tally));
    for (const victim of ['worker', 'api', 'PostgreSQL', 'Temporal']) assert.ok(tally[`${victim} killed`]);
  });

  it('plays every unknown both ways in two seeds', () => {
    const [odd, even] = [5, 6].map((seed) => weComOf(seed, new Random(seed, 0)).unknowns!);
    for (const name of UNKNOWNS) assert.equal(odd[name], !even[name]);
  });

  it('can still break each safeguard, and says so when it cannot', async () => {
    for (const safeguard of SAFEGUARDS)
      assert.ok((await brokenFile(BUILT, safeguard)).includes(safeguard.broken));
    await assert.rejects(brokenFile(BUILT, { ...SAFEGUARDS[0], intact: 'no such code' }), /Cannot break/);
  });
});
