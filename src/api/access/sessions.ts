import { promisify } from 'node:util';
import connectPgSimple from 'connect-pg-simple';
import { csrfSync } from 'csrf-sync';
import type { Request, RequestHandler, Response } from 'express';
import session from 'express-session';
import type { Caller } from '../../domain/actor.js';
import { HOUR } from '../../domain/clock.js';
import { Refusal } from '../../domain/refusal.js';
import { accessEnded, badCsrfToken, noCredential } from '../../messages/access.js';
import { callerWithIdentity, type Identity } from '../../operations/access/signIn.js';
import type { Services } from '../../operations/services.js';
import type { Queryable } from '../../store/database.js';
import { cookieSecret } from '../../store/signIn.js';

declare module 'express-session' {
  interface SessionData {
    identity: Identity;
    /** A sign-in that has gone to WeCom and not come back yet. */
    pending: { state: string; returnTo: string };
  }
}

export interface SessionCaller extends Caller {
  csrfToken: string;
}

const LIFETIME_MS = 12 * HOUR;
const READING_METHODS = ['GET', 'HEAD'];

const csrf = csrfSync({ size: 32 });
const PgStore = connectPgSimple(session);

/** Gives a request its `session`. A request that carries a key needs none, so this is no middleware. */
export type SessionLoader = (request: Request) => Promise<void>;

export function sessionLoader({ db, publicUrl }: Services): SessionLoader {
  const secure = publicUrl.startsWith('https:');
  const options = {
    // The prefix keeps a sibling domain from planting a cookie.
    name: secure ? '__Host-handover' : 'handover',
    store: new PgStore({
      pool: db.pool,
      tableName: 'sessions',
      pruneSessionInterval: false,
      disableTouch: true,
    }),
    // `strict` would withhold the cookie on the way back from WeCom.
    cookie: { httpOnly: true, sameSite: 'lax', secure, maxAge: LIFETIME_MS },
    proxy: true,
    resave: false,
    saveUninitialized: false,
  } as const;

  let middleware: RequestHandler | undefined;
  return async (request) => {
    // TLS ends at a proxy, and unless that says so express-session silently sets no Secure cookie.
    if (secure) request.headers['x-forwarded-proto'] = 'https';
    middleware ??= session({ ...options, secret: await cookieSecret(db) });
    await promisify(middleware)(request, request.res as Response);
  };
}

/** A browser follows a redirect before express-session has saved, so whoever redirects saves first. */
export const saveSession = (request: Request) => promisify(request.session.save.bind(request.session))();

/** Under a new id, so that a cookie from before the sign-in is worth nothing. */
export async function startSession(request: Request, identity: Identity): Promise<void> {
  await promisify(request.session.regenerate.bind(request.session))();
  request.session.identity = identity;
  csrf.generateToken(request);
  await saveSession(request);
}

export const endSession = (request: Request) => promisify(request.session.destroy.bind(request.session))();

export function checkCsrfToken(request: Request): void {
  if (READING_METHODS.includes(request.method) || csrf.isRequestValid(request)) return;
  throw new Refusal('forbidden', 'bad_csrf_token', badCsrfToken);
}

export async function callerWithSession(db: Queryable, request: Request): Promise<SessionCaller> {
  const { identity } = request.session;
  if (!identity) throw new Refusal('unauthenticated', 'no_credential', noCredential);
  const caller = await callerWithIdentity(db, identity);
  if (!caller) {
    await endSession(request);
    throw new Refusal('unauthenticated', 'access_ended', accessEnded);
  }
  checkCsrfToken(request);
  return { ...caller, csrfToken: csrf.generateToken(request) };
}
