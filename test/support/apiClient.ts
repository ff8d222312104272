import assert from 'node:assert/strict';
import { until } from './until.js';

export const ADMIN_KEY = 'test-admin-key';

/** Pacing, holds and approval off. The poll is long, so that a test which needs it has to say so. */
export const QUICK_POLICY = {
  departures: { mode: 'automatic', hold: '0s', burstPerHour: 1000 },
  pacing: { perReceiver: '0s', perGiver: '0s', window: 'always', childrenPerSecond: 100_000 },
  timing: { poll: '1h', undo: '0s' },
};

/** The public API, as a program with the admin key calls it. */
export function apiClient(url: () => string) {
  async function request(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(url() + path, {
      method,
      headers: {
        authorization: `Bearer ${ADMIN_KEY}`,
        ...(body === undefined ? {} : { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: (isJson ? JSON.parse(text) : text) as any,
    };
  }

  const succeeding =
    (method: string) => async (path: string, body?: unknown, headers?: Record<string, string>) => {
      const reply = await request(method, path, body, headers);
      assert.ok(reply.status < 300, `${method} ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
      return reply.body;
    };
  const get = (path: string, headers?: Record<string, string>) => succeeding('GET')(path, undefined, headers);

  /** Every page of a list. */
  async function list(path: string, headers?: Record<string, string>): Promise<any[]> {
    const items = [];
    const first = `${path}${path.includes('?') ? '&' : '?'}limit=1000`;
    for (let next: string | null = first; next;) {
      const page = await get(next, headers);
      items.push(...page.items);
      next = page.nextCursor && `${first}&cursor=${encodeURIComponent(page.nextCursor)}`;
    }
    return items;
  }

  return {
    request,
    get,
    list,
    post: succeeding('POST'),
    patch: succeeding('PATCH'),
    transfersOf: (batch: { id: number }) => list(`/v1/transfers?batch=${batch.id}`),

    ready: () =>
      until('the first copy is made', () =>
        fetch(`${url()}/readyz`).then(
          ({ ok }) => ok,
          () => false,
        ),
      ),

    /** Waits for the giver's latest batch of a kind. */
    batchOf: (giver: string, kind = 'departure') =>
      until(`${giver} has a ${kind} batch`, async () => {
        const { body } = await request('GET', `/v1/batches?from=${giver}&kind=${kind}`);
        return body.items?.sort((one, other) => other.id - one.id)[0];
      }),

    /** Waits until the batch has these counts, and returns it. */
    async untilCounts(
      batch: { id: number },
      counts: Record<string, number>,
      options?: { timeoutMs?: number },
    ) {
      let current;
      const matches = async () => {
        current = await get(`/v1/batches/${batch.id}`);
        return Object.entries(counts).every(([state, count]) => current.counts[state] === count);
      };
      await until(`batch ${batch.id} has ${JSON.stringify(counts)}`, matches, options).catch((error) => {
        throw new Error(`${error.message}; it has ${JSON.stringify(current?.counts)}`);
      });
      return current;
    },
  };
}
