/** A batch's way from its creation, past approval and consent, to the end of its hold. */
import { SYSTEM, type Actor } from '../domain/actor.js';
import { after, latest } from '../domain/clock.js';
import { durationMs, type Policy } from '../domain/policy.js';
import { idsOf } from '../domain/sets.js';
import type { Batch, GateCause, PlainProblem, Stage } from '../domain/transfer.js';
import { workflowIds, type BatchInput } from '../domain/workflows.js';
import { audit } from '../store/audit.js';
import { findBatch, getBatch, insertBatch, nextBatchId, setStage } from '../store/batches.js';
import type { Transaction } from '../store/database.js';
import { lockMembers } from '../store/members.js';
import { oweNotice } from '../store/notices.js';
import { wake } from '../store/outbox.js';
import { currentPolicy } from '../store/policies.js';
import { unsentTransfers } from '../store/transfers.js';
import { conflict, notFound } from './refuse.js';
import type { Services } from './services.js';
import { cancelTransfers } from './transfers/move.js';

type Terms = Pick<Batch, 'route' | 'needsConsent' | 'startAt'>;

/** A leaver's customers wait for an answer for as long as it takes: they have nowhere else to go. */
function gated(
  { route }: Terms,
  gate: Stage['gate'],
  gateCause: GateCause | null,
  policy: Policy,
  now: Date,
): Stage {
  const answerBy = route === 'on_job' ? after(now, durationMs(policy.inService.answerWithin)) : null;
  return { gate, gateCause, answerBy, sendAt: null };
}

/** WeCom has no cancel call, so this hold is the only undo. */
function held({ route, startAt }: Terms, policy: Policy, now: Date): Stage {
  const hold = route === 'resigned' ? policy.departures.hold : policy.timing.undo;
  return {
    gate: null,
    gateCause: null,
    answerBy: null,
    sendAt: latest(after(now, durationMs(hold)), startAt),
  };
}

/** Where a batch starts, or, with no cause for approval, where it goes once approved. */
export function stageOf(terms: Terms, approvalCause: GateCause | null, policy: Policy, now: Date): Stage {
  if (approvalCause) return gated(terms, 'approval', approvalCause, policy, now);
  return terms.needsConsent ? gated(terms, 'consent', null, policy, now) : held(terms, policy, now);
}

type NewBatch = Pick<Batch, 'kind' | 'route' | 'createdBy'> &
  Partial<
    Pick<Batch, 'receiverId' | 'departedAt' | 'needsConsent' | 'startAt' | 'message' | 'note' | 'skipped'>
  >;

/** The caller holds the giver's lock, and adds the transfers in the same transaction. */
export async function createBatch(
  tx: Transaction,
  giver: { id: number; userid: string },
  fields: NewBatch,
  approvalCause: GateCause | null,
  now: Date,
): Promise<Batch> {
  const id = await nextBatchId(tx);
  const terms = {
    ...{ receiverId: null, departedAt: null, needsConsent: false, startAt: null, message: null, note: null },
    skipped: [],
    ...fields,
  };
  const batch = {
    ...terms,
    ...stageOf(terms, approvalCause, await currentPolicy(tx), now),
    ...{ id, giverId: giver.id, createdAt: now, finishedAt: null },
    workflowId: workflowIds.batch(fields.kind, giver.userid, id),
  };
  await insertBatch(tx, batch);
  await announce(tx, batch, now);
  return batch;
}

export async function enterStage(tx: Transaction, batch: Batch, stage: Stage, now: Date): Promise<void> {
  await setStage(tx, batch.id, stage);
  await announce(tx, { ...batch, ...stage }, now);
}

async function announce(tx: Transaction, { id, route, gate, sendAt }: Batch, now: Date): Promise<void> {
  await wake(tx, 'batch', [id]);
  const isHeld = sendAt !== null && sendAt > now;
  // A departure's notice is worded for whichever stage it has reached.
  const kind = route === 'resigned' ? 'departure' : (gate ?? (isHeld ? 'undo_window' : null));
  if (kind) await oweNotice(tx, { kind, batchId: id }, now);
}

/** Runs `change` under the giver's lock, on the batch as it then stands, and records who asked for it. */
export function changeBatch<Result>(
  { db, clock }: Services,
  { actor, batchId, action }: { actor: Actor; batchId: number; action: string },
  change: (tx: Transaction, batch: Batch, now: Date) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (tx) => {
    const seen = await findBatch(tx, batchId);
    if (!seen) throw notFound('no_such_batch');
    await lockMembers(tx, [seen.giverId]);
    const now = clock.now();
    const result = await change(tx, await getBatch(tx, batchId), now);
    await audit(tx, actor, { action, subjects: [`batch:${batchId}`], detail: result ?? {} }, now);
    return result;
  });
}

const isOverdue = ({ answerBy }: Batch, now: Date) => answerBy !== null && answerBy <= now;

export const approveBatch = (services: Services, actor: Actor, batchId: number) =>
  changeBatch(services, { actor, batchId, action: 'batch.approved' }, async (tx, batch, now) => {
    if (batch.gate !== 'approval' || isOverdue(batch, now)) throw conflict('not_awaiting_approval');
    await enterStage(tx, batch, stageOf(batch, null, await currentPolicy(tx), now), now);
  });

export const consentToBatch = (services: Services, actor: Actor, batchId: number) =>
  changeBatch(services, { actor, batchId, action: 'batch.consented' }, async (tx, batch, now) => {
    if (batch.gate !== 'consent' || isOverdue(batch, now)) throw conflict('not_awaiting_consent');
    await enterStage(tx, batch, held(batch, await currentPolicy(tx), now), now);
  });

export const declineBatch = (services: Services, actor: Actor, batchId: number) =>
  changeBatch(services, { actor, batchId, action: 'batch.declined' }, async (tx, batch, now) => {
    if (!batch.gate) throw conflict('not_awaiting_answer');
    if (batch.route === 'resigned') throw conflict('departure_cannot_be_declined');
    await callOffUnsent(tx, batch, 'declined', now);
  });

/** Skips the hold and the start time. Pacing and the sending window still apply. */
export const sendBatchNow = (services: Services, actor: Actor, batchId: number) =>
  changeBatch(services, { actor, batchId, action: 'batch.sent_now' }, async (tx, batch, now) => {
    if (batch.finishedAt) throw conflict('batch_finished');
    if (batch.gate) throw conflict('awaiting_answer');
    if (batch.sendAt && batch.sendAt > now) await enterStage(tx, batch, { ...batch, sendAt: now }, now);
  });

/** Silence until the deadline releases everything. */
export async function expireIfUnanswered(services: Services, { batchId }: BatchInput): Promise<void> {
  const seen = await findBatch(services.db, batchId);
  if (!seen || !isOverdue(seen, services.clock.now())) return;
  await changeBatch(services, { actor: SYSTEM, batchId, action: 'batch.expired' }, async (tx, batch, now) => {
    if (isOverdue(batch, now)) await callOffUnsent(tx, batch, 'unanswered', now);
  });
}

/** Returns how many transfers it cancelled. */
export async function callOffUnsent(
  tx: Transaction,
  batch: Batch,
  code: PlainProblem,
  now: Date,
): Promise<number> {
  return (await cancelTransfers(tx, idsOf(await unsentTransfers(tx, batch.id)), { code }, now)).length;
}
