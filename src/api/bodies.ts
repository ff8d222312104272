/** Bodies are read after the caller is known, so that a stranger cannot make us hold a large one. */
import { isUtf8 } from 'node:buffer';
import { promisify } from 'node:util';
import express, { type Request, type Response } from 'express';
import { z } from 'zod';
import { invalidField, Refusal } from '../domain/refusal.js';
import * as say from '../messages/api.js';
import { isStorable } from './fields.js';
import { HttpRefusal } from './problems.js';

/** Room for the ids of 50,000 customers, which is more than WeCom lets one member have. */
const MAX_JSON_BYTES = 2 * 1024 * 1024;
const MAX_VALUES = 100_000;
const MAX_DEPTH = 16;

export async function readBytes(request: Request, response: Response, limit: number): Promise<Buffer> {
  const parse: (request: Request, response: Response, done: (error?: unknown) => void) => void = express.raw({
    type: () => true,
    limit,
  });
  await promisify(parse)(request, response);
  return Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
}

/** Holds for every body, also for those whose schema takes any JSON, such as a merge patch. */
function refuseUnfit(body: unknown): void {
  let values = 0;
  function visit(value: unknown, path: (string | number)[]): void {
    if (++values > MAX_VALUES)
      throw new Refusal('too_large', 'too_many_values', say.tooManyValues(MAX_VALUES));
    if (path.length > MAX_DEPTH)
      throw new Refusal('invalid', 'nested_too_deep', say.nestedTooDeep(MAX_DEPTH));
    if ([value, path.at(-1)].some((text) => typeof text === 'string' && !isStorable(text))) {
      throw invalidField(z.core.toDotPath(path), 'invalid_request', say.hasUnstorableText);
    }
    if (typeof value !== 'object' || value === null) return;
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      visit(child, [...path, key]);
    }
  }
  visit(body, []);
}

function parseJson(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) throw new Refusal('invalid', 'not_utf8', say.notUtf8);
  try {
    // Unlike `toString`, the decoder drops a byte order mark.
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Refusal('invalid', 'malformed_json', say.malformedJson);
  }
}

/** No body at all reads as `{}`. */
export async function readJson(request: Request, response: Response): Promise<unknown> {
  const bytes = await readBytes(request, response, MAX_JSON_BYTES);
  if (bytes.length === 0) return {};
  if (!request.is(['json', '+json'])) throw new HttpRefusal(415, 'not_json', say.notJson);
  const body = parseJson(bytes);
  refuseUnfit(body);
  return body;
}
