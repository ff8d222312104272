/** After the storm: waits for the product to settle by itself, and says what is wrong if it does not. */
import { setTimeout as sleep } from 'node:timers/promises';
import { checkInvariants, type Violation } from '../src/cli/demo/invariants.js';
import type { Campaign } from './campaign.js';
import { isLeftHanging } from './causes.js';
import { needlessDifferences, workflowsAmiss, workLeft } from './checks.js';
import { bringDeadlinesForward, progressMark, storedTransfers } from './records.js';
import { claim } from './work.js';

const LOOK_EVERY_MS = 1500;
const LONGEST_STAGE_MS = 20 * 60_000;

export type Check = () => Promise<Violation[]>;

/** WeCom carried these out and no longer shows it, so a person was asked. Their retry must put the owners right. */
async function retryUnproven(campaign: Campaign): Promise<void> {
  const done = campaign.sim.transfers().filter(({ outcome }) => outcome === 'done');
  for (const { id, state, problem, subject, giver } of await storedTransfers(campaign)) {
    if (state !== 'manual' || problem?.code !== 'no_record') continue;
    if (done.some((each) => each.customer === subject && each.giver === giver))
      await campaign.ask('POST', `/v1/transfers/${id}/retry`);
  }
}

/** `patienceMs` is how long the product may get nothing done before what is still wrong counts. */
export async function settle(campaign: Campaign, harm: Check, patienceMs: number) {
  const { sim, cluster } = campaign;

  async function until(check: Check): Promise<Violation[]> {
    const deadline = Date.now() + LONGEST_STAGE_MS;
    for (let mark = '', markedAt = Date.now(); ; await sleep(LOOK_EVERY_MS)) {
      const found = await check();
      const lasting = await harm();
      if (lasting.length > 0 || found.length === 0) return lasting;
      const current = await progressMark(campaign);
      if (current !== mark) [mark, markedAt] = [current, Date.now()];
      if (Date.now() > Math.min(deadline, markedAt + patienceMs)) return found;
    }
  }

  const work: Check = async () => {
    const sent = (await storedTransfers(campaign)).filter(({ state }) => state === 'initiated');
    const hanging = sent.filter((transfer) => isLeftHanging(campaign, transfer));
    // Last of all, so that the product has had its chance to find out by itself.
    if (hanging.length === sent.length) {
      await bringDeadlinesForward(
        campaign,
        hanging.map(({ id }) => id),
      );
    }
    return workLeft(campaign);
  };

  let scan: { id: number } | null = null;
  let needless: Violation[] = [];
  const reconciled: Check = async () => {
    const { id } = (scan ??= await campaign.ask('POST', '/v1/reconciliations')) ?? {};
    const status = id && (await campaign.ask('GET', `/v1/reconciliations/${id}`)).status;
    if (status !== 'completed')
      return [...needless, { rule: 'a reconciliation does not complete', subjects: [String(status)] }];
    needless = await needlessDifferences(campaign);
    // An event may still be on its way through the inbox.
    if (needless.length > 0) scan = null;
    return needless;
  };

  /** Once a person has accepted the differences, the two sides must agree without exception. */
  const agreed: Check = async () => {
    const differences = (await campaign.list('/v1/reviews')).filter(({ kind }) =>
      kind.endsWith('difference'),
    );
    for (const { id } of differences) await campaign.ask('POST', `/v1/reviews/${id}/accept`);
    if (differences.length > 0) {
      return [
        {
          rule: 'a difference cannot be accepted',
          subjects: differences.map((each) => each.customer ?? each.group),
        },
      ];
    }
    await retryUnproven(campaign);
    const unsettled = [...(await work()), ...(await workflowsAmiss(campaign))];
    if (unsettled.length > 0) return unsettled;
    return checkInvariants({ db: cluster.db, sim, temporal: cluster.temporal, log: cluster.log() });
  };

  await claim(campaign);
  for (const stage of [work, reconciled, agreed]) {
    const found = await until(stage);
    if (found.length > 0) return found;
  }
  return [];
}
