import { z } from 'zod';
import { WeComError } from './api.js';

export interface HttpRequest {
  endpoint: string;
  query?: Record<string, string>;
  /** With a body it is a POST. */
  body?: object;
  /** It changes something, so a lost reply leaves its outcome unknown. */
  writes?: boolean;
}

const envelope = z.looseObject({ errcode: z.int32() });
export type Envelope = z.infer<typeof envelope>;

const networkFailure = z.object({ cause: z.object({ code: z.string() }) });
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

/** The request left, and nothing tells what became of it. */
export const unanswered = (request: HttpRequest, detail: string, errcode: number | null = null) =>
  new WeComError(request.endpoint, request.writes ? 'unknown' : 'retry', errcode, detail);

export function parseReply<Reply>(request: HttpRequest, schema: z.ZodType<Reply>, body: unknown): Reply {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.') ?? '';
  throw unanswered(request, `the reply is not as documented at "${field}"`);
}

/** Errors of `fetch` and of JSON may quote the URL or the body, so only their code is passed on. */
function describeFailure(request: HttpRequest, error: unknown, signal: AbortSignal): WeComError {
  if (signal.aborted) return unanswered(request, 'no reply in time');
  if (error instanceof SyntaxError) return unanswered(request, 'the reply is not JSON');
  const code = networkFailure.safeParse(error).data?.cause.code ?? 'no code';
  return NEVER_CONNECTED.includes(code)
    ? new WeComError(request.endpoint, 'retry', null, `could not connect (${code})`)
    : unanswered(request, `the connection failed (${code})`);
}

/** One request and its reply, whatever the errcode. */
export async function exchange(apiUrl: string, request: HttpRequest, timeoutMs: number): Promise<Envelope> {
  const url = new URL(`/cgi-bin/${request.endpoint}`, apiUrl);
  url.search = new URLSearchParams(request.query).toString();
  const signal = AbortSignal.timeout(timeoutMs);
  const post = request.body && {
    method: 'POST',
    headers: { 'content-type': 'application/json; charset=utf-8' },
    body: JSON.stringify(request.body),
  };
  try {
    const response = await fetch(url, { ...post, signal, redirect: 'manual' });
    const text = await response.text();
    if (!response.ok) throw unanswered(request, `HTTP status ${String(response.status)}`);
    return parseReply(request, envelope, JSON.parse(text));
  } catch (error) {
    throw error instanceof WeComError ? error : describeFailure(request, error, signal);
  }
}
