/** The public pool (公海), and the offers of the strategy `grab`: transfers that wait for a claim. */
import { fieldOf } from '../decision/filter.js';
import type { Actor } from '../domain/actor.js';
import { dayAround } from '../domain/calendar.js';
import { after } from '../domain/clock.js';
import { durationMs } from '../domain/policy.js';
import { Refusal } from '../domain/refusal.js';
import { distinct } from '../domain/sets.js';
import type { Transfer } from '../domain/transfer.js';
import { obstacleText } from '../messages/decision.js';
import { claimLimit } from '../messages/handover.js';
import { countClaims } from '../store/attempts.js';
import { audit } from '../store/audit.js';
import { getBatch } from '../store/batches.js';
import type { Transaction } from '../store/database.js';
import { findEvidence } from '../store/decisions.js';
import { lockMembers } from '../store/members.js';
import { wake } from '../store/outbox.js';
import { currentPolicy } from '../store/policies.js';
import { findTransfer, pooledBefore } from '../store/transfers.js';
import { decideAndReserve } from './deciding/assign.js';
import { knownMember } from './knownMember.js';
import { conflict, notFound } from './refuse.js';
import type { Services } from './services.js';
import { raiseForReview } from './transfers/move.js';

/** Simultaneous claims queue at the giver's lock, so exactly one wins. */
export const claimTransfer = ({ db, clock }: Services, actor: Actor, transferId: number, userid: string) =>
  db.transaction(async (tx) => {
    const seen = await findTransfer(tx, transferId);
    if (!seen) throw notFound('no_such_transfer');
    const member = await knownMember(tx, userid, 'member');
    await lockMembers(tx, [seen.giverId, member.id]);
    const now = clock.now();
    const transfer = await findTransfer(tx, transferId);
    if (transfer?.waitingFor !== 'claim') throw conflict('not_claimable');
    await (transfer.pooledAt ? checkPoolClaim(tx, member.id, now) : checkOfferClaim(tx, transfer, member.id));

    const [assignment] = await decideAndReserve(
      tx,
      await getBatch(tx, transfer.batchId),
      [transfer],
      now,
      member.id,
    );
    if (assignment?.basis.by === 'blocked') {
      throw new Refusal(
        'conflict',
        'receiver_blocked',
        obstacleText(assignment.basis.obstacle, transfer.kind),
      );
    }
    await wake(tx, 'batch', [transfer.batchId]);
    const entry = {
      action: 'transfer.claimed',
      subjects: [`transfer:${transferId}`],
      detail: { member: member.userid },
    };
    await audit(tx, actor, entry, now);
  });

async function checkPoolClaim(tx: Transaction, memberId: number, now: Date): Promise<void> {
  const { pool, timeZone } = await currentPolicy(tx);
  if ((await countClaims(tx, memberId, { since: dayAround(now, timeZone).from })) >= pool.dailyClaims) {
    throw new Refusal('conflict', 'claim_limit', claimLimit('day', pool.dailyClaims));
  }
}

async function checkOfferClaim(tx: Transaction, { id, batchId }: Transfer, memberId: number): Promise<void> {
  const offer = await findEvidence(tx, id);
  const field = offer ? fieldOf(offer.situation, offer.assignment.subject).members : [];
  if (!field.some((member) => member.id === memberId)) throw conflict('not_offered_to_member');
  const { grab } = await currentPolicy(tx);
  if ((await countClaims(tx, memberId, { batchId })) >= grab.perMember) {
    throw new Refusal('conflict', 'claim_limit', claimLimit('batch', grab.perMember));
  }
}

export async function reviewOverduePool({ db, clock }: Services): Promise<void> {
  const now = clock.now();
  const cutoff = after(now, -durationMs((await currentPolicy(db)).pool.reviewAfter));
  const giverIds = distinct((await pooledBefore(db, cutoff)).map(({ giverId }) => giverId));
  if (giverIds.length === 0) return;
  await db.transaction(async (tx) => {
    await lockMembers(tx, giverIds);
    const overdue = (await pooledBefore(tx, cutoff)).filter(({ giverId }) => giverIds.includes(giverId));
    await raiseForReview(tx, 'pool_overdue', overdue, now);
  });
}
