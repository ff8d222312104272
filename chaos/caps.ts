/** Caps as WeCom would count them, at the moment that it accepts each call. */
import { DateTime } from 'luxon';
import { WECOM_TIME_ZONE } from '../src/domain/wecomRules.js';
import type { Campaign } from './campaign.js';

const dayOf = (at: number) => DateTime.fromMillis(at, { zone: WECOM_TIME_ZONE }).toISODate();

/** Returns the breaches, a set that grows. */
export function watchCaps(campaign: Campaign): Set<string> {
  const { sim, corp } = campaign;
  const breaches = new Set<string>();
  sim.after('*', ({ endpoint, body, errcode, at }) => {
    const receiver = String(body.takeover_userid);
    if (!endpoint.endsWith('/transfer_customer') || errcode !== 0 || !corp.caps[receiver]) return;
    const { holding = Infinity, daily = Infinity } = corp.caps[receiver];
    const given = sim.transfers().filter((each) => each.receiver === receiver && each.via === 'api');
    const coming = given.flatMap(({ outcome, customer }) => (outcome === 'waiting' ? customer : []));
    // Nobody can reserve room for a customer who walks in, or whom an admin moves, after the decision.
    const unforeseen = campaign.deeds.flatMap(({ kind, about: [customer, member] }) =>
      ['new customer', 'moved in the console'].includes(kind) && member === receiver ? customer : [],
    );
    const held = [...new Set([...sim.customersOf(receiver), ...coming])].filter(
      (id) => !unforeseen.includes(id),
    );
    if (held.length > holding) breaches.add(`${receiver} holds ${held.length} of ${holding}`);
    const today = given.filter(
      ({ requestedAt, outcome }) => dayOf(requestedAt) === dayOf(at) && ['waiting', 'done'].includes(outcome),
    );
    if (today.length > daily) breaches.add(`${receiver} got ${today.length} of ${daily} in a day`);
  });
  return breaches;
}
