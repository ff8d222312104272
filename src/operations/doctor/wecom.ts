/** The app's set-up in WeCom, by reads alone. */
import pMap from 'p-map';
import { useridKey } from '../../domain/wecomRules.js';
import { nobodyServes, passed, refusals, seesNobody, wecomUnreachable } from '../../messages/doctor.js';
import type { Trouble } from '../../messages/status.js';
import { isUnreadable, WeComError, type WeComApi } from '../../wecom/api.js';
import { BAD_CREDENTIAL, NO_CUSTOMER_CONTACT, THROTTLED, UNTRUSTED_IP } from '../../wecom/errcodes.js';
import { IN_PARALLEL } from '../corp/reads.js';
import { failed, failedBefore, ok, type Finding } from './finding.js';

/** In the order in which WeCom itself turns a call away. */
const GATES = ['secret', 'trustedIp', 'permission'] as const;
const CHECKS = [...GATES, 'visibility'] as const;

function troubleOf({ errcode, message }: WeComError): Trouble {
  if (errcode === null) return wecomUnreachable(message);
  if (BAD_CREDENTIAL.includes(errcode)) return refusals.secret(errcode);
  if (errcode === UNTRUSTED_IP) return refusals.trustedIp(errcode);
  if (NO_CUSTOMER_CONTACT.includes(errcode)) return refusals.permission(errcode);
  return errcode === THROTTLED ? refusals.throttled(errcode) : refusals.other(errcode);
}

/** A call that reached no gate for certain counts against the first. */
function gateOf({ endpoint, errcode }: WeComError): (typeof GATES)[number] {
  if (endpoint === 'gettoken' || errcode === null || BAD_CREDENTIAL.includes(errcode)) return 'secret';
  return NO_CUSTOMER_CONTACT.includes(errcode) ? 'permission' : 'trustedIp';
}

async function outcomeOf<Result>(reading: Promise<Result>): Promise<Result | WeComError> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof WeComError) return error;
    throw error;
  }
}

export async function checkWeCom(wecom: WeComApi): Promise<Finding[]> {
  const serving = await outcomeOf(wecom.listServingMembers());
  if (serving instanceof WeComError) {
    const gate = gateOf(serving);
    const place = GATES.indexOf(gate);
    const passedGates = GATES.slice(0, place).map((each) => ok(each, passed[each]));
    return [...passedGates, ...failedBefore(CHECKS.slice(place + 1), gate, troubleOf(serving))];
  }
  return [...GATES.map((gate) => ok(gate, passed[gate])), await checkVisibility(wecom, serving)];
}

async function visibleUserids(wecom: WeComApi): Promise<string[]> {
  const unlessHidden = (error: unknown) => {
    if (isUnreadable(error)) return [];
    throw error;
  };
  const departments = await wecom.listDepartments().catch(unlessHidden);
  const lists = await pMap(departments, ({ id }) => wecom.listMembers(id).catch(unlessHidden), IN_PARALLEL);
  return lists.flat().map(({ userid }) => userid);
}

async function checkVisibility(wecom: WeComApi, serving: string[]): Promise<Finding> {
  const visible = await outcomeOf(visibleUserids(wecom));
  if (visible instanceof WeComError) return failed('visibility', troubleOf(visible));
  if (visible.length === 0) return failed('visibility', seesNobody);
  if (serving.length === 0) return failed('visibility', nobodyServes);
  const members = new Set([...visible, ...serving].map(useridKey));
  return ok('visibility', passed.visibility(members.size, serving.length));
}
