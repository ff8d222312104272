import { MINUTE, msBetween, SECOND } from '../../domain/clock.js';
import type { StoredEvent } from '../../domain/cue.js';
import { PARALLEL_READS } from '../../domain/wecomRules.js';
import type { Transaction } from '../../store/database.js';
import { isUnreadable, WeComError } from '../../wecom/api.js';
import type { Services } from '../services.js';

export const IN_PARALLEL = { concurrency: PARALLEL_READS };

/** How long the events of one change may trail each other. It is within the 20 s of a welcome code. */
export const SETTLE_MS = 10 * SECOND;

/** How long WeCom's reads may trail its events. */
export const READ_LAG_MS = 2 * MINUTE;

/** A failed read as a value, so that it holds up no other. A fault in the set-up concerns all, and escapes. */
export const orFailure = <Value>(read: Promise<Value>): Promise<Value | WeComError> =>
  read.catch((error: unknown) => {
    if (error instanceof WeComError && error.action !== 'config') return error;
    throw error;
  });

/** Why a customer or group was not settled: its read failed, or an owner changed while it was being read. */
export type Setback = WeComError | 'stale';

/** A read that WeCom refuses for what it names is not tried for long. */
export const isWorthAnotherLook = ({ receivedAt }: StoredEvent, setback: Setback, now: Date): boolean =>
  !isUnreadable(setback) || msBetween(receivedAt, now) < READ_LAG_MS;

const STALE_READS = 3;

export interface Settled<Result> {
  results: Result[];
  setbacks: Map<string, Setback>;
}

interface Reading {
  standing: { id: string };
}

interface Reader<Read extends Reading> {
  /** Notes in `setbacks` what it could not read. */
  read: (services: Services, ids: string[], setbacks: Map<string, Setback>) => Promise<Read[]>;
  /** Locks the members concerned, and leaves out the readings that began before the latest change of owner. */
  stillCurrent: (tx: Transaction, readings: Read[]) => Promise<Read[]>;
}

/** Reads the subjects and hands the current readings to `act` in one transaction. Stale ones are read again. */
export const actingOn =
  <Read extends Reading>({ read, stillCurrent }: Reader<Read>) =>
  async <Result>(
    services: Services,
    ids: string[],
    act: (tx: Transaction, readings: Read[]) => Promise<Result[]>,
  ): Promise<Settled<Result>> => {
    const results: Result[] = [];
    const setbacks = new Map<string, Setback>();
    let unsettled = ids;
    for (let round = 0; round < STALE_READS && unsettled.length > 0; round++) {
      const readings = await read(services, unsettled, setbacks);
      const { current, acted } = await services.db.transaction(async (tx) => {
        const locked = await stillCurrent(tx, readings);
        return { current: new Set(locked.map(({ standing }) => standing.id)), acted: await act(tx, locked) };
      });
      results.push(...acted);
      unsettled = readings.map(({ standing }) => standing.id).filter((id) => !current.has(id));
    }
    for (const id of unsettled) setbacks.set(id, 'stale');
    return { results, setbacks };
  };

export const differenceKey = (kind: 'customer' | 'group', subject: string) => `${kind}_difference:${subject}`;
