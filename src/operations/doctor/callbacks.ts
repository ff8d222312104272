/** Asks the running server as WeCom does when the address is saved. That request stores nothing. */
import { randomUUID } from 'node:crypto';
import { encrypt, getSignature } from '@wecom/crypto';
import { z } from 'zod';
import { SECOND } from '../../domain/clock.js';
import * as messages from '../../messages/doctor.js';
import { CALLBACK_SOURCES, type CallbackKeys, type CallbackSource } from '../events.js';
import { failed, ok, skipped, type Finding } from './finding.js';

export interface CallbackSetUp {
  corpId: string;
  callbacks: Partial<Record<CallbackSource, CallbackKeys>>;
  baseUrl: string;
  /** False if `baseUrl` is only where the server listens. */
  isPublic: boolean;
}

const TIMEOUT_MS = 5 * SECOND;
/** The problems with which our own bridge turns away keys that it does not have. */
const OTHER_KEYS = /"code":"callback_(wrong_|not_set_up)/;

const networkFailure = z.object({ cause: z.object({ code: z.string() }) });

function verificationQuery(corpId: string, { token, aesKey }: CallbackKeys, echo: string): string {
  const timestamp = String(Math.floor(Date.now() / SECOND));
  const nonce = randomUUID();
  const echostr = encrypt(aesKey, echo, corpId);
  const signature = getSignature(token, timestamp, nonce, echostr);
  return new URLSearchParams({ msg_signature: signature, timestamp, nonce, echostr }).toString();
}

async function checkCallback(setUp: CallbackSetUp, source: CallbackSource): Promise<Finding> {
  const check = `${source}Callback` as const;
  const keys = setUp.callbacks[source];
  if (!keys) return skipped(check, messages.noContactsCallback);
  const url = `${setUp.baseUrl}/callbacks/${source}`;
  const echo = randomUUID();
  try {
    const response = await fetch(`${url}?${verificationQuery(setUp.corpId, keys, echo)}`, {
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = await response.text();
    if (OTHER_KEYS.test(reply)) return failed(check, messages.callbackKeysDiffer(url, source));
    if (reply !== echo) return failed(check, messages.callbackUnreachable(url, `HTTP ${response.status}`));
  } catch (error) {
    const detail = networkFailure.safeParse(error).data?.cause.code ?? String(error);
    return failed(check, messages.callbackUnreachable(url, detail));
  }
  if (setUp.isPublic) return ok(check, messages.passed.callback(url));
  return { check, outcome: 'warning', ...messages.noPublicUrl(url) };
}

export const checkCallbacks = (setUp: CallbackSetUp): Promise<Finding[]> =>
  Promise.all(CALLBACK_SOURCES.map((source) => checkCallback(setUp, source)));
