/** `npm run chaos:sabotage`: proves that the checks can fail, by breaking one safeguard at a time. */
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Argument, program } from 'commander';
import { BUILT } from './cluster.js';
import { seedList, stopClustersOnSignal, wholeNumber } from './options.js';
import { copyWithout, SAFEGUARDS, type Safeguard } from './safeguards.js';
import { runSeed } from './seed.js';

const { seeds, size } = program
  .name('npm run chaos:sabotage --')
  .addArgument(new Argument('[safeguards...]', 'all by default').choices(SAFEGUARDS.map(({ name }) => name)))
  .option('--seeds <list>', 'tried in turn until one catches it', seedList, [2, 7, 12])
  .option('--size <transfers>', 'about how many customers and groups move in a seed', wholeNumber, 100)
  .parse()
  .opts();
stopClustersOnSignal();

/** Only its own rules count, since any other failure might have come without the sabotage. */
async function firstCatch(safeguard: Safeguard): Promise<string | null> {
  const folder = await copyWithout(BUILT, safeguard);
  try {
    for (const seed of seeds) {
      const { violations, dataDir } = await runSeed({ seed, size, dist: join(folder, 'dist') });
      await rm(dataDir, { recursive: true, force: true });
      const rules = violations.map(({ rule }) => rule);
      const own = rules.find((rule) => safeguard.rules.includes(rule));
      if (own) return `caught by seed ${seed}: ${own}`;
      console.log(`${safeguard.name}: seed ${seed} found ${rules.join('; ') || 'nothing'}`);
    }
    return null;
  } finally {
    await rm(folder, { recursive: true });
  }
}

let missed = 0;
for (const safeguard of SAFEGUARDS) {
  if (program.args.length > 0 && !program.args.includes(safeguard.name)) continue;
  const caught = await firstCatch(safeguard);
  if (!caught) missed++;
  console.log(`${safeguard.name}: ${caught ?? 'MISSED'}`);
}
process.exit(missed > 0 ? 1 : 0);
