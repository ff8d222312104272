/** The first half of the callback bridge: verify and store. The inbox does the rest. */
import type { IncomingEvent } from '../domain/cue.js';
import { Refusal, type RefusalKind } from '../domain/refusal.js';
import { callbackRefused } from '../messages/api.js';
import { storeEvents } from '../store/inbox.js';
import { CallbackError, createCallbackReader, type CallbackErrorCode } from '../wecom/callback.js';
import type { Services } from './services.js';

export { MAX_CALLBACK_BYTES } from '../wecom/callback.js';

/** WeCom's two callback configurations. */
export const CALLBACK_SOURCES = ['app', 'contacts'] as const;
export type CallbackSource = (typeof CALLBACK_SOURCES)[number];

export interface CallbackKeys {
  token: string;
  aesKey: string;
}

/** Returns how many of the events were new. */
export const receiveEvents = ({ db, clock }: Services, events: IncomingEvent[]): Promise<number> =>
  storeEvents(db, events, clock.now());

/**
 * One statement at a time, shared by all the events that arrived during the previous one, so that a burst
 * costs few commits and one connection. Each caller's promise settles with the commit of its event.
 */
function gathering(services: Services): (event: IncomingEvent) => Promise<unknown> {
  let previous: Promise<unknown> = Promise.resolve();
  let next: { events: IncomingEvent[]; stored: Promise<unknown> } | null = null;
  return (event) => {
    if (!next) {
      const events: IncomingEvent[] = [];
      const stored = previous.then(() => {
        next = null;
        return receiveEvents(services, events);
      });
      next = { events, stored };
      previous = Promise.allSettled([stored]).then(() => undefined);
    }
    next.events.push(event);
    return next.stored;
  };
}

const REFUSED_AS: Record<CallbackErrorCode, RefusalKind> = {
  malformed: 'invalid',
  too_large: 'too_large',
  wrong_signature: 'forbidden',
  wrong_key: 'forbidden',
  wrong_corp: 'forbidden',
};

export function createCallbackBridge(
  services: Services,
  options: CallbackKeys & { corpId: string; source: CallbackSource },
) {
  const reader = createCallbackReader(options);
  const store = gathering(services);

  function refusing<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof CallbackError)) throw error;
      services.log.warn({ source: options.source }, error.message);
      throw new Refusal(REFUSED_AS[error.code], `callback_${error.code}`, callbackRefused[error.code]);
    }
  }

  return {
    /** The answer to WeCom's check of the address. */
    verifyUrl: (query: unknown): string => refusing(() => reader.verifyUrl(query)),
    /** Resolves once the event is committed, or found to be of no interest. */
    async receive(query: unknown, body: string): Promise<void> {
      const event = refusing(() => reader.read(query, body));
      if (event) await store(event);
    },
  };
}
