/** Turns declared routes into Express handlers: who is calling, may they, what did they send, the reply. */
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Router, type Request, type RequestHandler, type Response } from 'express';
import { z } from 'zod';
import type { Caller } from '../domain/actor.js';
import { Refusal } from '../domain/refusal.js';
import { groupBy } from '../domain/sets.js';
import type { Language } from '../domain/text.js';
import { readOnlyKey, roleTooLow, wrongMethod } from '../messages/api.js';
import type { Services } from '../operations/services.js';
import type { IdempotencyKey } from '../store/idempotency.js';
import { readBytes, readJson } from './bodies.js';
import { text } from './fields.js';
import { languageOf } from './language.js';
import { HttpRefusal } from './problems.js';
import { isSafe, successStatus, type Download, type Route, type RouteConfig } from './route.js';
import { validate } from './validation.js';

export interface RouteContext {
  services: Services;
  config: RouteConfig;
  authenticate: (request: Request) => Promise<Caller>;
}

const NOTHING = z.strictObject({});
const keyHeader = z.object({ 'Idempotency-Key': text(255).min(1).optional() });

function admit(caller: Caller, route: Route): void {
  const { role } = route;
  if (role !== 'member' && caller.role !== role && caller.role !== 'admin') {
    throw new Refusal('forbidden', 'role_too_low', roleTooLow[role]);
  }
  if (caller.readOnly && !isSafe(route)) throw new Refusal('forbidden', 'read_only_key', readOnlyKey);
}

async function bodyOf({ body = NOTHING }: Route, request: Request, response: Response, language: Language) {
  if (body instanceof z.ZodType) return validate(body, await readJson(request, response), language);
  return readBytes(request, response, body.maxBytes);
}

/** A parsed body has its schema's order of keys, so a repeat may spell the same request another way. */
function idempotencyKeyOf(request: Request, caller: Caller, body: unknown): IdempotencyKey | null {
  const header = { 'Idempotency-Key': request.get('Idempotency-Key') };
  const key = validate(keyHeader, header, languageOf(request))['Idempotency-Key'];
  if (key === undefined) return null;
  const fingerprint = createHash('sha256')
    .update(`${request.method} ${request.originalUrl}\n`)
    .update(Buffer.isBuffer(body) ? body : JSON.stringify(body))
    .digest('hex');
  return { actor: caller.name, key, fingerprint };
}

async function sendFile(response: Response, { name, mediaType, content }: Download): Promise<void> {
  response.attachment(name).type(mediaType);
  if (content instanceof Readable) await pipeline(content, response);
  else response.send(content);
}

function handlerOf(route: Route, { services, config, authenticate }: RouteContext): RequestHandler {
  const { reply, params: paramsSchema = NOTHING } = route;
  const querySchema = route.query?.strict() ?? NOTHING;
  return async (request, response) => {
    const caller = await authenticate(request);
    admit(caller, route);
    const language = languageOf(request);
    const params = validate(paramsSchema, request.params, language);
    const query = validate(querySchema, request.query, language);
    const body = await bodyOf(route, request, response, language);
    const idempotencyKey = idempotencyKeyOf(request, caller, body);

    const result = await route.handle({
      params,
      query,
      body,
      services,
      config,
      caller,
      language,
      idempotencyKey,
    });

    response.status(successStatus(route)).set({ 'Cache-Control': 'no-store', 'Content-Language': language });
    if (!reply) response.end();
    else if (reply instanceof z.ZodType) response.json(reply.parse(result));
    else await sendFile(response, result as Download);
  };
}

const expressPath = (path: string) => path.replace(/\{(\w+)\}/g, ':$1');
const parameterCount = ({ path }: Route) => path.split('{').length;

export function serveRoutes(routes: Route[], context: RouteContext): Router {
  const router = Router();
  // `/v1/members/export` must be tried before `/v1/members/{userid}`.
  const ordered = routes.toSorted((one, other) => parameterCount(one) - parameterCount(other));
  for (const route of ordered) router[route.method](expressPath(route.path), handlerOf(route, context));
  for (const [path, served] of groupBy(ordered, (route) => route.path)) {
    const allowed = served.map(({ method }) => method.toUpperCase()).join(', ');
    router.all(expressPath(path), (_request, response) => {
      response.set('Allow', allowed);
      throw new HttpRefusal(405, 'wrong_method', wrongMethod(allowed));
    });
  }
  return router;
}
