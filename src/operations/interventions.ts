/** What a person does about transfers: retry, assign, send to the pool, dismiss, or accept WeCom's state. */
import pMap from 'p-map';
import type { Actor } from '../domain/actor.js';
import { after, earliest, HOUR } from '../domain/clock.js';
import type { Intervention, InterventionResult } from '../domain/handover.js';
import type { Member } from '../domain/member.js';
import { Refusal } from '../domain/refusal.js';
import { byId, distinct, groupBy, idsOf } from '../domain/sets.js';
import { isFinal } from '../domain/states.js';
import type { Batch, Transfer } from '../domain/transfer.js';
import { PARALLEL_READS, TAKEOVER_DELAY_MS } from '../domain/wecomRules.js';
import { problemText } from '../messages/transfer.js';
import { liveAttemptsOfTransfers, type Attempt } from '../store/attempts.js';
import { audit } from '../store/audit.js';
import { getBatch } from '../store/batches.js';
import type { Transaction } from '../store/database.js';
import { getMember, lockMembers } from '../store/members.js';
import { pairsOfTransfers } from '../store/pairs.js';
import { currentPolicy } from '../store/policies.js';
import { closeReviews } from '../store/reviews.js';
import { getTransfers, putInPool, startAfresh } from '../store/transfers.js';
import { settleByOwner } from './confirming/groups.js';
import { readPair, type Unsettled } from './confirming/pairs.js';
import { decideAndReserve, decideQuestions, occasionOf } from './deciding/assign.js';
import { knownMember } from './knownMember.js';
import { conflict, notFound } from './refuse.js';
import type { Services } from './services.js';
import { cancelTransfers, lookAgainAt, moveTransfers, reviewKey } from './transfers/move.js';

type Refused = InterventionResult['refused'];

export async function intervene(
  services: Services,
  actor: Actor,
  transferIds: number[],
  intervention: Intervention,
): Promise<InterventionResult> {
  const { db, clock } = services;
  const named = intervention.action === 'assign' ? await knownMember(db, intervention.to, 'to') : null;
  const asked = await getTransfers(db, transferIds);
  const unsettled = await askWeCom(services, asked);
  const known = byId(asked);
  const refused: Refused = transferIds
    .filter((id) => !known.has(id))
    .map((transferId) => ({ transferId, refusal: notFound('no_such_transfer') }));

  for (const [batchId, seen] of groupBy(asked, (transfer) => transfer.batchId)) {
    const refusedHere = await db.transaction(async (tx) => {
      await lockMembers(
        tx,
        distinct([seen[0].giverId, named?.id, ...seen.map((each) => each.namedReceiverId)]),
      );
      const step = { tx, actor, intervention, named, batch: await getBatch(tx, batchId), now: clock.now() };
      // WeCom's state was what the person accepted, and the read has just applied it.
      const transfers = (await getTransfers(tx, idsOf(seen))).filter(
        ({ id, state }) =>
          !(intervention.action === 'accept' && isFinal(state) && known.get(id)?.state !== state),
      );
      const barred = await barredAmong(step, transfers, unsettled);
      const isAlreadySo = ({ state, receiverId }: Transfer) =>
        state === 'pending' && receiverId === named?.id;
      const changing = without(transfers, barred).filter((transfer) => !isAlreadySo(transfer));
      const blocked = await blockedAmong(step, changing);
      await apply(step, without(changing, blocked));
      return [...barred, ...blocked];
    });
    refused.push(...refusedHere);
  }
  return { done: idsOf(without(asked, refused)), refused };
}

function without(transfers: Transfer[], refused: Refused): Transfer[] {
  const ids = new Set(refused.map(({ transferId }) => transferId));
  return transfers.filter(({ id }) => !ids.has(id));
}

/** Applies whatever WeCom knows by now. */
async function askWeCom(services: Services, transfers: Transfer[]): Promise<Unsettled> {
  const open = transfers.filter(({ state }) => !isFinal(state));
  const groups = open.filter(({ kind, state }) => kind === 'group' && state !== 'pending');
  for (const [giverId, own] of groupBy(groups, (transfer) => transfer.giverId)) {
    await settleByOwner(services, await getMember(services.db, giverId), own);
  }
  const pairIds = await pairsOfTransfers(services.db, idsOf(open));
  const policy = await currentPolicy(services.db);
  const reads = await pMap(pairIds, (pairId) => readPair(services, pairId, policy), {
    concurrency: PARALLEL_READS,
  });
  return {
    waiting: reads.flatMap(({ waiting }) => waiting),
    unreadable: reads.flatMap(({ unreadable }) => unreadable),
  };
}

interface Step {
  tx: Transaction;
  actor: Actor;
  batch: Batch;
  intervention: Intervention;
  named: Member | null;
  now: Date;
}

async function barredAmong(
  { tx, batch, intervention, now }: Step,
  transfers: Transfer[],
  unsettled: Unsettled,
) {
  const [waiting, unreadable] = [new Set(unsettled.waiting), new Set(unsettled.unreadable)];
  const live = await liveAttemptsOfTransfers(tx, idsOf(transfers));
  // With no row to go by, only time rules a takeover out, even if the receiver has left. The deadline is
  // time enough only where WeCom shows the pair and has no record.
  const mayStillHappen = ({ transferId, deadline, calledAt }: Attempt) =>
    now <
    (earliest([unreadable.has(transferId) ? null : deadline, after(calledAt, TAKEOVER_DELAY_MS + HOUR)]) ??
      now);
  const undecidedByWeCom = new Set(live.filter(mayStillHappen).map(({ transferId }) => transferId));

  const barOf = ({ id, state, pooledAt }: Transfer) => {
    if (isFinal(state)) return 'transfer_closed';
    if (waiting.has(id)) return 'wecom_still_waiting';
    if (state === 'initiated' || undecidedByWeCom.has(id)) return 'wecom_may_still_act';
    if (intervention.action === 'retry' && state !== 'manual' && !pooledAt) return 'nothing_to_retry';
    return intervention.action === 'pool' && batch.gate ? 'awaiting_approval' : null;
  };
  return transfers.flatMap((transfer) => {
    const bar = barOf(transfer);
    return bar ? { transferId: transfer.id, refusal: conflict(bar) } : [];
  });
}

/** Those whose named receiver cannot take them, found before anything is changed. */
async function blockedAmong(
  { tx, batch, intervention, named, now }: Step,
  transfers: Transfer[],
): Promise<Refused> {
  const asked = transfers.flatMap(({ id, subject, namedReceiverId, overrideCaps }) => {
    const memberId = intervention.action === 'retry' ? namedReceiverId : (named?.id ?? null);
    if (memberId === null) return [];
    const override = intervention.action === 'assign' ? intervention.overrideCaps : overrideCaps;
    const choice = { memberId, how: 'named' as const, overrideCaps: override };
    return { transferId: id, question: { id: subject, failed: [], mayOffer: false, named: choice } };
  });
  if (asked.length === 0) return [];
  const occasion = occasionOf(batch, await currentPolicy(tx), now);
  const { assignments } = await decideQuestions(
    tx,
    occasion,
    asked.map(({ question }) => question),
  );
  return asked.flatMap(({ transferId }, index) => {
    const basis = assignments[index]?.basis;
    if (basis?.by !== 'blocked') return [];
    const problem = { code: 'receiver_blocked' as const, obstacle: basis.obstacle };
    return {
      transferId,
      refusal: new Refusal('conflict', problem.code, problemText(problem, occasion.kind)),
    };
  });
}

async function apply(
  { tx, actor, batch, intervention, named, now }: Step,
  transfers: Transfer[],
): Promise<void> {
  if (transfers.length === 0) return;
  const ids = idsOf(transfers);
  const { action, ...detail } = intervention;
  const note = intervention.action === 'dismiss' ? intervention.note : undefined;
  await closeReviews(tx, transfers.map(reviewKey), { by: actor, action, note }, now);
  await audit(
    tx,
    actor,
    { action: `transfer.${action}`, subjects: ids.map((id) => `transfer:${id}`), detail },
    now,
  );

  if (action === 'dismiss' || action === 'accept') {
    await cancelTransfers(tx, ids, { code: 'dismissed' }, now);
    await lookAgainAt(tx, transfers, now);
    return;
  }
  await moveTransfers(tx, ids, { to: 'pending', reservation: 'released' }, now);
  const choice = {
    memberId: named?.id ?? null,
    overrideCaps: intervention.action === 'assign' && intervention.overrideCaps,
  };
  await startAfresh(tx, ids, action === 'retry' ? null : choice);
  if (action === 'pool') await putInPool(tx, ids, now);
  // The policy's choices are left to the batch's workflow. A person's is reserved while its room is certain.
  const chosen = (await getTransfers(tx, ids)).filter(({ namedReceiverId }) => namedReceiverId !== null);
  if (batch.gate !== 'approval') await decideAndReserve(tx, batch, chosen, now);
}
