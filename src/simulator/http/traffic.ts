import type { EndpointName } from '../endpoints/index.js';
import { Errcode } from '../errors.js';
import type { Fault } from '../faults.js';
import { HOUR, MINUTE } from '../time.js';
import type { Corp } from '../world/corp.js';

export interface Call {
  endpoint: EndpointName;
  /** The body of a POST or the query of a GET, without token or secret. */
  body: Record<string, unknown>;
  at: number;
  /** WeCom's verdict, even if the reply was then lost. Null until there is one, or if the call never got there. */
  errcode: number | null;
  /** The failed items of a transfer call, by id. */
  itemErrcodes: Record<string, number>;
  fault: Fault['kind'] | null;
}

export type Hook = (call: Call) => unknown;
type Moment = 'before' | 'after';

/** The calls made and under way, the limits on them, and the hooks that watch them. */
export class Traffic {
  readonly calls: Call[] = [];
  readonly hookErrors: unknown[] = [];
  readonly #underWay = new Set<Call>();
  readonly #windows = new Map<string, { openedAt: number; count: number }>();
  readonly #hooks = new Set<{ moment: Moment; endpoint: EndpointName | '*'; hook: Hook; left: number }>();

  constructor(private readonly corp: Corp) {}

  /** Returns the errcode of the limit that the call breaks, or 0. */
  enter(call: Call): number {
    const { callsPerMinute, callsPerHour, concurrentCalls } = this.corp.settings;
    const peers = [...this.#underWay].filter((other) => other.endpoint === call.endpoint);
    this.calls.push(call);
    if (this.#count(call, MINUTE) > callsPerMinute || this.#count(call, HOUR) > callsPerHour)
      return Errcode.throttled;
    if (peers.length >= (concurrentCalls ?? Infinity)) return Errcode.tooConcurrent;
    if (
      call.endpoint === 'externalcontact/resigned/transfer_customer' &&
      peers.some((peer) => giverOf(peer) === giverOf(call))
    ) {
      return Errcode.conflictingWrite;
    }
    this.#underWay.add(call);
    return 0;
  }

  leave(call: Call): void {
    this.#underWay.delete(call);
  }

  addHook(moment: Moment, endpoint: EndpointName | '*', hook: Hook, times: number): () => void {
    const entry = { moment, endpoint, hook, left: times };
    this.#hooks.add(entry);
    return () => void this.#hooks.delete(entry);
  }

  async runHooks(moment: Moment, call: Call): Promise<void> {
    for (const entry of this.#hooks) {
      if (entry.moment !== moment || (entry.endpoint !== '*' && entry.endpoint !== call.endpoint)) continue;
      if (--entry.left === 0) this.#hooks.delete(entry);
      try {
        await entry.hook(call);
      } catch (error) {
        this.hookErrors.push(error);
      }
    }
  }

  #count({ endpoint, at }: Call, span: number): number {
    const key = `${endpoint} ${span}`;
    const open = this.#windows.get(key);
    const window = open && at - open.openedAt < span ? open : { openedAt: at, count: 0 };
    this.#windows.set(key, window);
    return ++window.count;
  }
}

const giverOf = (call: Call) => String(call.body.handover_userid).toLowerCase();
