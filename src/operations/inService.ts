/** A hand-over that somebody asks for, of customers or of groups. */
import type { Actor } from '../domain/actor.js';
import type { Clock } from '../domain/clock.js';
import type { HandoverRequest } from '../domain/handover.js';
import type { Member } from '../domain/member.js';
import { Refusal } from '../domain/refusal.js';
import { distinct, idsOf } from '../domain/sets.js';
import type { HoldingKind, Skipped } from '../domain/transfer.js';
import { nothingToTransfer } from '../messages/handover.js';
import { problemText } from '../messages/transfer.js';
import { audit } from '../store/audit.js';
import type { Transaction } from '../store/database.js';
import type { IdempotencyKey } from '../store/idempotency.js';
import { getMember, lockMembers } from '../store/members.js';
import { currentPolicy } from '../store/policies.js';
import { insertTransfers } from '../store/transfers.js';
import { createBatch, stageOf } from './batches.js';
import { decideAndReserve, decideQuestions } from './deciding/assign.js';
import { createOnce } from './idempotency.js';
import { invalid } from './refuse.js';
import type { Services } from './services.js';
import { subjectOf } from './transfers/move.js';
import { checkSelection, overCaps, partiesOf } from './upFrontCheck.js';

const MOST_DETAILS = 1000;

/** Returns the batch's id. It calls nobody, so it works while WeCom or Temporal is down. */
export const requestHandover = (
  { db, clock }: Services,
  actor: Actor,
  request: HandoverRequest,
  key: IdempotencyKey | null,
): Promise<number> =>
  db.transaction((tx) => createOnce(tx, key, () => startHandover(tx, actor, request, clock)));

export async function startHandover(tx: Transaction, actor: Actor, request: HandoverRequest, clock: Clock) {
  const named = await partiesOf(tx, request);
  // Under the lock, so that a departure either finds this batch or is found here.
  await lockMembers(tx, distinct([named.giver.id, named.receiver?.id]));
  // After the wait for it, or the batch would seem older than what it has seen.
  const now = clock.now();
  const giver = await getMember(tx, named.giver.id);
  const receiver = named.receiver && (await getMember(tx, named.receiver.id));
  if (giver.status === 'departed' || giver.status === 'missing') throw invalid('from', 'giver_has_left');
  const { batchId, skipped } = await startWhatCanMove(tx, actor, { ...request, giver, receiver }, now);
  if (batchId === null) throw nothingLeft(request.kind, skipped);
  return batchId;
}

interface Handover extends Omit<HandoverRequest, 'from' | 'to'> {
  giver: Member;
  receiver: Member | null;
}

/** The caller holds both parties' locks. If the check leaves nothing, there is no batch and nothing is written. */
export async function startWhatCanMove(
  tx: Transaction,
  actor: Actor,
  request: Handover,
  now: Date,
): Promise<{ batchId: number | null; skipped: Skipped[] }> {
  const { kind, giver, receiver, message, note, startAt, consent, overrideCaps } = request;
  const policy = await currentPolicy(tx);
  const terms = { route: 'on_job' as const, needsConsent: consent, startAt };
  const { sendAt } = stageOf({ ...terms, needsConsent: false }, null, policy, now);
  const occasion = { kind, giverId: giver.id, batchId: null, policy, now, sendAt };
  const { questions, skipped: unmovable } = await checkSelection(tx, occasion, { ...request, ...terms });
  const trial = receiver && questions.length > 0 ? await decideQuestions(tx, occasion, questions) : null;
  const skipped = [...unmovable, ...overCaps(trial?.assignments ?? [], occasion)];
  const leftOut = new Set(skipped.map(({ subject }) => subject));
  const subjects = idsOf(questions).filter((subject) => !leftOut.has(subject));
  if (subjects.length === 0) return { batchId: null, skipped };

  const needsApproval = actor.role === 'member' && policy.inService.memberNeedsApproval;
  const batch = await createBatch(
    tx,
    giver,
    {
      ...{ ...terms, message, note, skipped, createdBy: actor.name },
      kind: kind === 'group' ? 'groups' : 'in_service',
      receiverId: receiver?.id ?? null,
    },
    needsApproval ? 'asked_by_member' : null,
    now,
  );
  const transfers = await insertTransfers(tx, batch, subjects, overrideCaps && receiver !== null, now);
  // The room that the check found is reserved before anyone else can take it.
  if (receiver && !needsApproval) await decideAndReserve(tx, batch, transfers, now);
  const detail = { from: giver.userid, to: receiver?.userid, count: subjects.length, overrideCaps };
  await audit(tx, actor, { action: 'batch.requested', subjects: [`batch:${batch.id}`], detail }, now);
  return { batchId: batch.id, skipped };
}

export function nothingLeft(kind: HoldingKind, skipped: Skipped[]): Refusal {
  const details = skipped
    .slice(0, MOST_DETAILS)
    .map(({ subject, problem }) => ({ ...subjectOf({ kind, subject }), text: problemText(problem, kind) }));
  const { zh, en } = nothingToTransfer(kind);
  const cause = details[0]?.text;
  const text = cause ? { zh: zh + cause.zh, en: `${en} ${cause.en}` } : { zh, en };
  return new Refusal(cause ? 'conflict' : 'invalid', 'nothing_to_transfer', text, details);
}
