import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pTimeout from 'p-timeout';
import { z } from 'zod';
import { SECOND } from '../domain/clock.js';
import { WeComError } from './api.js';
import { actionFor, BAD_CREDENTIAL, THROTTLED } from './errcodes.js';
import { exchange, parseReply } from './http.js';
import type { Settings } from './options.js';
import type { TokenEntry } from './tokens.js';

const ENDPOINT = 'gettoken';
const MAX_LEASE_MS = 5 * SECOND;
const LEASE_POLL_MS = 50;
/** A token is renewed a little early, so that no call sets out with one about to end. */
const USABLE_SHARE = 0.9;

const grant = z.object({ access_token: z.string().min(1), expires_in: z.int32().positive() });

/** No customer or member is to blame for a missing token, so this is always `retry` or `config`. */
function refusal(errcode: number, validForMs: number): WeComError {
  const passes = ['retry', 'unknown'].includes(actionFor(errcode));
  const retryAfterMs = Math.ceil(validForMs) || undefined;
  const detail = `errcode ${String(errcode)}`;
  return new WeComError(ENDPOINT, passes ? 'retry' : 'config', errcode, detail, retryAfterMs);
}

/** The app's token, renewed by one call in one process while all others wait for it. */
export function createAccessToken(settings: Settings) {
  const { apiUrl, corpId, secret, timeoutMs, tokens } = settings;
  const credential = createHash('sha256')
    .update(JSON.stringify([apiUrl, corpId, secret]))
    .digest('hex');
  // If the holder dies, those who wait still have half their time to take over.
  const leaseMs = Math.min(MAX_LEASE_MS, timeoutMs / 2);
  let held: { token: string; until: number } | null = null;
  let rejected: string | null = null;
  let renewal: Promise<string> | null = null;

  function backoffMs(errcode: number): number {
    if (errcode === THROTTLED) return settings.throttledForMs;
    return BAD_CREDENTIAL.includes(errcode) ? settings.badSecretBackoffMs : 0;
  }

  async function askWeCom(): Promise<TokenEntry> {
    const request = { endpoint: ENDPOINT, query: { corpid: corpId, corpsecret: secret } };
    const reply = await exchange(apiUrl, request, timeoutMs);
    const { errcode } = reply;
    if (errcode !== 0) return { token: null, errcode, validForMs: backoffMs(errcode) };
    const { access_token: token, expires_in: seconds } = parseReply(request, grant, reply);
    return { token, errcode: null, validForMs: seconds * SECOND * USABLE_SHARE };
  }

  async function askForEveryone(): Promise<TokenEntry> {
    let entry: TokenEntry = { token: null, errcode: null, validForMs: 0 };
    try {
      entry = await askWeCom();
      return entry;
    } finally {
      await tokens.save(credential, entry);
    }
  }

  async function renew(): Promise<string> {
    const deadline = Date.now() + timeoutMs;
    while (Date.now() < deadline) {
      const leased = await tokens.lease(credential, rejected, leaseMs);
      const entry = await (leased ? askForEveryone() : tokens.read(credential));
      if (entry?.errcode) throw refusal(entry.errcode, entry.validForMs);
      if (entry?.token) {
        held = { token: entry.token, until: Date.now() + entry.validForMs };
        rejected = null;
        return entry.token;
      }
      await sleep(LEASE_POLL_MS);
    }
    throw new WeComError(ENDPOINT, 'retry', null, 'another process is still asking for the token');
  }

  return {
    async get(): Promise<string> {
      if (held && held.until > Date.now()) return held.token;
      renewal ??= pTimeout(renew(), { milliseconds: timeoutMs }).finally(() => (renewal = null));
      return renewal;
    },
    /** WeCom would not take this token. Late news of one that is already replaced changes nothing. */
    discard(token: string): void {
      if (held?.token !== token) return;
      held = null;
      rejected = token;
    },
  };
}
