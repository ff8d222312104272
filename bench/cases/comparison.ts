// One leaver, beside the textbook design. Takeovers come once every child is waiting, as they do a day later in life.
import assert from 'node:assert/strict';
import { groupBy } from '../../src/domain/sets.js';
import { RESIGNED_RESULT, RESIGNED_TRANSFER } from '../../test/support/flows.js';
import { median, report, SEED, waitFor, withSpread } from '../measure.js';
import { onStage, type Stage } from '../stage.js';

const RECEIVERS = 20;
const SHARD_SIZE = 50;
const RUNS = Number(process.env.BENCH_RUNS ?? 3);

const CONTENDERS = {
  handover: { waiting: `transfers where child = 'started'`, owned: `transfers where state = 'completed'` },
  baseline: {
    waiting: `baseline.transfers where state = 'initiated'`,
    owned: `baseline.transfers where state = 'completed'`,
  },
};

async function historyEvents({ temporal }: Stage): Promise<number> {
  let events = 0;
  for await (const { historyLength, type } of temporal.workflow.list({ query: `TaskQueue = 'handover'` })) {
    if (type !== 'reconciliation') events += historyLength;
  }
  return events;
}

function runOnce(contender: keyof typeof CONTENDERS, customers: number, seed: number) {
  const corp = (sim: Stage['sim']) => {
    for (let number = 0; number <= RECEIVERS; number++) sim.addMember(`rep${number}`);
    sim.addCustomers('rep0', customers);
  };
  return onStage({ contender, corp, simulator: { seed } }, async (stage) => {
    const { sim, count } = stage;
    const { waiting, owned } = CONTENDERS[contender];
    const leftAt = Date.now();
    sim.resign('rep0');
    await waitFor(async () => (await count(waiting)) === customers, 100);
    const transfers = sim.transfers();
    assert.equal(transfers.length, customers);

    const takenOverAt = Date.now();
    sim.completeTakeovers();
    const ownedAt = await waitFor(async () => (await count(owned)) === customers, 25);
    const closedAt = await stage.allClosed();
    const shares = [...groupBy(transfers, ({ receiver }) => receiver).values()];
    const reads = groupBy(sim.calls(RESIGNED_RESULT), ({ body }: any) => body.takeover_userid);
    return {
      megabytes: await stage.peakMegabytes(),
      sent: Math.max(...transfers.map(({ requestedAt }) => requestedAt)) - leftAt,
      owned: ownedAt - takenOverAt,
      closed: closedAt - leftAt,
      events: (await historyEvents(stage)) / customers,
      calls: sim.calls(RESIGNED_TRANSFER).length,
      floor: shares.reduce((sum, { length }) => sum + Math.ceil(length / SHARD_SIZE), 0),
      reads: Math.max(0, ...[...reads.values()].map(({ length }) => length)),
    };
  });
}

export async function comparison(customers: number) {
  const runs = { handover: [], baseline: [] };
  for (let run = 0; run < RUNS; run++) {
    for (const contender of ['handover', 'baseline'] as const) {
      runs[contender].push(await runOnce(contender, customers, SEED + run));
      console.error(contender, JSON.stringify(runs[contender].at(-1)));
    }
  }
  const row = (label: string, key: string, show?: (value: number) => string) => {
    const [ours, theirs] = [runs.handover, runs.baseline].map((each) => each.map((run) => run[key]));
    const ratio = median(theirs) > 0 ? `${(median(theirs) / median(ours)).toFixed(1)}×` : '';
    return [label, withSpread(ours, show), withSpread(theirs, show), ratio];
  };
  report(`${customers} customers, ${RECEIVERS} receivers: the median of ${RUNS}, and the spread`, [
    ['', 'Handover', 'Baseline', 'Ratio'],
    row('Departure event → all sent', 'sent'),
    row('First completion callback → all owners recorded', 'owned'),
    row('Departure → all workflows closed', 'closed'),
    row('History events per customer', 'events', (events) => events.toFixed(1)),
    row(`Transfer calls (the floor is ${runs.handover[0].floor})`, 'calls', String),
    row('Result calls for the busiest pair', 'reads', String),
  ]);
}
