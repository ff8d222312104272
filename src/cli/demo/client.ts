/** The demo drives the product through its public API, as any program would. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import type { batchDetailSchema } from '../../api/views/batches.js';
import type { transferSchema } from '../../api/views/transfers.js';
import { MINUTE } from '../../domain/clock.js';

export type Batch = z.infer<typeof batchDetailSchema>;
export type Transfer = z.infer<typeof transferSchema>;

const LOOK_EVERY_MS = 100;
const PATIENCE_MS = 2 * MINUTE;

export function demoClient(url: string, key: string, signal: AbortSignal) {
  /** The replies are our own, and the server has checked them against their schemas. */
  async function call<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    const response = await fetch(`${url}/v1${path}`, {
      method,
      headers: {
        authorization: `Bearer ${key}`,
        'accept-language': 'en',
        'content-type': 'application/json',
      },
      body: body && JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
    return (await response.json()) as Reply;
  }
  const get = <Reply>(path: string) => call<Reply>('GET', path);
  const list = async <Item>(path: string) => (await get<{ items: Item[] }>(`${path}&limit=1000`)).items;

  async function until<Found>(what: string, look: () => Promise<Found | false | undefined>): Promise<Found> {
    const deadline = Date.now() + PATIENCE_MS;
    while (Date.now() < deadline) {
      const found = await look();
      if (found) return found;
      await sleep(LOOK_EVERY_MS, null, { signal });
    }
    throw new Error(`The demo waited in vain until ${what}.`);
  }

  return {
    get,
    until,
    post: <Reply = Batch>(path: string, body?: object) => call<Reply>('POST', path, body),
    patch: (path: string, body: object) => call('PATCH', path, body),
    transfersOf: ({ id }: Batch) => list<Transfer>(`/transfers?batch=${id}`),

    batchOf: (giver: string, kind: Batch['kind']) =>
      until(`${giver} has a ${kind} batch`, async () => {
        const [batch] = await list<Batch>(`/batches?from=${giver}&kind=${kind}`);
        return batch && batch.total > 0 && batch;
      }),

    untilBatch: ({ id }: Batch, what: string, holds: (batch: Batch) => boolean) =>
      until(`batch ${id} ${what}`, async () => {
        const batch = await get<Batch>(`/batches/${id}`);
        return holds(batch) && batch;
      }),
  };
}
