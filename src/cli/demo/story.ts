/** Today: a departure, an in-service transfer that is undone, and a group move. */
import { SECOND } from '../../domain/clock.js';
import { groupBy } from '../../domain/sets.js';
import type { Batch } from './client.js';
import type { Demo } from './installation.js';
import { heading, nameOf, say } from './narration.js';

const TAKEOVER_MS = 2 * SECOND;
const PROGRESS_EVERY_MS = SECOND;

export async function tellStory(demo: Demo): Promise<void> {
  demo.sim.configure({ takeoverDelayMs: TAKEOVER_MS });
  await departure(demo);
  await undoneTransfer(demo);
  await groupMove(demo);
}

const isDone = ({ counts, total }: Batch) => counts.completed === total;

async function departure(demo: Demo): Promise<void> {
  const { api, sim, cast } = demo;
  const { userid } = cast.leaver;
  const holdings = `${sim.customersOf(userid).length} customers and ${sim.groupsOf(userid).length} groups`;
  heading(`Today: ${nameOf(cast.leaver)} resigns, with ${holdings}`);
  say(`  WeCom takes 24 hours to carry out a transfer; the simulator takes ${TAKEOVER_MS / SECOND} seconds.`);
  const showProgress = progress();
  sim.resign(userid);
  const batch = await api.untilBatch(await api.batchOf(userid, 'departure'), 'is done', (now) => {
    showProgress(now);
    return isDone(now);
  });
  await whoGotWhom(demo, batch);
  const groups = await api.untilBatch(await api.batchOf(userid, 'groups'), 'is done', isDone);
  const owners = groups.receivers.map(({ name, count }) => `${name} ${count}`);
  say(`  The ${groups.total} groups moved on their own line: ${owners.join(', ')}.`);
}

function progress(): (batch: Batch) => void {
  const startedAt = Date.now();
  let last = { at: 0, line: '' };
  return (batch) => {
    const { pending, initiated, completed } = batch.counts;
    const line = `${pending} to send, ${initiated} waiting for WeCom, ${completed} confirmed`;
    const at = Date.now();
    if (!isDone(batch) && (line === last.line || at - last.at < PROGRESS_EVERY_MS)) return;
    last = { at, line };
    say(`  ${((at - startedAt) / SECOND).toFixed(1).padStart(5)} s  ${line}`);
  };
}

async function whoGotWhom({ api, cast }: Demo, batch: Batch): Promise<void> {
  heading('Who got whom, and why');
  const transfers = await api.transfersOf(batch);
  const shares = [...groupBy(transfers, ({ to }) => to).values()];
  for (const share of shares.toSorted((one, other) => other.length - one.length)) {
    const [{ to, toName, customerName, reason }] = share;
    say(
      `  ${String(share.length).padStart(3)} to ${toName ?? ''} (${to ?? ''}), such as ${customerName ?? ''}`,
    );
    say(`      ${reason ?? ''}`);
  }
  for (const { id } of transfers.slice(0, 1)) {
    const whyNot = `/transfers/${id}/explanation?member=${cast.onLeave.userid}`;
    say(`    0 to ${nameOf(cast.onLeave)}\n      ${(await api.get<{ sentence: string }>(whyNot)).sentence}`);
  }
}

async function undoneTransfer({ api, sim, cast: { mover, moversColleague } }: Demo): Promise<void> {
  const customers = sim.customersOf(mover.userid).slice(0, 20);
  heading(`${nameOf(mover)} hands ${customers.length} customers to ${nameOf(moversColleague)}, by mistake`);
  const request = { from: mover.userid, to: moversColleague.userid, customers };
  const batch = await api.post('/in-service-transfers', request);
  say(`  ${batch.counts.pending} transfers are held in the undo window.`);
  const { sentence } = await api.post<{ sentence: string }>(`/batches/${batch.id}/rollback`);
  say(`  Undo: ${sentence}`);
  const heard = sim.transfers().filter(({ giver }) => giver === mover.userid);
  say(`  WeCom heard of ${heard.length} of them.`);
}

async function groupMove({ api, sim, cast: { mover, moversColleague } }: Demo): Promise<void> {
  const groups = sim.groupsOf(mover.userid).slice(0, 2);
  heading(`${nameOf(mover)} hands over ${groups.length} groups instead`);
  const batch = await api.post('/group-transfers', {
    from: mover.userid,
    to: moversColleague.userid,
    groups,
  });
  await api.post(`/batches/${batch.id}/send-now`);
  await api.untilBatch(batch, 'is done', isDone);
  for (const { groupName, toName } of await api.transfersOf(batch)) {
    say(`  ${groupName ?? ''} now belongs to ${toName ?? ''}.`);
  }
  say(`  ${mover.name} keeps all ${sim.customersOf(mover.userid).length} customers.`);
}
