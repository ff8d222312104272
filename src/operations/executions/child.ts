/** What a customer's workflow asks, which is nothing when all goes well. */
import { TEMPORAL_OPERATOR } from '../../domain/actor.js';
import { workflowIds, type Child, type TransferView } from '../../domain/workflows.js';
import { audit } from '../../store/audit.js';
import { childrenOf, type ChildRow } from '../../store/executions.js';
import { lockMembers } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import { findTransfer } from '../../store/transfers.js';
import { msUntil } from '../backoff.js';
import type { Services } from '../services.js';
import { moveTransfers } from '../transfers/move.js';

interface TransferId {
  transferId: number;
}

export function childOf(row: ChildRow, now: Date): Child {
  const { transferId, customer, giver, state, version, receiver, problem } = row;
  const deadlineInMs = state === 'initiated' ? msUntil(row.deadline, now) : null;
  return {
    workflowId: workflowIds.transfer(row.batchWorkflowId, customer),
    ...{ transferId, customer, giver },
    view: { state, version, receiver, problem, deadlineInMs },
  };
}

/** Null if there is no such transfer. */
export async function readTransfer(
  { db, clock }: Services,
  { transferId }: TransferId,
): Promise<TransferView | null> {
  const [row] = await childrenOf(db, [transferId]);
  return row ? childOf(row, clock.now()).view : null;
}

/** Time proves nothing, so the confirmation reads WeCom once more, for all whose deadline has come. */
export async function deadlineReached(services: Services, input: TransferId): Promise<TransferView | null> {
  await services.db.transaction(async (tx) => {
    const transfer = await findTransfer(tx, input.transferId);
    if (transfer) await wake(tx, 'confirmation', [transfer.giverId]);
  });
  return readTransfer(services, input);
}

/** An operator cancelled the workflow. WeCom may still carry the transfer out, so a sent one keeps its reservation. */
export async function handToOperator(services: Services, input: TransferId): Promise<TransferView | null> {
  const { db, clock } = services;
  await db.transaction(async (tx) => {
    const seen = await findTransfer(tx, input.transferId);
    if (!seen) return;
    await lockMembers(tx, [seen.giverId]);
    const { id, state } = (await findTransfer(tx, seen.id)) ?? seen;
    if (state === 'manual') return;
    const reservation = state === 'initiated' ? undefined : 'released';
    const now = clock.now();
    const moved = await moveTransfers(
      tx,
      [id],
      { to: 'manual', problem: { code: 'workflow_cancelled' }, reservation },
      now,
    );
    const subjects = moved.map(() => `transfer:${id}`);
    await audit(tx, TEMPORAL_OPERATOR, { action: 'transfer.workflow_cancelled', subjects }, now);
  });
  return readTransfer(services, input);
}
