import express, { type Request, type Response, type Router } from 'express';
import { z } from 'zod';
import { MINUTE } from '../../domain/clock.js';
import { newSecret } from '../../operations/access/secrets.js';
import {
  beginSignIn,
  LINK_PATH,
  signInWithCode,
  signInWithLink,
  type SignIn,
} from '../../operations/access/signIn.js';
import type { Services } from '../../operations/services.js';
import { languageOf } from '../language.js';
import { perMinute } from './limits.js';
import { linkPage } from './linkPage.js';
import { checkCsrfToken, endSession, saveSession, startSession, type SessionLoader } from './sessions.js';

export interface SignInOptions {
  services: Services;
  corpId: string;
  agentId: number;
  /** The simulator's origin, in the demo and tests. There, anybody can sign in as anyone. */
  loginOrigin?: string;
}

const CALLBACK_PATH = '/auth/callback';
const PENDING_MS = 10 * MINUTE;
/** A whole office may share one address, so only failures are held to a low number. */
const STARTS_PER_MINUTE = 600;
const FAILURES_PER_MINUTE = 20;

/** Browsers read `//host` and `/\host` as another site, and skip tabs and line breaks while they do. */
const localPath = z
  .string()
  .max(2000)
  .regex(/^\/(?!\/)[^\\\s\p{C}]*$/u);
const parameter = z.string().max(512).catch('');
const signInQuery = z.object({
  returnTo: localPath.catch('/'),
  code: parameter,
  state: parameter,
  token: parameter,
});

export function signInRouter(
  { services, corpId, agentId, loginOrigin }: SignInOptions,
  loadSession: SessionLoader,
): Router {
  const starts = perMinute(STARTS_PER_MINUTE);
  const failures = perMinute(FAILURES_PER_MINUTE);

  async function conclude(request: Request, response: Response, outcome: SignIn, returnTo = '/') {
    const failed = typeof outcome === 'string';
    if (!failed) await startSession(request, outcome);
    response.redirect(303, failed ? `/sign-in?error=${outcome}` : returnTo);
  }

  async function start(request: Request, response: Response) {
    if (await starts.exceededBy(request)) return conclude(request, response, 'too_many');
    const state = newSecret();
    request.session.pending = { state, returnTo: signInQuery.parse(request.query).returnTo };
    if (!request.session.identity) request.session.cookie.maxAge = PENDING_MS;
    await saveSession(request);
    const address = await beginSignIn(services, {
      inClient: /\bwxwork\//i.test(request.get('user-agent') ?? ''),
      corpId,
      agentId,
      state,
      redirectUri: services.publicUrl + CALLBACK_PATH,
      origin: loginOrigin,
      language: languageOf(request),
    });
    response.redirect(address);
  }

  async function comeBack(request: Request, response: Response) {
    const { code, state } = signInQuery.parse(request.query);
    const { pending } = request.session;
    if (pending?.state !== state) return conclude(request, response, 'expired');
    delete request.session.pending;
    // Counted before WeCom is asked, since its quota is what the limit guards.
    if (await failures.exceededBy(request)) return conclude(request, response, 'too_many');
    const outcome = await signInWithCode(services, code);
    if (typeof outcome !== 'string') await failures.refund(request);
    await conclude(request, response, outcome, pending.returnTo);
  }

  async function useLink(request: Request, response: Response) {
    const outcome = await signInWithLink(services, signInQuery.parse(request.query).token);
    const tooMany = outcome === 'bad_link' && (await failures.exceededBy(request));
    await conclude(request, response, tooMany ? 'too_many' : outcome);
  }

  async function signOut(request: Request, response: Response) {
    if (request.session.identity) checkCsrfToken(request);
    await endSession(request);
    response.status(204).end();
  }

  return express
    .Router()
    .use('/auth', async (request, response, next) => {
      await loadSession(request);
      response.set('Cache-Control', 'no-store');
      next();
    })
    .get('/auth/sign-in', start)
    .get(CALLBACK_PATH, comeBack)
    .get(LINK_PATH, (request, response) => {
      response.send(linkPage(signInQuery.parse(request.query).token, languageOf(request)));
    })
    .post(LINK_PATH, useLink)
    .post('/auth/sign-out', signOut);
}
