/** What happens in mid-transfer: each waits for a call that WeCom has accepted and not yet answered. */
import { SimulatorError } from '../src/simulator/index.js';
import type { Campaign } from './campaign.js';
import { crash } from './faults.js';
import { times } from './work.js';

export interface Moving {
  customer: string;
  giver: string;
  receiver: string;
}

/** False if it does not suit this call, and waits for the next. */
type Ambush = (campaign: Campaign, moving: Moving, meanwhile: (act: Promise<unknown>) => void) => unknown;

/** One mishap each, and none for those whose caps are being watched. */
const toReceiver =
  (kind: string, act: (campaign: Campaign, receiver: string) => void): Ambush =>
  (campaign, { receiver }) => {
    const isSpared = receiver in campaign.corp.caps || campaign.planted(RECEIVER_MISHAPS, receiver);
    if (isSpared || !campaign.corp.staff.includes(receiver)) return false;
    act(campaign, receiver);
    campaign.did(kind, receiver);
  };

export const RECEIVER_MISHAPS = ['receiver full', 'receiver disabled', 'receiver left', 'receiver renamed'];

const fillUp = toReceiver('receiver full', ({ sim }, receiver) =>
  sim.setCeiling(receiver, sim.customersOf(receiver).length + 1),
);

const disable = toReceiver('receiver disabled', ({ sim, atCalm }, receiver) => {
  sim.disable(receiver);
  atCalm.push(() => sim.enable(receiver));
});

const leave = toReceiver('receiver left', ({ sim, random }, receiver) => {
  if (random.chance(0.5)) sim.completeTakeovers({ receiver, limit: 2 });
  sim.resign(receiver);
});

/** Only the event links the two userids, so nobody could know without it. It may be late, but it comes. */
const rename = toReceiver('receiver renamed', ({ sim, renamed, atCalm }, receiver) => {
  const names = { UserID: receiver, NewUserID: `${receiver}-renamed` };
  sim.rename(receiver, names.NewUserID);
  renamed.set(receiver, names.NewUserID);
  atCalm.push(() =>
    sim.sendEvent('contacts', { Event: 'change_contact', ChangeType: 'update_user', ...names }),
  );
});

const refuse: Ambush = (campaign, { customer }) => {
  campaign.sim.refuse(customer);
  campaign.did('customer refused', customer);
};

const deleteGiver: Ambush = (campaign, { customer, giver }) => {
  campaign.sim.customerDeletesMember(customer, giver);
  campaign.did('customer deleted the giver', customer);
};

/** Another of the giver's customers, whom the product may be about to send. */
const moveInConsole: Ambush = (campaign, { giver }) => {
  const { sim, random } = campaign;
  const customer = random.pick(sim.customersOf(giver));
  const to = random.pick(campaign.colleagues(giver));
  try {
    sim.consoleTransfer({ customer, from: giver, to, pending: random.chance(0.3) });
  } catch (error) {
    if (error instanceof SimulatorError) return false;
    throw error;
  }
  campaign.did('moved in the console', customer, to);
};

const killCaller: Ambush = (campaign, _, meanwhile) => {
  for (const worker of campaign.cluster.workers) meanwhile(crash(campaign, worker));
};

export const AMBUSHES: Ambush[] = [
  ...[fillUp, disable, leave, rename, killCaller],
  ...times(3, refuse),
  ...times(2, deleteGiver),
  ...times(3, moveInConsole),
];
