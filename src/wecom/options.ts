import type { Action } from './api.js';
import type { RateLimiter } from './rateLimit.js';
import type { TokenStore } from './tokens.js';

export interface WeComClientOptions {
  /** An origin, without `/cgi-bin`. */
  apiUrl: string;
  corpId: string;
  agentId: number;
  secret: string;
  /** Bounds a call with its wait for a turn and a token. Each page of a list is a call. */
  timeoutMs: number;
  tokens: TokenStore;
  /** Without one, the client counts only its own calls. */
  limiter?: RateLimiter;
  /** How long an endpoint is left alone after 45009. One minute by default. */
  throttledForMs?: number;
  /** How long a refused secret is not tried again, since WeCom bans an IP that insists. Five minutes by default. */
  badSecretBackoffMs?: number;
  /** Hears once of every call, under the call's own endpoint even if it was the token that failed. */
  onCall?: (call: CallReport) => void;
}

export type Settings = Required<WeComClientOptions>;

export interface CallReport {
  endpoint: string;
  /** Null when WeCom gave none. */
  errcode: number | null;
  /** `ok` includes a code that is itself the answer, such as "no such member". */
  action: 'ok' | Action;
  durationMs: number;
}
