/** Every error leaves as an RFC 9457 problem. */
import { STATUS_CODES } from 'node:http';
import type { ErrorRequestHandler } from 'express';
import type { Logger } from 'pino';
import { z } from 'zod';
import { Refusal, type RefusalDetail, type RefusalKind } from '../domain/refusal.js';
import type { Language, Text } from '../domain/text.js';
import * as say from '../messages/api.js';
import { outageOf } from '../operations/outage.js';
import { languageOf } from './language.js';

const MAX_PROBLEM_ERRORS = 1000;
const RETRY_AFTER_SECONDS = 5;

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe('Stable, for programs.'),
    detail: z.string().describe('For people, in the Accept-Language.'),
    errors: z.array(
      z.object({
        detail: z.string(),
        field: z.string().optional(),
        row: z.int().optional(),
        column: z.string().optional(),
        customer: z.string().optional(),
        group: z.string().optional(),
      }),
    ),
  })
  .meta({ id: 'Problem' });

/** A refusal that only HTTP knows of. */
export class HttpRefusal extends Refusal {
  constructor(
    readonly status: number,
    code: string,
    text: Text,
  ) {
    super('invalid', code, text);
  }
}

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  too_many: 429,
  unavailable: 503,
};

/** How Express and its body parsers say that a request is at fault. */
const clientError = z.object({
  status: z.int().min(400).max(499),
  type: z.string().optional(),
  limit: z.number().optional(),
});

function unreadable({ status, type, limit }: z.infer<typeof clientError>): Refusal {
  if (type === 'entity.parse.failed') return new Refusal('invalid', 'malformed_json', say.malformedJson);
  if (limit !== undefined) return new Refusal('too_large', 'body_too_large', say.bodyTooLarge(limit));
  if (status === 404) return new Refusal('not_found', 'no_such_route', say.noSuchRoute);
  if (status === 415) return new HttpRefusal(415, 'unsupported_encoding', say.unsupportedEncoding);
  return new HttpRefusal(status, 'unreadable_request', say.unreadableRequest);
}

function refusalFor(error: unknown, log: Logger): Refusal {
  if (error instanceof Refusal) return error;
  const fault = clientError.safeParse(error);
  if (fault.success) return unreadable(fault.data);
  const outage = outageOf(error);
  log[outage ? 'warn' : 'error']({ err: error }, 'A request failed');
  return outage ?? new HttpRefusal(500, 'internal_error', say.internalError);
}

function problemOf(refusal: Refusal, language: Language): z.infer<typeof problemSchema> {
  const status = refusal instanceof HttpRefusal ? refusal.status : STATUS[refusal.kind];
  const errorOf = ({ text, ...place }: RefusalDetail) => ({ ...place, detail: text[language] });
  return {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? '',
    status,
    code: refusal.code,
    detail: refusal.text[language],
    errors: refusal.details.slice(0, MAX_PROBLEM_ERRORS).map(errorOf),
  };
}

export const answerWithProblem =
  (log: Logger): ErrorRequestHandler =>
  (error: unknown, request, response, _next) => {
    const language = languageOf(request);
    const problem = problemOf(refusalFor(error, log.child({ path: request.path })), language);
    if (response.headersSent) {
      // A download that broke off must not look whole.
      response.destroy();
      return;
    }
    if (problem.status === 401) response.set('WWW-Authenticate', 'Bearer');
    if (problem.status === 503) response.set('Retry-After', String(RETRY_AFTER_SECONDS));
    response.status(problem.status).type('application/problem+json').set('Content-Language', language);
    response.json(problem);
  };
