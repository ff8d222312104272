/** `npm run chaos`. docs/reliability.md is its manual. */
import { resolve } from 'node:path';
import { program } from 'commander';
import { BUILT } from './cluster.js';
import { seedList, stopClustersOnSignal, wholeNumber } from './options.js';
import { runSeed } from './seed.js';

const { seeds, size, dist } = program
  .name('npm run chaos --')
  .option('--seeds <list>', 'such as 7, 1-30 or 2,5-8', seedList, [1])
  .option('--size <transfers>', 'about how many customers and groups move in a seed', wholeNumber, 700)
  .option('--dist <folder>', 'the built product', BUILT)
  .parse()
  .opts();
stopClustersOnSignal();

const totals: Record<string, number> = {};
const failed: number[] = [];
for (const seed of seeds) {
  const startedAt = Date.now();
  try {
    const { report, tally } = await runSeed({ seed, size, dist: resolve(dist) });
    for (const [thing, count] of Object.entries(tally)) totals[thing] = (totals[thing] ?? 0) + count;
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    console.log(`Seed ${seed}: ${report ? 'FAILED' : 'passed'}, ${tally.transfers} transfers, ${seconds} s`);
    if (!report) continue;
    console.log(report);
  } catch (error) {
    console.log(`Seed ${seed} could not be run to its end:`, error);
  }
  failed.push(seed);
}

console.log('\nTotals');
for (const thing of Object.keys(totals).sort()) console.log(`${String(totals[thing]).padStart(8)}  ${thing}`);
console.log(`\n${seeds.length - failed.length} of ${seeds.length} seeds passed.`);
if (failed.length > 0) console.log(`Failed: ${failed.join(',')}`);
process.exit(failed.length > 0 ? 1 : 0);
