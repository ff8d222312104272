import createClient from 'openapi-fetch';
import { distinct } from '../../domain/sets.js';
import { language, t } from '../words/language.js';
import type { paths } from './openapi.js';
import type { Page, Problem } from './types.js';

class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

export const problemOf = (error: unknown): Problem | null =>
  error instanceof ApiError ? error.problem : null;

export function errorText(error: unknown): string {
  const problem = problemOf(error);
  if (!problem) {
    return t({
      zh: '无法连接服务器，请检查网络后重试。',
      en: 'The server did not answer. Check the network and try again.',
    });
  }
  // The summary of a field's fault names the field as programs know it.
  const faults = distinct(problem.errors.filter(({ field }) => field).map(({ detail }) => detail));
  return faults.length > 0 ? faults.join(' ') : problem.detail;
}

let csrfToken = '';

export function adoptCsrfToken(token: string | null): void {
  csrfToken = token ?? '';
}

/** The one path of every request. Whatever is not a success is thrown. */
export async function send(request: Request): Promise<Response> {
  request.headers.set('Accept-Language', language);
  if (request.method !== 'GET') request.headers.set('X-CSRF-Token', csrfToken);
  const response = await fetch(request);
  if (!response.ok) throw new ApiError((await response.json()) as Problem);
  return response;
}

export const api = createClient<paths>({ fetch: send });

export const reply = async <Data>(call: Promise<{ data?: Data }>): Promise<Data> => (await call).data as Data;

export const byId = <Id>(id: Id) => ({ params: { path: { id } } });

/** For the short lists that fill a picker. */
export async function everyPage<Item>(
  read: (init: { params: { query: { limit: number; cursor?: string } } }) => Promise<{ data?: Page<Item> }>,
  cursor?: string,
): Promise<Item[]> {
  const { items, nextCursor } = await reply(read({ params: { query: { limit: 1000, cursor } } }));
  return nextCursor === null ? items : [...items, ...(await everyPage(read, nextCursor))];
}
