// `npm run bench` is the routine run. `npm run bench -- NAME…` runs the cases named.
import { cpus, totalmem } from 'node:os';
import { callbacks } from './cases/callbacks.js';
import { comparison } from './cases/comparison.js';
import { corp } from './cases/corp.js';
import { departures } from './cases/departures.js';
import { features } from './cases/features.js';
import { interfaces } from './cases/interfaces.js';
import { SEED } from './measure.js';

const FULL = { members: 2000, relations: 1_000_000 };
const TENTH = { members: 200, relations: 100_000 };

const CASES: Record<string, () => Promise<void>> = {
  comparison: () => comparison(1000),
  'comparison-small': () => comparison(100),
  callbacks,
  features,
  interfaces,
  corp: () => corp(FULL),
  'corp-tenth': () => corp(TENTH),
  'one-leaver': () => departures({ company: FULL, leavers: 1, customersEach: 20_000 }),
  'one-leaver-tenth': () => departures({ company: TENTH, leavers: 1, customersEach: 2000 }),
  'many-leavers': () => departures({ company: FULL, leavers: 50, customersEach: 200 }),
  'many-leavers-tenth': () => departures({ company: TENTH, leavers: 5, customersEach: 200 }),
};
const ROUTINE = ['comparison', 'callbacks'];

const names = process.argv.length > 2 ? process.argv.slice(2) : ROUTINE;
const unknown = names.filter((name) => !Object.hasOwn(CASES, name));
if (unknown.length > 0) {
  console.error(`There is no case ${unknown.join(', ')}. The cases are ${Object.keys(CASES).join(', ')}.`);
  process.exit(2);
}
console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}, seed ${SEED}`,
);
for (const name of names) await CASES[name]();
