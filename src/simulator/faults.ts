import { z } from 'zod';
import { endpointOrAll, isTransferCall, type EndpointName } from './endpoints/index.js';
import type { Random } from './random.js';
import { milliseconds, rate } from './settings.js';

const when = z.strictObject({
  endpoint: endpointOrAll.default('*'),
  times: z.union([z.int().positive(), z.literal('always')]).optional(),
  rate: rate.optional(),
});
/** Whether the call takes effect although its reply is spoilt. */
const applied = z.boolean();

export const faultSpec = z.discriminatedUnion('kind', [
  when.extend({ kind: z.literal('errcode'), errcode: z.int(), applied: applied.optional() }),
  when.extend({ kind: z.literal('itemErrcode'), errcode: z.int(), items: z.array(z.string()).optional() }),
  when.extend({ kind: z.literal(['loseReply', 'halfBody']), applied: applied.default(true) }),
  when.extend({ kind: z.literal('html'), applied: applied.default(false) }),
  when.extend({ kind: z.literal('stall'), applied: applied.default(false), ms: milliseconds.optional() }),
  when.extend({ kind: z.literal(['throttle', 'untrustedIp', 'badSecret']) }),
]);
export type Fault = z.output<typeof faultSpec>;

function suits(fault: Fault, endpoint: EndpointName, body: Record<string, unknown>): boolean {
  if (fault.endpoint !== '*' && fault.endpoint !== endpoint) return false;
  if (fault.kind === 'untrustedIp') return fault.endpoint === endpoint || endpoint !== 'gettoken';
  if (fault.kind !== 'itemErrcode') return true;
  const named = [body.external_userid, body.chat_id_list].flat();
  return isTransferCall(endpoint) && (fault.items?.some((item) => named.includes(item)) ?? true);
}

export class Faults {
  readonly #active = new Map<number, { fault: Fault; left: number }>();
  #lastId = 0;

  constructor(private readonly random: Random) {}

  add(fault: Fault): number {
    const lasts = fault.rate !== undefined || fault.kind === 'untrustedIp' || fault.kind === 'badSecret';
    const times = fault.times ?? (lasts ? 'always' : 1);
    this.#active.set(++this.#lastId, { fault, left: times === 'always' ? Infinity : times });
    return this.#lastId;
  }

  clear(id: number | undefined): void {
    if (id === undefined) this.#active.clear();
    else this.#active.delete(id);
  }

  /** The oldest fault that strikes this call, which it uses up once. */
  strike(endpoint: EndpointName, body: Record<string, unknown>): Fault | undefined {
    for (const [id, entry] of this.#active) {
      if (!suits(entry.fault, endpoint, body) || !this.random.chance(entry.fault.rate ?? 1)) continue;
      if (--entry.left === 0) this.#active.delete(id);
      return entry.fault;
    }
    return undefined;
  }
}
