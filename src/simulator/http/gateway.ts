import { setTimeout as sleep } from 'node:timers/promises';
import express, { type Request, type Response, type Router } from 'express';
import { z } from 'zod';
import type { ItemFault } from '../endpoints/endpoint.js';
import { endpointName, endpoints, isTransferCall, type EndpointName } from '../endpoints/index.js';
import { noteConflicts } from '../endpoints/transfers.js';
import { Errcode, Rejection } from '../errors.js';
import type { Fault, Faults } from '../faults.js';
import type { World } from '../world/world.js';
import type { Call, Traffic } from './traffic.js';

type Reply = { errcode: number; errmsg: string } & Record<string, unknown>;

const FORCED_ERRCODES: Partial<Record<Fault['kind'], number>> = {
  throttle: Errcode.throttled,
  untrustedIp: Errcode.untrustedIp,
  badSecret: Errcode.badSecret,
};
const replyItems = z.array(
  z.object({ external_userid: z.string().optional(), chat_id: z.string().optional(), errcode: z.int() }),
);

const failure = (name: EndpointName, errcode: number, errmsg = 'rejected by the simulator'): Reply => ({
  errcode,
  errmsg,
  ...endpoints[name].onError,
});

const jsonObject = z.record(z.string(), z.unknown());

/** WeCom reads a body as JSON whatever its content type. Undefined if it is no JSON object. */
function inputOf(request: Request): Record<string, unknown> | undefined {
  if (request.method === 'GET') return request.query;
  try {
    return jsonObject.parse(JSON.parse((request.body as string | undefined) || '{}'));
  } catch {
    return undefined;
  }
}

function itemFaultOf(fault: Fault | undefined): ItemFault {
  return (id) => (fault?.kind === 'itemErrcode' && (fault.items?.includes(id) ?? true) ? fault.errcode : 0);
}

function noteVerdict(call: Call, reply: Reply | undefined): void {
  call.errcode = reply?.errcode ?? null;
  if (!reply || !isTransferCall(call.endpoint)) return;
  const failed = replyItems
    .parse(reply.customer ?? reply.failed_chat_list)
    .filter((item) => item.errcode !== 0);
  call.itemErrcodes = Object.fromEntries(
    failed.map((item) => [item.external_userid ?? item.chat_id ?? '', item.errcode]),
  );
}

function send(response: Response, reply: Reply | undefined, fault: Fault | undefined): void {
  if (fault?.kind === 'html') {
    response.status(502).type('html').send('<html><body><h1>502 Bad Gateway</h1></body></html>');
  } else if (fault?.kind === 'halfBody') {
    const body = Buffer.from(JSON.stringify(reply ?? { errcode: 0, errmsg: 'ok' }));
    response.type('json').set('content-length', String(body.length));
    response.write(body.subarray(0, body.length >> 1), () => response.destroy());
  } else if (fault?.kind === 'loseReply') response.destroy();
  else if (fault?.kind !== 'stall' || fault.ms !== undefined) response.json(reply);
}

/** Everything below /cgi-bin/: a call arrives, takes effect and is answered, with hooks and faults between. */
export function gateway(world: World, traffic: Traffic, faults: Faults, closing: AbortSignal): Router {
  const wait = async (ms = 0) => {
    if (ms > 0) await sleep(ms, undefined, { signal: closing }).catch(() => undefined);
  };

  function carryOut(name: EndpointName, request: Request, input: unknown, fault: Fault | undefined): Reply {
    const endpoint = endpoints[name];
    try {
      if (name !== 'gettoken') world.access.checkToken(z.string().safeParse(request.query.access_token).data);
      if (request.method !== endpoint.method)
        throw new Rejection(Errcode.badParameter, `use ${endpoint.method}`);
      world.transfers.settleDue();
      return { errcode: 0, errmsg: 'ok', ...endpoint.answer(world, input, itemFaultOf(fault)) };
    } catch (error) {
      if (error instanceof Rejection) return failure(name, error.errcode, error.message);
      throw error;
    }
  }

  /** Undefined if the fault keeps the call from reaching WeCom. */
  function replyUnder(fault: Fault | undefined, name: EndpointName, act: () => Reply): Reply | undefined {
    if (!fault) return act();
    if (fault.kind === 'errcode') {
      const busyYetDone =
        fault.errcode === Errcode.systemBusy && world.settings.unknowns.systemBusyTakesEffect;
      if (fault.applied ?? busyYetDone) act();
      return failure(name, fault.errcode);
    }
    const forced = FORCED_ERRCODES[fault.kind];
    if (forced !== undefined) return failure(name, forced);
    const isMerelyLate = fault.kind === 'stall' && fault.ms !== undefined;
    return !('applied' in fault) || fault.applied || isMerelyLate ? act() : undefined;
  }

  async function serve(name: EndpointName, request: Request, response: Response): Promise<void> {
    const input = inputOf(request);
    const body = { ...input };
    delete body.access_token;
    delete body.corpsecret;
    const call: Call = {
      endpoint: name,
      body,
      at: world.now(),
      errcode: null,
      itemErrcodes: {},
      fault: null,
    };
    const overLimit = traffic.enter(call);
    if (name.endsWith('/transfer_customer')) noteConflicts(world, body);

    await traffic.runHooks('before', call);
    const fault = overLimit ? undefined : faults.strike(name, body);
    const stall = fault?.kind === 'stall' ? fault : undefined;
    call.fault = fault?.kind ?? null;
    await wait(world.settings.latencyMs);
    if (!stall?.applied) await wait(stall?.ms);

    let reply: Reply | undefined;
    try {
      reply = overLimit
        ? failure(name, overLimit)
        : replyUnder(fault, name, () => carryOut(name, request, input, fault));
      noteVerdict(call, reply);
      await traffic.runHooks('after', call);
    } finally {
      traffic.leave(call);
    }
    if (stall?.applied) await wait(stall.ms);
    send(response, reply, fault);
  }

  const router = express.Router().use(express.text({ type: () => true, limit: '1mb' }));
  for (const name of endpointName.options)
    router.all(`/${name}`, (request, response) => serve(name, request, response));
  return router;
}
