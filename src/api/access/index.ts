import express, { type Request, type Router } from 'express';
import type { Caller } from '../../domain/actor.js';
import { Refusal } from '../../domain/refusal.js';
import { tooManyWrongKeys, wrongKey } from '../../messages/access.js';
import { callerWithKey } from '../../operations/access/keys.js';
import { perMinute } from './limits.js';
import { callerWithSession, sessions } from './sessions.js';
import { signInRouter, type SignInOptions } from './signIn.js';

export { ensureAdminKey } from '../../operations/access/keys.js';

export interface AccessOptions extends SignInOptions {
  /** `HANDOVER_ADMIN_KEY`, which is never stored. */
  adminKey?: string | null;
}

export interface Access {
  /** Mount it at the root, before any route that authenticates. */
  router: Router;
  /** Throws a `Refusal` for a missing or wrong credential, and for a cookie's write without its CSRF token. */
  authenticate: (request: Request) => Promise<Caller>;
}

const WRONG_KEYS_PER_MINUTE = 60;

export function createAccess({ adminKey, ...options }: AccessOptions): Access {
  const { services } = options;
  const wrongKeys = perMinute(WRONG_KEYS_PER_MINUTE);

  async function authenticate(request: Request): Promise<Caller> {
    // Any other scheme is meant for a proxy in front of us.
    const key = /^Bearer +(.*)$/i.exec(request.get('authorization') ?? '')?.[1];
    if (key === undefined) return callerWithSession(services.db, request);
    const caller = await callerWithKey(services, key, adminKey);
    if (caller) return caller;
    throw (await wrongKeys.exceededBy(request))
      ? new Refusal('too_many', 'too_many_wrong_keys', tooManyWrongKeys)
      : new Refusal('unauthenticated', 'wrong_key', wrongKey);
  }

  const router = express
    .Router()
    .use(['/auth', '/v1', '/metrics'], sessions(services))
    .use(signInRouter(options));
  return { router, authenticate };
}
