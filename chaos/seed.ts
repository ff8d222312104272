/** One seed, from empty servers to the verdict. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Violation } from '../src/cli/demo/invariants.js';
import { startSimulator } from '../src/simulator/index.js';
import { Random } from '../src/simulator/random.js';
import { until } from '../test/support/until.js';
import { Campaign } from './campaign.js';
import { watchCaps } from './caps.js';
import { harmDone } from './checks.js';
import { startCluster } from './cluster.js';
import { buildCorp, weComOf } from './corp.js';
import { storedTransfers } from './records.js';
import { settle } from './settle.js';
import { storm } from './storm.js';
import { storyOf } from './story.js';

export interface SeedOptions {
  seed: number;
  /** About how many customers and groups move. */
  size: number;
  dist?: string;
}

export interface Outcome {
  violations: Violation[];
  /** For a person to read; empty if all held. */
  report: string;
  /** How often each thing happened. */
  tally: Record<string, number>;
  /** Holds the log and both servers' data. It is kept only after a failure. */
  dataDir: string;
}

/** Longer than the product's longest back-off, which is a minute. */
const PATIENCE_MS = 90_000;

const stoppable = new Set<{ stop(): Promise<void> }>();

/** The servers run in sessions of their own, so an interrupted run has to end them itself. */
export const stopClusters = () => Promise.allSettled([...stoppable].map((cluster) => cluster.stop()));

async function prepare({ api, cluster, corp, sim }: Campaign): Promise<void> {
  await cluster.startProduct();
  sim.setCallbackBase(cluster.url);
  const isReady = async () => (await api.request('GET', '/readyz')).status === 200;
  await until('the first copy is made', isReady, { timeoutMs: 180_000 });
  await api.patch('/v1/members/key-accounts', { accepting: false });
  for (const [userid, caps] of Object.entries(corp.caps)) await api.patch(`/v1/members/${userid}`, { caps });
  await api.patch('/v1/policy', corp.policy);
}

async function tallyOf(campaign: Campaign): Promise<Record<string, number>> {
  const { sim, deeds } = campaign;
  const things = [
    ...(await storedTransfers(campaign)).flatMap(({ state }) => ['transfers', `transfers ${state}`]),
    ...sim.callbacks().map(({ state }) => `callbacks ${state}`),
    ...sim.calls().flatMap(({ fault }) => (fault ? `WeCom fault ${fault}` : [])),
    ...deeds.flatMap(({ kind }) => (kind === 'calm' ? [] : kind)),
  ];
  const tally: Record<string, number> = {};
  for (const thing of things) tally[thing] = (tally[thing] ?? 0) + 1;
  return tally;
}

async function reportOf(campaign: Campaign, violations: Violation[], options: SeedOptions, dataDir: string) {
  if (violations.length === 0) return '';
  const { unknowns } = campaign.sim.settings();
  const parts = [
    `Seed ${options.seed} failed. Again: npm run chaos -- --seeds ${options.seed} --size ${options.size}`,
    ...violations.map(
      ({ rule, subjects }) => `- ${rule} (${subjects.length}): ${subjects.slice(0, 5).join(', ')}`,
    ),
    `Its log and data are in ${dataDir}`,
    `Unknowns switched on: ${Object.keys(unknowns)
      .filter((name) => unknowns[name])
      .join(', ')}`,
  ];
  for (const subject of new Set(violations.flatMap(({ subjects }) => subjects.slice(0, 2)))) {
    parts.push('', await storyOf(campaign, subject));
  }
  return parts.join('\n');
}

export async function runSeed(options: SeedOptions): Promise<Outcome> {
  const { seed, size, dist } = options;
  const random = new Random(seed, -11);
  const dataDir = await mkdtemp(join(tmpdir(), `handover-chaos-${seed}-`));
  const sim = await startSimulator(weComOf(seed, random));
  const corp = buildCorp(sim, size);
  const cluster = await startCluster({ dataDir, dist, env: sim.env });
  stoppable.add(cluster);
  let outcome: Outcome;
  try {
    const campaign = new Campaign(sim, cluster, corp, random);
    await prepare(campaign);
    const capBreaches = watchCaps(campaign);
    // Once seen it stands, even if a later rollback hides it.
    let harmSeen: Violation[] = [];
    const harm = async () =>
      (harmSeen = harmSeen.length > 0 ? harmSeen : await harmDone(campaign, capBreaches));
    await storm(campaign, harm, 300 + size);
    const violations = await settle(campaign, harm, PATIENCE_MS);
    const report = await reportOf(campaign, violations, options, dataDir);
    outcome = { violations, report, tally: await tallyOf(campaign), dataDir };
  } finally {
    stoppable.delete(cluster);
    await cluster.stop();
    await sim.close();
  }
  if (outcome.violations.length === 0) await rm(dataDir, { recursive: true });
  return outcome;
}
