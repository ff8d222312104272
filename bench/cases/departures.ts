// Large departures inside a large company, with callbacks and an in-service transfer arriving meanwhile.
import assert from 'node:assert/strict';
import { report, seconds, SEED, waitFor } from '../measure.js';
import { onStage, type Stage } from '../stage.js';
import { callbacksAt } from './callbacks.js';

export interface Departures {
  company: { members: number; relations: number };
  leavers: number;
  customersEach: number;
}

async function inServiceDelay({ sim, post }: Stage, customer: string): Promise<number> {
  const dueAt = Date.now();
  await post('/v1/in-service-transfers', { from: 'bystander', customers: [customer] });
  const calls = () => sim.calls('externalcontact/transfer_customer');
  await waitFor(() => calls().length > 0, 200);
  return calls()[0].at - dueAt;
}

export async function departures({ company, leavers, customersEach }: Departures) {
  const userids = Array.from({ length: leavers }, (_, index) => `leaver${index}`);
  const total = leavers * customersEach;
  const corp = (sim: Stage['sim']) => {
    for (const userid of [...userids, 'bystander']) sim.addMember(userid, { ceiling: 20_000 });
    for (const userid of userids) sim.addCustomers(userid, customersEach);
    sim.addCustomers('bystander', 1);
  };
  await onStage({ corp, simulator: { seed: SEED, company } }, async (stage) => {
    const { sim, count } = stage;
    const leftAt = Date.now();
    for (const userid of userids) sim.resign(userid);
    const sentAt = await waitFor(
      async () => (await count(`attempts where accepted_at is not null`)) === total,
      500,
    );
    console.error(`All sent after ${seconds(sentAt - leftAt)}`);
    const delay = await inServiceDelay(stage, sim.customersOf('bystander')[0]);
    const callbacks = await callbacksAt(stage, 200, 10);
    const startedAt = await waitFor(
      async () => (await count(`transfers where child <> 'started'`)) === 0,
      1000,
    );

    console.error(`All children waiting after ${seconds(startedAt - leftAt)}`);
    sim.completeTakeovers();
    const ownedAt = await waitFor(async () => (await count(`transfers where closed_at is null`)) === 0, 500);
    const tailAt = await waitFor(async () => (await stage.running()) <= total * 0.13, 1000);
    const closedAt = await stage.allClosed();
    assert.equal(await count(`transfers where state = 'completed'`), total + 1);
    const perSecond = (share: number, ms: number) => Math.round((total * share * 1000) / ms);
    report(`${leavers} leaver(s) with ${customersEach} customers each, in ${JSON.stringify(company)}`, [
      ['Departure → all sent', seconds(sentAt - leftAt)],
      ['Departure → all children waiting', seconds(startedAt - leftAt)],
      ['Takeovers → all owners recorded', seconds(ownedAt - startedAt)],
      ['Takeovers → all workflows closed', seconds(closedAt - startedAt)],
      [
        'Closed a second: first 87%, last 13%',
        `${perSecond(0.87, tailAt - startedAt)}, ${perSecond(0.13, closedAt - tailAt)}`,
      ],
      ['An in-service transfer meanwhile: due → sent', seconds(delay)],
      ['200 callbacks a second meanwhile: p99', `${Math.round(callbacks.p99)} ms`],
      ['Peak memory of `serve`', `${await stage.peakMegabytes()} MB`],
    ]);
  });
}
