/** What the parts of one seed share: the two sides, the seed's chance, and the record of what was done. */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Simulator } from '../src/simulator/index.js';
import { Random } from '../src/simulator/random.js';
import { apiClient } from '../test/support/apiClient.js';
import type { Cluster } from './cluster.js';
import type { Corp } from './corp.js';

/** Something that the campaign did, to these customers, groups or members. */
export interface Deed {
  at: number;
  kind: string;
  about: string[];
}

const LONGEST_OUTAGE_MS = 180_000;

export class Campaign {
  readonly deeds: Deed[] = [];
  readonly serverErrors: string[] = [];
  /** The batches that the API said it had made. */
  readonly acceptedBatches = new Set<number>();
  /** Old userid to new. */
  readonly renamed = new Map<string, string>();
  /** What ends the faults that last until the storm is over. */
  readonly atCalm: (() => void)[] = [];
  readonly api;

  constructor(
    readonly sim: Simulator,
    readonly cluster: Cluster,
    readonly corp: Corp,
    readonly random: Random,
  ) {
    this.api = apiClient(() => cluster.url);
  }

  did(kind: string, ...about: string[]): void {
    this.deeds.push({ at: Date.now(), kind, about });
  }

  /** Whether one of these was done to one of those, under any of their userids. */
  planted(kinds: string[], ...whom: (string | null)[]): boolean {
    const names = whom.map((name) => name && this.nameNow(name));
    return this.deeds.some(
      ({ kind, about }) => kinds.includes(kind) && about.some((name) => names.includes(this.nameNow(name))),
    );
  }

  nameNow(userid: string): string {
    return this.renamed.get(userid) ?? userid;
  }

  between(least: number, most: number): number {
    return least + this.random.below(most - least + 1);
  }

  shuffled<Item>(items: Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.random.below(left.length), 1));
  }

  /** The receivers who are active in WeCom now. */
  colleagues(...except: string[]): string[] {
    const staff = this.corp.staff.map((userid) => this.nameNow(userid));
    return this.sim
      .members()
      .filter(({ userid, status }) => status === 'active' && staff.includes(userid))
      .flatMap(({ userid }) => (except.includes(userid) ? [] : userid));
  }

  /** Asks, as a careful program does, until there is an answer. Null if the answer is a refusal. */
  async ask(method: string, path: string, body?: object): Promise<any> {
    const headers = method === 'POST' ? { 'idempotency-key': randomUUID() } : undefined;
    for (const deadline = Date.now() + LONGEST_OUTAGE_MS; Date.now() < deadline; await sleep(300)) {
      const reply = await this.api.request(method, path, body, headers).catch(() => null);
      if (reply?.status === 500) this.serverErrors.push(`${method} ${path}`);
      if (reply && reply.status < 500) return reply.status < 300 ? reply.body : null;
    }
    throw new Error(`${method} ${path} was never answered`);
  }

  async list(path: string): Promise<any[]> {
    return (await this.ask('GET', `${path}${path.includes('?') ? '&' : '?'}limit=1000`)).items;
  }
}

export type Act = (campaign: Campaign) => unknown;
