import { randomBytes } from 'node:crypto';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { credentials } from './credentials.js';
import { seal, toXml, type Fields, type Target } from './envelope.js';
import type { Random } from './random.js';
import type { Settings } from './settings.js';
import { toSeconds } from './time.js';
import type { Member } from './world/directory.js';

export interface Callback {
  target: Target;
  fields: Fields;
  /** `off`: callbacks were switched off or had no address. `failed`: no try was answered with 200. */
  state: 'off' | 'held' | 'dropped' | 'sending' | 'acknowledged' | 'failed';
  tries: number;
  at: number;
}

const RETRIES = 3;
const REORDER_WINDOW_MS = 100;

export const welcomeCode = (): string => randomBytes(32).toString('base64url');

export class Callbacks {
  readonly all: Callback[] = [];
  base: string | null = null;
  #held: Callback[] | null = null;
  #silent = false;
  readonly #underWay = new Set<Promise<void>>();
  readonly #limit = pLimit(1);
  // The time-out makes the agent heed the receiver's Keep-Alive hint, and so not reuse a closing socket.
  readonly #agent = new Agent({ keepAlive: true, timeout: 5000 });

  constructor(
    private readonly settings: Settings,
    private readonly random: Random,
    private readonly now: () => number,
    private readonly closing: AbortSignal,
  ) {
    closing.addEventListener('abort', () => this.#agent.destroy());
  }

  memberChanged(change: string, userid: string, fields: Fields = {}): void {
    this.send('contacts', { Event: 'change_contact', ChangeType: change, UserID: userid, ...fields });
  }

  sightChanged(event: 'subscribe' | 'unsubscribe', member: Member): void {
    if (!member.hidden)
      this.send('app', { FromUserName: member.userid, Event: event, AgentID: credentials.agentId });
  }

  customerChanged(change: string, member: Member, customer: string, fields: Fields = {}): void {
    if (member.hidden) return;
    const parties = { UserID: member.userid, ExternalUserID: customer };
    this.send('app', { Event: 'change_external_contact', ChangeType: change, ...parties, ...fields });
  }

  groupChanged(change: string, owner: Member, group: string, fields: Fields = {}): void {
    if (!owner.hidden)
      this.send('app', { Event: 'change_external_chat', ChatId: group, ChangeType: change, ...fields });
  }

  send(target: Target, event: Fields): void {
    if (this.#silent) return;
    const at = this.now();
    const header = {
      ToUserName: credentials.corpId,
      FromUserName: 'sys',
      CreateTime: toSeconds(at),
      MsgType: 'event',
    };
    const callback: Callback = { target, fields: { ...header, ...event }, state: 'held', tries: 0, at };
    this.all.push(callback);
    if (this.#held) this.#held.push(callback);
    else this.#dispatch(callback);
  }

  /** Runs an act, and sends none of its events if it is silent. */
  during<T>({ silent = false }: { silent?: boolean }, act: () => T): T {
    this.#silent = silent;
    try {
      return act();
    } finally {
      this.#silent = false;
    }
  }

  hold(): void {
    this.#held ??= [];
  }

  release(reverse: boolean): void {
    const held = this.#held ?? [];
    this.#held = null;
    for (const callback of reverse ? held.reverse() : held) this.#dispatch(callback);
  }

  async idle(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
  }

  #dispatch(callback: Callback): void {
    const { enabled, dropRate, repeatRate, concurrency } = this.settings.callbacks;
    if (!enabled || this.base === null) callback.state = 'off';
    else if (this.random.chance(dropRate)) callback.state = 'dropped';
    else {
      callback.state = 'sending';
      this.#limit.concurrency = concurrency;
      const copies = Array.from({ length: this.random.chance(repeatRate) ? 2 : 1 }, () =>
        this.#deliver(callback),
      );
      const delivery = Promise.allSettled(copies).then(() => {
        if (callback.state === 'sending') callback.state = 'failed';
        this.#underWay.delete(delivery);
      });
      this.#underWay.add(delivery);
    }
  }

  async #deliver(callback: Callback): Promise<void> {
    const { callbacks, unknowns } = this.settings;
    const wait =
      (this.random.chance(callbacks.delayRate) ? this.random.below(callbacks.maxDelayMs) : 0) +
      (this.random.chance(callbacks.reorderRate) ? this.random.below(REORDER_WINDOW_MS) : 0);
    if (wait > 0) await sleep(wait, undefined, { signal: this.closing });

    let sealed: ReturnType<typeof seal> | undefined;
    for (let retry = 0; retry <= RETRIES; retry++) {
      if (retry > 0) await sleep(callbacks.retryDelayMs, undefined, { signal: this.closing });
      const status = await this.#limit(() => {
        this.closing.throwIfAborted();
        if (!sealed || unknowns.reencryptsRetries) {
          sealed = seal(callback.target, toXml(callback.fields), toSeconds(this.now()));
        }
        callback.tries++;
        return this.#post(sealed.path, sealed.body);
      });
      if (status === 200) callback.state = 'acknowledged';
      if (status === 200 || (status !== undefined && !unknowns.retriesOnErrorStatus)) return;
    }
  }

  /** The HTTP status, or undefined when no answer came. */
  #post(path: string, body: string): Promise<number | undefined> {
    return new Promise((resolve) => {
      const options = { method: 'POST', agent: this.#agent, headers: { 'content-type': 'text/xml' } };
      const outgoing = request(`${this.base}${path}`, options, (response) => {
        response.resume().on('close', () => resolve(response.statusCode));
      });
      outgoing.setTimeout(this.settings.callbacks.timeoutMs, () => outgoing.destroy());
      outgoing.on('error', () => resolve(undefined)).end(body);
    });
  }
}
