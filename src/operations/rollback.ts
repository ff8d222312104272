/** Takes back all of a batch that is unsent, in one step and with no call to WeCom. */
import type { Actor } from '../domain/actor.js';
import type { Rollback } from '../domain/handover.js';
import { idsOf } from '../domain/sets.js';
import type { Batch, Route } from '../domain/transfer.js';
import type { Transaction } from '../store/database.js';
import { cueInbox } from '../store/inbox.js';
import { getMember } from '../store/members.js';
import { currentPolicy } from '../store/policies.js';
import { countSentTransfers, forgetDecisions, unsentTransfers } from '../store/transfers.js';
import { callOffUnsent, changeBatch, enterStage, stageOf } from './batches.js';
import { conflict } from './refuse.js';
import type { Services } from './services.js';
import { moveTransfers } from './transfers/move.js';

/** A leaver's customers still need someone, so they await approval again. */
async function returnToApproval(tx: Transaction, batch: Batch, now: Date): Promise<number> {
  const unsent = batch.gate ? [] : idsOf(await unsentTransfers(tx, batch.id));
  if (unsent.length === 0) return 0;
  await moveTransfers(tx, unsent, { to: 'pending', reservation: 'released' }, now);
  await forgetDecisions(tx, unsent);
  await enterStage(tx, batch, stageOf(batch, 'rolled_back', await currentPolicy(tx), now), now);
  return unsent.length;
}

async function callOff(tx: Transaction, batch: Batch, now: Date): Promise<number> {
  // If the giver has left meanwhile, what is called off here joins their departure.
  if ((await getMember(tx, batch.giverId)).status === 'departed') {
    await cueInbox(tx, [{ type: 'departures.check' }], now);
  }
  return callOffUnsent(tx, batch, 'rolled_back', now);
}

const UNDO: Record<Route, (tx: Transaction, batch: Batch, now: Date) => Promise<number>> = {
  resigned: returnToApproval,
  on_job: callOff,
};

export const rollBackBatch = (services: Services, actor: Actor, batchId: number): Promise<Rollback> =>
  changeBatch(services, { actor, batchId, action: 'batch.rolled_back' }, async (tx, batch, now) => {
    const undone = await UNDO[batch.route](tx, batch, now);
    const alreadySent = await countSentTransfers(tx, batchId);
    if (undone === 0) throw conflict(alreadySent > 0 ? 'already_sent' : 'nothing_to_undo');
    return { undone, alreadySent };
  });
