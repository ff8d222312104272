import { durationMs } from '../../domain/policy.js';
import type { BatchInput } from '../../domain/workflows.js';
import { lockMembers } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import { ensurePair, hasLiveAttempts } from '../../store/pairs.js';
import { saveOldResults } from '../../store/queues.js';
import { readResults, summarize } from '../confirming/results.js';
import type { Services } from '../services.js';
import { sendDue, type Carrier } from './shards.js';

/** The confirmation has nothing to do at once, and starting it would only slow the shards that follow. */
const CONFIRMATION_DELAY_MS = 5000;

const customers: Carrier = {
  /** Results name no attempt, so the rows from before this one are noted: once for the whole queue. */
  async prepare(services, { queue, giver, receiver }, queued) {
    if (queue.resend || queued.every(({ isDue, knowsOldResults }) => !isDue || knowsOldResults))
      return queued;
    const results = await readResults(services, {
      route: queue.route,
      giver: giver.userid,
      receiver: receiver.userid,
    });
    const seen = queued.map(({ id, subject }) => ({
      transferId: id,
      old: summarize(results?.get(subject) ?? []),
    }));
    await services.db.transaction(async (tx) => {
      await lockMembers(tx, [giver.id]);
      await saveOldResults(tx, seen, receiver.id);
    });
    return queued;
  },

  async watch(tx, { queue, giver, policy }) {
    // One that is at work already looks again within a poll, and finds this shard then.
    if (!(await hasLiveAttempts(tx, giver.id))) {
      await wake(
        tx,
        'confirmation',
        [giver.id],
        Math.min(CONFIRMATION_DELAY_MS, durationMs(policy.timing.poll)),
      );
    }
    return ensurePair(tx, { ...queue, giverId: giver.id });
  },

  call: ({ wecom }, { batch, queue, giver, receiver }, subjects) =>
    wecom.transferCustomers({
      route: queue.route,
      giver: giver.userid,
      receiver: receiver.userid,
      customers: subjects,
      message: batch.message,
    }),
};

export const sendDueCustomers = (services: Services, { batchId }: BatchInput) =>
  sendDue(services, batchId, customers);
