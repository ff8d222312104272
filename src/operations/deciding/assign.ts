/** Decide and reserve, as one atomic step. */
import { decide } from '../../decision/decide.js';
import { after } from '../../domain/clock.js';
import type { Assignment } from '../../domain/decision.js';
import { durationMs, type Policy } from '../../domain/policy.js';
import { groupBy, idsOf } from '../../domain/sets.js';
import { holdingKindOf, type Batch, type Transfer } from '../../domain/transfer.js';
import type { BatchInput } from '../../domain/workflows.js';
import { findBatch, getBatch, latestDeparture } from '../../store/batches.js';
import type { Queryable, Transaction } from '../../store/database.js';
import { recordDecision } from '../../store/decisions.js';
import { lockGiversAndAllReceivers, saveRotation } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import { currentPolicy, currentPolicyVersion } from '../../store/policies.js';
import { countByState, undecidedTransfers } from '../../store/transfers.js';
import type { Services } from '../services.js';
import { moveTransfers } from '../transfers/move.js';
import { refreshActiveChats } from './activeChats.js';
import { loadSituation, loadSubjects, type Occasion, type Question } from './situation.js';

/** Gives a receiver, or a place in the pool, to all of a batch that needs one. */
export async function assignReceivers(services: Services, { batchId }: BatchInput): Promise<void> {
  const { db, clock, log } = services;
  const seen = await findBatch(db, batchId);
  if (!seen || (await transfersToDecide(db, seen, clock.now())).length === 0) return;
  await refreshActiveChats(services, await currentPolicy(db));
  const decided = await db.transaction(async (tx) => {
    await lockGiversAndAllReceivers(tx, [seen.giverId]);
    const now = clock.now();
    const batch = await getBatch(tx, batchId);
    const assignments = await decideAndReserve(tx, batch, await transfersToDecide(tx, batch, now), now);
    return assignments.length;
  });
  log.info({ decided }, 'Receivers decided');
}

/** A leaver's groups prefer whoever gets their customers, so those are decided first. */
export async function assignLeaversCustomers(services: Services, { batchId }: BatchInput): Promise<void> {
  const { db, clock } = services;
  const groups = await findBatch(db, batchId);
  const departure = groups?.route === 'resigned' && (await latestDeparture(db, groups.giverId));
  if (!departure || (await transfersToDecide(db, departure, clock.now())).length === 0) return;
  await assignReceivers(services, { batchId: departure.id });
  await db.transaction((tx) => wake(tx, 'batch', [departure.id]));
}

/** A batch that awaits approval reserves nothing. */
const transfersToDecide = async (db: Queryable, batch: Batch, now: Date) =>
  batch.gate === 'approval' ? [] : undecidedTransfers(db, batch.id, now);

export const occasionOf = (batch: Batch, policy: Policy, now: Date): Occasion => ({
  kind: holdingKindOf(batch),
  giverId: batch.giverId,
  batchId: batch.id,
  policy,
  now,
  // Behind a gate there is no hold yet, but a planned start already says when the receiver must be there.
  sendAt: batch.sendAt ?? batch.startAt,
});

export async function questionsOf(db: Queryable, { batchId, policy }: Occasion, transfers: Transfer[]) {
  const counts = batchId !== null && policy.strategy === 'grab' ? await countByState(db, batchId) : {};
  const isSmall = Object.values(counts).reduce((sum, count) => sum + count, 0) <= policy.grab.maxBatch;
  return transfers.map(
    ({ subject, failedReceivers, claimUntil, basis, namedReceiverId, overrideCaps }): Question => ({
      id: subject,
      failed: failedReceivers,
      mayOffer: isSmall && claimUntil === null && basis === null,
      named: namedReceiverId === null ? null : { memberId: namedReceiverId, how: 'named', overrideCaps },
    }),
  );
}

/** What would be decided. It writes nothing. */
export async function decideQuestions(db: Queryable, occasion: Occasion, questions: Question[]) {
  const situation = await loadSituation(db, occasion, questions);
  return { situation, ...decide(situation, await loadSubjects(db, occasion, questions)) };
}

/**
 * The caller holds the locks of the giver and of everybody who may receive, and the transfers hold no
 * reservation. A named receiver who cannot take one leaves it to a person.
 */
export async function decideAndReserve(
  tx: Transaction,
  batch: Batch,
  transfers: Transfer[],
  now: Date,
  claimedBy?: number,
): Promise<Assignment[]> {
  if (transfers.length === 0) return [];
  const { policy, version: policyVersion } = await currentPolicyVersion(tx);
  const occasion = occasionOf(batch, policy, now);
  const questions = await questionsOf(tx, occasion, transfers);
  if (claimedBy !== undefined) {
    for (const question of questions)
      question.named = { memberId: claimedBy, how: 'claimed', overrideCaps: false };
  }
  const { situation, assignments, rotation } = await decideQuestions(tx, occasion, questions);

  const decided = assignments.flatMap((assignment, index) =>
    idsOf(transfers.slice(index, index + 1)).map((transferId) => ({ transferId, assignment })),
  );
  const returning = transfers.filter(({ state, pooledAt }) => state === 'retrying' || pooledAt !== null);
  await moveTransfers(tx, idsOf(returning), { to: 'pending' }, now);
  const claimUntil = after(now, durationMs(policy.timing.claim));
  await recordDecision(tx, { batchId: batch.id, policyVersion, situation, decided, claimUntil }, now);
  if (rotation.length > 0) await saveRotation(tx, rotation);

  const blocked = decided.flatMap(({ transferId: id, assignment: { basis } }) =>
    basis.by === 'blocked' ? { id, obstacle: basis.obstacle } : [],
  );
  for (const alike of groupBy(blocked, ({ obstacle }) => JSON.stringify(obstacle)).values()) {
    const problem = { code: 'receiver_blocked' as const, obstacle: alike[0].obstacle };
    await moveTransfers(tx, idsOf(alike), { to: 'manual', problem }, now);
  }
  return assignments;
}
