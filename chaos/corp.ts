/** A seed's made-up company, its policy, and the way its WeCom behaves. */
import { UNKNOWNS, type Simulator, type SimulatorOptions } from '../src/simulator/index.js';
import { Random } from '../src/simulator/random.js';

export const POLL_MS = 3000;

/** Seeds 1 and 2, 3 and 4 and so on play every unknown opposite ways. */
function unknownsOf(seed: number) {
  const random = new Random(Math.ceil(seed / 2), -10);
  return Object.fromEntries(UNKNOWNS.map((name) => [name, random.chance(0.5) === (seed % 2 === 0)]));
}

const DROP_RATES = [1, 0.1, 0, 0.3, 0.6];

export const weComOf = (seed: number, random: Random): SimulatorOptions => ({
  seed,
  unknowns: unknownsOf(seed),
  takeoverDelayMs: 2000 + random.below(5000),
  latencyMs: random.below(20),
  unassignedLagMs: random.below(2000),
  resultLagMs: random.below(1500),
  groupOwnerLagMs: random.below(1500),
  callbacks: {
    dropRate: DROP_RATES[seed % DROP_RATES.length],
    ...{ repeatRate: 0.2, reorderRate: 0.3, delayRate: 0.2, maxDelayMs: 4000 },
  },
});

export type Corp = ReturnType<typeof buildCorp>;

/** About `size` customers and groups will have to move. */
export function buildCorp(sim: Simulator, size: number) {
  const share = (part: number) => Math.max(1, Math.round(size * part));
  const teams = ['east', 'west'].map((team) => ({
    departments: [sim.addDepartment(team)],
    staff: [1, 2, 3, 4].map((number) => `${team}${number}`),
    leavers: [1, 2].map((number) => `${team}-leaver${number}`),
  }));
  const staff = teams.flatMap((team) => team.staff);
  const leavers = teams.flatMap((team) => team.leavers);
  for (const { departments, ...team } of teams) {
    for (const userid of [...team.staff, ...team.leavers]) sim.addMember(userid, { departments });
  }
  sim.addMember('key-accounts');

  const held = share(0.07);
  for (const userid of staff) {
    sim.addCustomers(userid, held);
    sim.addGroups(userid, share(0.01), { members: staff.filter((other) => other !== userid) });
  }
  for (const userid of leavers) {
    sim.addCustomers(userid, share(0.14));
    sim.addCustomers(userid, share(0.01), { tags: ['vip'] });
    sim.addGroups(userid, share(0.02), { members: staff });
    sim.addGroups(userid, 1);
  }
  // The first two leave together. Others of their customers are known to one who may inherit them.
  const [first, second] = leavers;
  const shared = sim.customersOf(first).slice(0, 2 * share(0.02));
  shared.forEach((customer, index) =>
    sim.shareCustomer(customer, index % 2 ? second : staff[1], { silent: true }),
  );

  /** Tight enough to bind. */
  const caps: Record<string, { holding?: number; daily?: number }> = {
    east1: { holding: held + share(0.03) },
    west1: { holding: held + share(0.03) },
    west2: { daily: share(0.07) },
  };
  const policy = {
    // `key-accounts` accepts nobody, so these customers reach the pool.
    rules: [{ name: 'vip', when: { tags: ['vip'] }, to: { members: ['key-accounts'] } }],
    caps: { holding: 100_000, perBatch: share(0.06), daily: 100_000 },
    departures: { mode: 'automatic', hold: '1s', burstPerHour: 1000 },
    pacing: { shardSize: 3 + share(0.01), perReceiver: '0s', perGiver: '100ms', window: 'always' },
    timing: { poll: `${POLL_MS}ms`, undo: '1s', claim: '3s' },
  };
  return { staff, leavers, shared, caps, policy, share };
}
