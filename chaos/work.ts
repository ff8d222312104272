/** What the company asks of the product while the faults strike. */
import { setTimeout as sleep } from 'node:timers/promises';
import { STRATEGIES } from '../src/domain/policy.js';
import type { Act, Campaign } from './campaign.js';

const resign =
  (...places: number[]): Act =>
  (campaign) => {
    for (const leaver of places.map((place) => campaign.corp.leavers[place])) {
      campaign.sim.resign(leaver);
      campaign.did('departure', leaver);
    }
  };

const resignAndReturn =
  (place: number): Act =>
  async (campaign) => {
    const leaver = campaign.corp.leavers[place];
    resign(place)(campaign);
    await sleep(campaign.between(1000, 10_000));
    campaign.sim.rehire(leaver);
    campaign.did('leaver rehired', leaver);
  };

async function handOver(campaign: Campaign, what: 'customers' | 'groups') {
  const { sim, random, corp } = campaign;
  const from = random.pick(campaign.colleagues());
  const to = random.chance(0.5) ? random.pick(campaign.colleagues(from)) : undefined;
  const held = what === 'groups' ? sim.groupsOf(from) : sim.customersOf(from);
  const subjects = campaign.shuffled([...new Set(held)]).slice(0, corp.share(0.05));
  const path = what === 'groups' ? '/v1/group-transfers' : '/v1/in-service-transfers';
  const batch = await campaign.ask('POST', path, { from, to, [what]: subjects });
  if (!batch) return null;
  campaign.acceptedBatches.add(batch.id);
  campaign.did(`hand-over of ${what}`, ...subjects);
  return batch;
}

/** The wait straddles the end of the undo window, so that the rollback races the first shard. */
const handOverAndRollBack: Act = async (campaign) => {
  const batch = await handOver(campaign, 'customers');
  await sleep(campaign.between(0, 2000));
  if (batch && (await campaign.ask('POST', `/v1/batches/${batch.id}/rollback`))) campaign.did('rollback');
};

const rollBackDepartures: Act = async (campaign) => {
  for (const { id } of await campaign.list('/v1/batches?kind=departure')) {
    if (await campaign.ask('POST', `/v1/batches/${id}/rollback`)) {
      campaign.did('rollback');
      await sleep(campaign.between(0, 3000));
    }
    // Also after a refusal, which is what the repeat of a rollback gets when its first reply was lost.
    await campaign.ask('POST', `/v1/batches/${id}/approve`);
  }
};

/** Two colleagues reach for each customer at once. */
export const claim: Act = async (campaign) => {
  const pool = campaign.shuffled(await campaign.list('/v1/pool'));
  for (const { id, customer, group } of pool.slice(0, campaign.corp.share(0.02))) {
    const rivals = campaign.shuffled(campaign.colleagues()).slice(0, 2);
    const won = await Promise.all(
      rivals.map((member) => campaign.ask('POST', `/v1/pool/${id}/claim`, { member })),
    );
    if (won.some(Boolean)) campaign.did('claim', customer ?? group);
  }
};

/** Also of transfers that WeCom is still carrying out, which the product must refuse. */
const retry: Act = async (campaign) => {
  const manual = campaign.shuffled(await campaign.list('/v1/transfers?state=manual'));
  for (const { id, customer, group } of manual.slice(0, 5)) {
    if (await campaign.ask('POST', `/v1/transfers/${id}/retry`)) campaign.did('retry', customer ?? group);
  }
};

const changePolicy: Act = async (campaign) => {
  const patch = {
    strategy: campaign.random.pick(STRATEGIES),
    receivers: campaign.random.pick(['department', 'corp']),
    caps: { perBatch: campaign.corp.share(campaign.between(3, 10) / 100) },
  };
  if (await campaign.ask('PATCH', '/v1/policy', patch)) campaign.did('policy change');
};

const reconcile: Act = async (campaign) => {
  if (await campaign.ask('POST', '/v1/reconciliations')) campaign.did('reconciliation');
};

const newCustomer: Act = (campaign) => {
  const member = campaign.random.pick(campaign.colleagues());
  campaign.did('new customer', campaign.sim.customerAdds(member).customer, member);
};

export const times = <Item>(count: number, item: Item): Item[] => Array<Item>(count).fill(item);

/** These come in the first half, so that the rest finds transfers under way. */
export const DEPARTURES: Act[] = [resign(0, 1), resign(2), resignAndReturn(3)];

export const WORK: Act[] = [
  ...times<Act>(5, (campaign) => handOver(campaign, 'customers')),
  ...times<Act>(2, (campaign) => handOver(campaign, 'groups')),
  ...times(2, handOverAndRollBack),
  ...times(2, rollBackDepartures),
  ...times(3, claim),
  ...times(3, retry),
  ...times(2, changePolicy),
  ...times(6, newCustomer),
  reconcile,
];
