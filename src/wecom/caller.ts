import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import pTimeout, { TimeoutError } from 'p-timeout';
import type { z } from 'zod';
import { createAccessToken } from './accessToken.js';
import { WeComError } from './api.js';
import { actionFor, THROTTLED, TOKEN_REJECTED } from './errcodes.js';
import { type Envelope, exchange, type HttpRequest, parseReply, unanswered } from './http.js';
import type { CallReport, Settings } from './options.js';
import { CORP_RATE } from './rateLimit.js';

/** WeCom limits parallel calls to an endpoint (45033) and does not publish the number. */
const PARALLEL_CALLS = 5;

export interface Call<Reply> extends HttpRequest {
  reply: z.ZodType<Reply>;
  /** Codes that are an answer and no failure, and the value that they stand for. */
  absent?: { errcodes: number[]; value: NoInfer<Reply> };
  /** The codes of a reply's single items. */
  itemCodes?: (reply: Reply) => number[];
}

/** Gives the parsed reply, or throws `WeComError` and nothing else. */
export type Caller = <Reply>(call: Call<Reply>) => Promise<Reply>;

const itemCodesOf = <Reply>(call: Call<Reply>, envelope: Envelope): number[] => {
  if (!call.itemCodes) return [];
  const parsed = call.reply.safeParse(envelope);
  return parsed.success ? call.itemCodes(parsed.data) : [];
};

/** Whatever went wrong before a request left, it was certainly not carried out. */
function notSent(endpoint: string, cause: unknown): WeComError {
  if (cause instanceof WeComError) return cause;
  if (cause instanceof TimeoutError) return new WeComError(endpoint, 'retry', null, 'not sent in time');
  const detail = 'not sent, as the shared token or rate limit could not be read';
  return Object.assign(new WeComError(endpoint, 'retry', null, detail), { cause });
}

/** The one path of every request: a turn, the rate limit, the token, the exchange and its verdict. */
export function createCaller(settings: Settings): Caller {
  const { apiUrl, timeoutMs, limiter, throttledForMs, onCall } = settings;
  const accessToken = createAccessToken(settings);
  const queues = new Map<string, LimitFunction>();

  /** Turns go in order and all calls have the same time, so those ahead end before a waiting call must. */
  function inTurn<Result>(endpoint: string, work: () => Promise<Result>): Promise<Result> {
    const queue = queues.get(endpoint) ?? pLimit(PARALLEL_CALLS);
    queues.set(endpoint, queue);
    return queue(work);
  }

  async function admit(endpoint: string, deadline: number): Promise<string> {
    for (;;) {
      const waitMs = await limiter.take(endpoint, CORP_RATE);
      if (waitMs === 0) return accessToken.get();
      // Waiting longer would leave the reply too little time, and turn a safe `retry` into `unknown`.
      if (waitMs > (deadline - Date.now()) / 2) {
        throw new WeComError(endpoint, 'retry', null, 'not sent, to keep to the rate limit', waitMs);
      }
      await sleep(waitMs);
    }
  }

  function timeLeft(deadline: number): number {
    const leftMs = Math.floor(deadline - Date.now());
    if (leftMs <= 0) throw new TimeoutError();
    return leftMs;
  }

  async function send(request: HttpRequest, deadline: number): Promise<Envelope> {
    const milliseconds = timeLeft(deadline);
    const token = await pTimeout(admit(request.endpoint, deadline), { milliseconds });
    const query = { ...request.query, access_token: token };
    const envelope = await exchange(apiUrl, { ...request, query }, timeLeft(deadline));
    if (TOKEN_REJECTED.includes(envelope.errcode)) accessToken.discard(token);
    return envelope;
  }

  async function sendWithFreshToken(request: HttpRequest, deadline: number): Promise<Envelope> {
    try {
      const envelope = await send(request, deadline);
      return TOKEN_REJECTED.includes(envelope.errcode) ? await send(request, deadline) : envelope;
    } catch (error) {
      throw notSent(request.endpoint, error);
    }
  }

  /** WeCom's answer must reach the caller even if the block cannot be stored: the next 45009 stores it. */
  async function backOff(endpoint: string, deadline: number): Promise<void> {
    const milliseconds = Math.max(deadline - Date.now(), 1);
    await pTimeout(limiter.block(endpoint, throttledForMs), { milliseconds }).catch(() => undefined);
  }

  function failure(request: HttpRequest, errcode: number, itemCodes: number[]): WeComError {
    const action = actionFor(errcode);
    const detail = `errcode ${String(errcode)}`;
    // A call that fails as a whole and yet accepts an item may have been carried out in part.
    if (action === 'unknown' || itemCodes.includes(0)) return unanswered(request, detail, errcode);
    const retryAfterMs = errcode === THROTTLED ? throttledForMs : undefined;
    return new WeComError(request.endpoint, action, errcode, detail, retryAfterMs);
  }

  async function perform<Reply>(call: Call<Reply>, deadline: number) {
    const envelope = await sendWithFreshToken(call, deadline);
    const { errcode } = envelope;
    const itemCodes = itemCodesOf(call, envelope);
    if ([errcode, ...itemCodes].includes(THROTTLED)) await backOff(call.endpoint, deadline);
    if (call.absent?.errcodes.includes(errcode)) return { reply: call.absent.value, errcode };
    if (errcode !== 0) throw failure(call, errcode, itemCodes);
    const fault = itemCodes.find((code) => actionFor(code) === 'config');
    return { reply: parseReply(call, call.reply, envelope), errcode, fault };
  }

  return async (call) => {
    const { endpoint } = call;
    const startedAt = Date.now();
    const report = (action: CallReport['action'], errcode: number | null) => {
      onCall({ endpoint, errcode, action, durationMs: Date.now() - startedAt });
    };
    const { reply, errcode, fault } = await inTurn(endpoint, () =>
      perform(call, startedAt + timeoutMs),
    ).catch((error: unknown) => {
      if (error instanceof WeComError) report(error.action, error.errcode);
      throw error;
    });
    report(fault === undefined ? 'ok' : 'config', fault ?? errcode);
    return reply;
  };
}
