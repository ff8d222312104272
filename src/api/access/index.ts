import type { Request, Router } from 'express';
import type { Caller } from '../../domain/actor.js';
import { Refusal } from '../../domain/refusal.js';
import { tooManyWrongKeys, wrongKey } from '../../messages/access.js';
import { callerWithKey } from '../../operations/access/keys.js';
import { perMinute } from './limits.js';
import { callerWithSession, sessionLoader } from './sessions.js';
import { signInRouter, type SignInOptions } from './signIn.js';

export { ensureAdminKey } from '../../operations/access/keys.js';

export interface AccessOptions extends SignInOptions {
  /** `HANDOVER_ADMIN_KEY`, which is never stored. */
  adminKey?: string | null;
}

export interface Access {
  /** Serves `/auth`. Mount it at the root. */
  router: Router;
  /** Throws a `Refusal` for a missing or wrong credential, and for a cookie's write without its CSRF token. */
  authenticate: (request: Request) => Promise<Caller>;
}

const WRONG_KEYS_PER_MINUTE = 60;

export function createAccess({ adminKey, ...options }: AccessOptions): Access {
  const { services } = options;
  const loadSession = sessionLoader(services);
  const wrongKeys = perMinute(WRONG_KEYS_PER_MINUTE);

  async function authenticate(request: Request): Promise<Caller> {
    // Any other scheme is meant for a proxy in front of us.
    const key = /^Bearer +(.*)$/i.exec(request.get('authorization') ?? '')?.[1];
    if (key === undefined) {
      await loadSession(request);
      return callerWithSession(services.db, request);
    }
    const caller = await callerWithKey(services, key, adminKey);
    if (caller) return caller;
    throw (await wrongKeys.exceededBy(request))
      ? new Refusal('too_many', 'too_many_wrong_keys', tooManyWrongKeys)
      : new Refusal('unauthenticated', 'wrong_key', wrongKey);
  }

  return { router: signInRouter(options, loadSession), authenticate };
}
