/** What a batch's workflow asks between its steps. */
import { TEMPORAL_OPERATOR } from '../../domain/actor.js';
import { after, earliest, MINUTE } from '../../domain/clock.js';
import { Refusal } from '../../domain/refusal.js';
import { STATES } from '../../domain/states.js';
import type { Batch } from '../../domain/transfer.js';
import type { BatchInput, Child, Progress, StartedChildren } from '../../domain/workflows.js';
import { findBatch } from '../../store/batches.js';
import { handTurnOn, takeTurnIfFree, turnAwaitedBy } from '../../store/childrenTurn.js';
import { markChildrenStarted, wantedChildren, workOf } from '../../store/executions.js';
import { lockMembers } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import { currentPolicy } from '../../store/policies.js';
import { countByState } from '../../store/transfers.js';
import { msUntil } from '../backoff.js';
import { rollBackBatch } from '../rollback.js';
import { nextSendAt } from '../sending/forecast.js';
import type { Services } from '../services.js';
import { childOf } from './child.js';

/** Far below Temporal's 2,000 pending children, and short enough not to keep a due shard waiting. */
const CHILDREN_PER_PAGE = 200;

/** Ample for a page. It is all that the others lose if a parent dies in its turn. */
const TURN_MS = MINUTE;

/** A wake-up can be lost with Temporal's state, so an open batch looks for itself now and then. */
const LONGEST_SLEEP_MS = 6 * 60 * 60 * 1000;

async function nextWork(services: Services, batch: Batch) {
  const { db, clock } = services;
  const work = await workOf(db, batch.id, clock.now());
  const dueAt = earliest([
    work.hasUndecided && batch.gate !== 'approval' ? clock.now() : null,
    await nextSendAt(services, batch.id),
    batch.answerBy,
    work.claimingEndsAt,
    work.groupCheckAt,
  ]);
  return { inMs: msUntil(dueAt, clock.now()), wantsChildren: work.wantsChildren };
}

export async function batchProgress(services: Services, { batchId }: BatchInput): Promise<Progress> {
  const batch = await findBatch(services.db, batchId);
  if (!batch) return { inMs: null, state: 'finished', details: 'There is no such batch.' };
  const [{ inMs, wantsChildren }, counts] = await Promise.all([
    nextWork(services, batch),
    countByState(services.db, batchId),
  ]);
  const now = services.clock.now();
  const childrenInMs = wantsChildren
    ? msUntil((await turnAwaitedBy(services.db, batchId, now)) ?? now, now)
    : null;
  const tally = STATES.flatMap((state) => (counts[state] ? `${counts[state]} ${state}` : [])).join(', ');
  const details = batch.gate ? `Awaiting ${batch.gate}: ${tally}.` : `${tally}.`;
  if (batch.finishedAt) return { inMs: childrenInMs, state: 'finished', details };
  // Groups have no children, so their parent is what an operator finds under `manual`.
  const state = batch.kind === 'groups' && counts.manual ? 'manual' : (batch.gate ?? 'running');
  return { inMs: Math.min(inMs ?? Infinity, childrenInMs ?? Infinity, LONGEST_SLEEP_MS), state, details };
}

async function mayStartChildren({ db, clock }: Services, batchId: number): Promise<boolean> {
  const now = clock.now();
  await takeTurnIfFree(db, batchId, now, after(now, TURN_MS));
  return (await turnAwaitedBy(db, batchId, now)) === null;
}

/** None while other work is due: no WeCom call waits for children to start. */
export async function nextChildren(services: Services, { batchId }: BatchInput) {
  const { db, clock } = services;
  const { childrenPerSecond } = (await currentPolicy(db)).pacing;
  const batch = await findBatch(db, batchId);
  const isIdle = batch && (await nextWork(services, batch)).inMs !== 0;
  const rows =
    isIdle && (await mayStartChildren(services, batchId))
      ? await wantedChildren(db, batchId, Math.min(CHILDREN_PER_PAGE, childrenPerSecond))
      : [];
  const children: Child[] = rows.map((row) => childOf(row, clock.now()));
  return { children, childrenPerSecond };
}

/** From here on each is told of its changes. Those that settled while they were being started are told now. */
export async function childrenStarted(
  { db, clock }: Services,
  { batchId, started }: StartedChildren,
): Promise<void> {
  await db.transaction(async (tx) => {
    const batch = await findBatch(tx, batchId);
    if (!batch) return;
    await lockMembers(tx, [batch.giverId]);
    await wake(tx, 'transfer', await markChildrenStarted(tx, started));
    await wake(tx, 'batch', await handTurnOn(tx, batchId, after(clock.now(), TURN_MS)));
  });
}

/** An operator cancelled the workflow. */
export async function rollBackUnsent(services: Services, { batchId }: BatchInput): Promise<void> {
  try {
    await rollBackBatch(services, TEMPORAL_OPERATOR, batchId);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
