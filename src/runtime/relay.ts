/** Turns outbox rows into signals. It keeps no jobs: a row means only "wake this workflow". */
import { setTimeout as sleep } from 'node:timers/promises';
import { WorkflowNotFoundError, type Client } from '@temporalio/client';
import pMap from 'p-map';
import { MINUTE, SECOND } from '../domain/clock.js';
import { INBOX_GATHERS_MS } from '../domain/cue.js';
import { distinct, groupBy, idsOf } from '../domain/sets.js';
import { initialSearchAttributes, SIGNALS } from '../domain/workflows.js';
import { addressesOf, type Address } from '../operations/executions/addresses.js';
import type { Services } from '../operations/services.js';
import {
  deleteWakes,
  laneFor,
  LANES,
  leaseWakes,
  postponeWakes,
  type Lane,
  type Wake,
} from '../store/outbox.js';
import { registerSchedules, registerSearchAttributes } from './schedules.js';

/**
 * A signal is cheaper than the task that it causes. Children told any faster pile up on their worker's sticky
 * queue, time out there and are scheduled a second time, which slows the end of a large batch.
 */
const PACE: Record<Lane, { rowsPerLease: number; parallelSignals: number; restMs: number }> = {
  transfer: { rowsPerLease: 100, parallelSignals: 2, restMs: 0 },
  inbox: { rowsPerLease: 5000, parallelSignals: 2, restMs: INBOX_GATHERS_MS },
  notices: { rowsPerLease: 5000, parallelSignals: 1, restMs: SECOND / 2 },
  others: { rowsPerLease: 5000, parallelSignals: 16, restMs: 0 },
};
const SIGNAL_TIMEOUT_MS = 5 * SECOND;

/** A row whose relay died comes back after this. One that is delivered twice does no harm. */
const LEASE_MS = 10 * SECOND;

/** For rows that other processes wrote, or that were not due yet. Our own are seen at once. */
const IDLE_MS = 200;
const AFTER_FAILURE_MS = SECOND;
const REGISTER_EVERY_MS = MINUTE;

export function startRelay(
  services: Services,
  temporal: Client,
  taskQueue: string,
): { stop(): Promise<void> } {
  const { db, log } = services;
  let isStopping = false;
  let registered: { at: number; done: Promise<void> } | null = null;

  async function signal({ workflowId, view, start }: Address): Promise<void> {
    if (start) {
      await temporal.workflow.signalWithStart(start.type, {
        workflowId,
        taskQueue,
        signal: SIGNALS.wake,
        args: start.input ? [start.input] : [],
        staticSummary: start.summary,
        typedSearchAttributes: initialSearchAttributes(start.attributes ?? {}),
      });
      return;
    }
    const handle = temporal.workflow.getHandle(workflowId);
    await (view ? handle.signal(SIGNALS.stateChanged, view) : handle.signal(SIGNALS.wake)).catch(
      (error: unknown) => {
        // It has closed. If it should be running, the watch restarts it.
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      },
    );
  }

  async function deliver(lane: Lane, wakes: [Wake, ...Wake[]]): Promise<void> {
    const { target } = wakes[0];
    const failed = new Map<number, unknown>();
    const attempt = (subjectId: number, send: () => Promise<void>) =>
      temporal
        .withDeadline(Date.now() + SIGNAL_TIMEOUT_MS, send)
        .catch((error: unknown) => failed.set(subjectId, error));

    if (target === 'schedules') {
      await attempt(wakes[0].subjectId, () =>
        registerSchedules(services, temporal, taskQueue, { update: true }),
      );
    } else {
      const addresses = await addressesOf(
        services,
        target,
        distinct(wakes.map(({ subjectId }) => subjectId)),
      );
      const send = (address: Address) => attempt(address.subjectId, () => signal(address));
      await pMap(addresses, send, { concurrency: PACE[lane].parallelSignals });
    }
    await deleteWakes(db, idsOf(wakes.filter(({ subjectId }) => !failed.has(subjectId))));
    if (failed.size === 0) return;
    log.warn(
      { target, failed: failed.size, err: [...failed.values()][0] },
      'Temporal did not take a wake-up',
    );
    await postponeWakes(db, idsOf(wakes.filter(({ subjectId }) => failed.has(subjectId))), AFTER_FAILURE_MS);
    // Temporal may be down, or may have come back without its state.
    registered = null;
  }

  /** Again now and then: Temporal may lose its state, or an operator delete a schedule, without our noticing. */
  function register(): Promise<void> {
    if (!registered || Date.now() - registered.at > REGISTER_EVERY_MS) {
      const done = temporal.withDeadline(Date.now() + SIGNAL_TIMEOUT_MS, async () => {
        await registerSearchAttributes(services, temporal);
        await registerSchedules(services, temporal, taskQueue, { update: false });
      });
      registered = { at: Date.now(), done };
      done.catch(() => (registered = null));
    }
    return registered.done;
  }

  function runLane(lane: Lane): { interrupt(): void; finished: Promise<void> } {
    let interrupt = () => undefined as unknown;
    async function run(): Promise<void> {
      while (!isStopping) {
        // Made before the lease, so that a row committed meanwhile cuts the pause short.
        const interrupted = new Promise((resolve) => (interrupt = () => resolve(undefined)));
        try {
          await register();
          const wakes = await leaseWakes(db, lane, PACE[lane].rowsPerLease, LEASE_MS);
          await Promise.all(
            [...groupBy(wakes, ({ target }) => target).values()].map((alike) => deliver(lane, alike)),
          );
          await (wakes.length === 0 ? Promise.race([interrupted, sleep(IDLE_MS)]) : sleep(PACE[lane].restMs));
        } catch (error) {
          log.warn({ err: error }, 'The relay cannot reach PostgreSQL or Temporal');
          await sleep(AFTER_FAILURE_MS);
        }
      }
    }
    return { finished: run(), interrupt: () => void interrupt() };
  }

  const lanes = new Map(LANES.map((lane) => [lane, runLane(lane)]));
  db.onOutboxWritten((target) => lanes.get(laneFor(target))?.interrupt());
  return {
    async stop() {
      isStopping = true;
      for (const lane of lanes.values()) lane.interrupt();
      await Promise.all([...lanes.values()].map(({ finished }) => finished));
    },
  };
}
