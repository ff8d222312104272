/** What gives the console something to show. The product lives through all of it, on a clock that skips. */
import { SECOND } from '../../domain/clock.js';
import { memberCaller } from '../../operations/access/roles.js';
import { requestHandover } from '../../operations/inService.js';
import { knownMember } from '../../operations/knownMember.js';
import type { Batch } from './client.js';
import type { Person } from './company.js';
import type { Demo } from './installation.js';
import { heading, nameOf, say } from './narration.js';

const POOLED = 4;

/** Long enough to watch a countdown and press Undo. */
const VISITORS_POLICY = {
  departures: { mode: 'automatic', hold: '20s' },
  timing: { undo: '45s', poll: '1m' },
  pacing: { perGiver: '1s' },
};
const VISITORS_TAKEOVER_MS = 8 * SECOND;

export async function playPastDays(demo: Demo): Promise<void> {
  const { api, sim, cast } = demo;
  heading('The last three days, fast-forwarded');

  const refuser = sim.customersOf(cast.firstPastLeaver.userid).slice(0, 1);
  refuser.forEach((customer) => sim.refuse(customer));
  await overnight(demo, `${nameOf(cast.firstPastLeaver)} left`, await resign(demo, cast.firstPastLeaver));

  const inService = await api.post('/in-service-transfers', {
    from: cast.asker.userid,
    to: cast.askersColleague.userid,
    customers: sim.customersOf(cast.asker.userid).slice(0, 12),
    note: '片区调整，这批客户今后由你负责。',
  });
  await api.post(`/batches/${inService.id}/send-now`);
  await overnight(demo, `${nameOf(cast.asker)} handed over a district`, inService);

  await api.patch('/policy', { departures: { hold: '5m' } });
  const departure = await resign(demo, cast.secondPastLeaver);
  for (const { id } of (await api.transfersOf(departure)).slice(-POOLED)) {
    await api.post(`/transfers/${id}/pool`);
  }
  await api.post(`/batches/${departure.id}/send-now`);
  await overnight(demo, `${nameOf(cast.secondPastLeaver)} left`, departure, POOLED);
  await api.patch('/policy', { departures: { hold: '0s' } });
}

function resign({ sim, api }: Demo, { userid }: Person): Promise<Batch> {
  sim.resign(userid);
  return api.batchOf(userid, 'departure');
}

/** WeCom takes a day over a transfer, so the clock skips one once all is sent. */
async function overnight({ api, sim, clock }: Demo, what: string, batch: Batch, pooled = 0): Promise<void> {
  await api.untilBatch(batch, 'is sent', ({ counts, total }) => {
    const accepted = sim.transfers().filter(({ outcome }) => outcome === 'waiting');
    return counts.initiated === total - pooled && accepted.length === counts.initiated;
  });
  clock.skipDay();
  const { counts } = await api.untilBatch(batch, 'is settled', (now) => now.counts.initiated === 0);
  const outcomes = [
    `${counts.completed} customers moved`,
    counts.manual > 0 && `${counts.manual} refused and waits for a person`,
    pooled > 0 && `${pooled} put in the pool`,
  ];
  say(`  ${what}: ${outcomes.filter(Boolean).join(', ')}.`);
}

/** A departure and a salesperson's request that await approval, and a pace at which one can watch. */
export async function leaveWorkForVisitors(demo: Demo): Promise<void> {
  const { api, sim, cast, handover } = demo;
  const { services } = handover;
  await api.patch('/policy', { departures: { mode: 'approve' } });
  await resign(demo, cast.intern);
  await api.patch('/policy', VISITORS_POLICY);
  sim.configure({ takeoverDelayMs: VISITORS_TAKEOVER_MS });

  const asker = await memberCaller(services.db, await knownMember(services.db, cast.asker.userid, 'from'));
  const request = {
    kind: 'customer' as const,
    from: cast.asker.userid,
    to: cast.askersColleague.userid,
    selection: { by: 'ids' as const, ids: sim.customersOf(cast.asker.userid).slice(0, 6) },
    message: null,
    note: '下个月调去新项目，这几位正在谈续约，麻烦接手。',
    startAt: null,
    consent: false,
    overrideCaps: false,
  };
  await requestHandover(services, asker, request, null);
}
