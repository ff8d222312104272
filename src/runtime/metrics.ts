/** docs/monitoring.md lists these. The gauges are read from the database, so every process gives the same. */
import type { Logger } from 'pino';
import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';
import { msBetween, SECOND, type Clock } from '../domain/clock.js';
import { REVIEW_KINDS } from '../domain/review.js';
import { OPEN_STATES, STATES } from '../domain/states.js';
import type { Database, Queryable } from '../store/database.js';
import { getInstallation } from '../store/installation.js';
import { lags, lastReconciliation, openReviewsByKind, transfersByState } from '../store/metrics.js';
import type { CallReport } from '../wecom/options.js';

const unixSeconds = (moment: Date | null) => (moment ? moment.getTime() / SECOND : 0);

function gauge(registry: Registry, name: string, help: string, ...labelNames: string[]) {
  return new Gauge({ name: `handover_${name}`, help, labelNames, registers: [registry] });
}

async function readGauges(db: Queryable, now: Date): Promise<Registry> {
  const registry = new Registry();
  const add = gauge.bind(null, registry);

  const byState = new Map((await transfersByState(db)).map((row) => [row.state, row]));
  const transfers = add('transfers', 'Transfers in each state.', 'state');
  for (const state of STATES) transfers.set({ state }, byState.get(state)?.count ?? 0);
  const ages = add('oldest_transfer_age_seconds', 'Age of the oldest transfer in each open state.', 'state');
  for (const state of OPEN_STATES) {
    ages.set({ state }, msBetween(byState.get(state)?.oldestCreatedAt ?? now, now) / SECOND);
  }

  const byKind = new Map((await openReviewsByKind(db)).map(({ kind, count }) => [kind, count]));
  const reviews = add('open_reviews', 'Items that wait for a person.', 'kind');
  for (const kind of REVIEW_KINDS) reviews.set({ kind }, byKind.get(kind) ?? 0);

  const { inbox, outbox } = await lags(db, now);
  add('inbox_lag_seconds', 'How long the oldest due event has waited for a worker.').set(inbox);
  add('outbox_lag_seconds', 'How long the oldest wake-up has waited for Temporal.').set(outbox);

  const { pausedAt, fault, watchedAt } = await getInstallation(db);
  const paused = add('sending_paused', '1 while sending is paused.', 'cause');
  paused.set({ cause: 'manual' }, Number(pausedAt !== null));
  paused.set({ cause: 'configuration' }, Number(fault !== null));
  add('last_watch_timestamp_seconds', 'When a poll of WeCom last succeeded.').set(unixSeconds(watchedAt));
  const { completedAt } = await lastReconciliation(db);
  add('last_reconciliation_timestamp_seconds', 'When one last completed.').set(unixSeconds(completedAt));
  return registry;
}

export function createMetrics(db: Database, clock: Clock, log: Logger) {
  const own = new Registry();
  collectDefaultMetrics({ register: own });
  const calls = new Counter({
    name: 'handover_wecom_calls_total',
    help: 'Calls to WeCom by this process.',
    labelNames: ['endpoint', 'errcode'],
    registers: [own],
  });
  const databaseUp = gauge(own, 'database_up', '1 if the database answered this scrape.');

  return {
    countCall: ({ endpoint, errcode }: CallReport) => calls.inc({ endpoint, errcode: errcode ?? 'none' }),
    /** Without the database its gauges are left out, since a stale value would pass for a fresh one. */
    render: async (): Promise<string> => {
      const stored = await db
        .snapshot((snapshot) => readGauges(snapshot, clock.now()))
        .catch((error: unknown) => log.warn({ err: error }, 'The metrics cannot be read from the database'));
      databaseUp.set(stored ? 1 : 0);
      return Registry.merge(stored ? [own, stored] : [own]).metrics();
    },
  };
}
