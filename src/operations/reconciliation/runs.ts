/** Starting and ending runs. One runs at a time, and the first of them is the first copy of the corp. */
import { SYSTEM, type Actor } from '../../domain/actor.js';
import { after, HOUR } from '../../domain/clock.js';
import { audit } from '../../store/audit.js';
import { fewestFailures } from '../../store/corp/checkpoint.js';
import {
  analyzeCopy,
  endIfRunning,
  findFirstCopy,
  findReconciliation,
  findRunningReconciliation,
  insertReconciliation,
  lockReconciliations,
  resumeReconciliation,
  setWorkflowId,
  type Failure,
  type Reconciliation,
} from '../../store/corp/reconciliations.js';
import type { Transaction } from '../../store/database.js';
import type { IdempotencyKey } from '../../store/idempotency.js';
import { getInstallation, markCopied } from '../../store/installation.js';
import { wake } from '../../store/outbox.js';
import { reviewUnavailableMembers } from '../corp/unavailable.js';
import { createOnce } from '../idempotency.js';
import type { Services } from '../services.js';

/** Long enough to sit out WeCom's blocks of an hour, and over well before the next day's run. */
const TIME_LIMIT_MS = 6 * HOUR;

export interface RunInput {
  id: number;
}

/** The run that is under way, else the first copy resumed, else a new one. */
async function open(
  tx: Transaction,
  actor: Actor,
  now: Date,
): Promise<{ run: Reconciliation; opened: boolean }> {
  const firstCopy = await lockReconciliations(tx);
  const running = await findRunningReconciliation(tx);
  if (running && now < running.deadline) return { run: running, opened: false };
  if (running) await endIfRunning(tx, running.id, 'timed_out', now);

  const deadline = after(now, TIME_LIMIT_MS);
  const unfinished = firstCopy && (await findFirstCopy(tx));
  const run = unfinished
    ? await resumeReconciliation(tx, unfinished.id, deadline)
    : await insertReconciliation(tx, { firstCopy, startedBy: actor.name, startedAt: now, deadline });
  return { run, opened: true };
}

/** Returns the id of the new run, or of the one that is under way. */
export const startReconciliation = ({ db, clock }: Services, actor: Actor, key: IdempotencyKey | null) =>
  db.transaction((tx) =>
    createOnce(tx, key, async () => {
      const { run, opened } = await open(tx, actor, clock.now());
      if (opened) {
        await wake(tx, 'reconciliation', [run.id]);
        const subjects = [`reconciliation:${run.id}`];
        await audit(tx, actor, { action: 'reconciliation.started', subjects }, clock.now());
      }
      return run.id;
    }),
  );

/** Starts or resumes the first copy, unless it has been made. */
export async function ensureFirstCopy({ db, clock }: Services): Promise<void> {
  if ((await getInstallation(db)).copiedAt) return;
  await db.transaction(async (tx) => {
    if (!(await lockReconciliations(tx))) return;
    const { run, opened } = await open(tx, SYSTEM, clock.now());
    if (opened) await wake(tx, 'reconciliation', [run.id]);
  });
}

/** The run that this workflow is to carry out; null if it has ended, or the schedule found one under way. */
export const beginReconciliation = (
  { db, clock }: Services,
  { id, workflowId }: { id?: number; workflowId: string },
): Promise<RunInput | null> =>
  db.transaction(async (tx) => {
    const { run, opened } =
      id === undefined
        ? await open(tx, SYSTEM, clock.now())
        : { run: await findReconciliation(tx, id), opened: true };
    if (run?.status !== 'running' || (!opened && run.workflowId !== workflowId)) return null;
    await setWorkflowId(tx, run.id, workflowId);
    return { id: run.id };
  });

export async function failReconciliation(
  { db, clock, log }: Services,
  input: RunInput & { failure: Failure },
) {
  if (await db.transaction((tx) => endIfRunning(tx, input.id, input.failure, clock.now()))) {
    log.warn({ reconciliation: input.id, failure: input.failure }, 'A reconciliation failed');
  }
}

/** Null once the run has ended, which it does here if its time is up. */
export async function stillRunning(services: Services, id: number): Promise<Reconciliation | null> {
  const run = await findReconciliation(services.db, id);
  if (run?.status !== 'running') return null;
  if (services.clock.now() < run.deadline) return run;
  await failReconciliation(services, { id, failure: 'timed_out' });
  return null;
}

export async function finishReconciliation(services: Services, { id }: RunInput): Promise<void> {
  const { db, clock } = services;
  const run = await stillRunning(services, id);
  if (!run) return;
  const left = (await fewestFailures(db, id, 'lists')) ?? (await fewestFailures(db, id, 'checks'));
  if (left !== null) return failReconciliation(services, { id, failure: 'unread' });

  if (run.firstCopy) await analyzeCopy(db);
  await reviewUnavailableMembers(services);
  await db.transaction(async (tx) => {
    await lockReconciliations(tx);
    if (await endIfRunning(tx, id, null, clock.now())) await markCopied(tx, clock.now());
  });
}
