/** The work and the faults of one seed, in the seed's order. */
import { setTimeout as sleep } from 'node:timers/promises';
import { AMBUSHES } from './ambushes.js';
import type { Act, Campaign } from './campaign.js';
import { FAULTS, spoilReplies } from './faults.js';
import type { Check } from './settle.js';
import { DEPARTURES, WORK } from './work.js';

/** Each act takes its turn after this many calls to WeCom, so that a slow machine sees the same mixture. */
const CALLS_PER_ACT = 8;
const ACTS_PER_CHECK = 3;
const LONGEST_WAIT_FOR_CALLS_MS = 2500;

/** WeCom's faults outlast the acts for as long as shards go out, with no longer a gap than this. */
const QUIET_MS = 6000;
const LONGEST_TAIL_MS = 120_000;

/** It ends early once harm is done. */
export async function storm(campaign: Campaign, harm: Check, pauseMs: number): Promise<void> {
  const { sim } = campaign;
  const underWay: Promise<unknown>[] = [];
  const meanwhile = (act: Promise<unknown>) => void (underWay.push(act), act.catch(() => undefined));

  const ambushes = campaign.shuffled(AMBUSHES);
  let [calls, shards] = [0, 0];
  const stopAmbushing = sim.after('*', ({ endpoint, body, errcode, itemErrcodes }) => {
    calls++;
    if (!endpoint.endsWith('/transfer_customer') || errcode !== 0) return;
    const { external_userid: customers, handover_userid: giver, takeover_userid: receiver } = body as any;
    const customer = customers.find((id: string) => !(id in itemErrcodes));
    if (!customer) return;
    shards++;
    const sprung = ambushes.findIndex(
      (each) => each(campaign, { customer, giver, receiver }, meanwhile) !== false,
    );
    if (sprung >= 0) ambushes.splice(sprung, 1);
  });
  spoilReplies(campaign);

  const acts: Act[] = campaign.shuffled([...WORK, ...FAULTS]);
  DEPARTURES.forEach((departure, index) =>
    acts.splice(campaign.random.below((index * acts.length) / 4 + 1), 0, departure),
  );
  // The check fails while PostgreSQL is down, and is made again after the storm.
  const isHarmed = async () => (await harm().catch(() => [])).length > 0;

  async function rage(): Promise<void> {
    for (const [turn, act] of acts.entries()) {
      if (turn % ACTS_PER_CHECK === 0 && (await isHarmed())) return;
      meanwhile((async () => act(campaign))());
      const [enough, deadline] = [calls + CALLS_PER_ACT, Date.now() + LONGEST_WAIT_FOR_CALLS_MS];
      await sleep(pauseMs);
      while (calls < enough && Date.now() < deadline) await sleep(50);
    }
    for (let seen = -1, deadline = Date.now() + LONGEST_TAIL_MS; seen !== shards && Date.now() < deadline;) {
      seen = shards;
      await Promise.allSettled(underWay);
      if (await isHarmed()) return;
      await sleep(QUIET_MS);
    }
  }
  await rage();
  stopAmbushing();
  await Promise.allSettled(underWay);
  await Promise.all(underWay);
  sim.clearFaults();
  const { dropRate } = sim.settings().callbacks;
  sim.configure({ callbacks: { dropRate: 0, repeatRate: 0, reorderRate: 0, delayRate: 0 } });
  for (const end of campaign.atCalm) end();
  // A seed that loses every callback goes on losing them, so that the polls alone must settle it.
  if (dropRate === 1) sim.configure({ callbacks: { dropRate } });
  campaign.did('calm');
}
