/** An operator's `retry` signal, on a transfer or on all that a batch has in `manual`. */
import { TEMPORAL_OPERATOR } from '../../domain/actor.js';
import { Refusal } from '../../domain/refusal.js';
import { distinct, idsOf } from '../../domain/sets.js';
import type { RetryRequest } from '../../domain/workflows.js';
import { isKeyTaken, takeKey } from '../../store/idempotency.js';
import { getTransfers, transfersInState } from '../../store/transfers.js';
import { intervene } from '../interventions.js';
import type { Services } from '../services.js';

type Target = { batchId: number } | { transferId: number };

/** Returns what came of it, for the workflow's details. It names ids and codes only. */
export async function retryBySignal(services: Services, request: RetryRequest & Target): Promise<string> {
  const { db } = services;
  const key = { actor: TEMPORAL_OPERATOR.name, key: request.signalId, fingerprint: 'retry' };
  if (await isKeyTaken(db, key)) return 'This retry had been handled before.';
  const outcome = await retry(services, request);
  await db.transaction((tx) => takeKey(tx, key));
  return outcome;
}

async function retry(services: Services, request: RetryRequest & Target): Promise<string> {
  const { db } = services;
  const transfers =
    'batchId' in request
      ? await transfersInState(db, request.batchId, 'manual')
      : await getTransfers(db, [request.transferId]);
  const { receiver } = request;
  try {
    const { done, refused } = await intervene(
      services,
      TEMPORAL_OPERATOR,
      idsOf(transfers),
      receiver === null ? { action: 'retry' } : { action: 'assign', to: receiver, overrideCaps: false },
    );
    const causes = distinct(refused.map(({ refusal }) => refusal.code)).join(', ');
    return `Retried ${done.length}${causes ? `, refused ${refused.length} (${causes})` : ''}.`;
  } catch (error) {
    if (error instanceof Refusal) return `The retry was refused (${error.code}).`;
    throw error;
  }
}
