import type { BatchInput } from '../../domain/workflows.js';
import { settleByOwner } from '../confirming/groups.js';
import type { Services } from '../services.js';
import { sendDue, type Carrier } from './shards.js';

const groups: Carrier = {
  /** The call does not name the old owner, so it would take a group from whoever has it by now. */
  prepare: (services, { giver, policy }, queued) =>
    settleByOwner(services, giver, queued.filter(({ isDue }) => isDue).slice(0, policy.pacing.shardSize)),

  // The batch's own workflow reads the owners afterwards.
  watch: () => Promise.resolve(null),

  call: ({ wecom }, { queue, receiver }, subjects) =>
    wecom.transferGroups({ route: queue.route, receiver: receiver.userid, groups: subjects }),
};

export const sendDueGroups = (services: Services, { batchId }: BatchInput) =>
  sendDue(services, batchId, groups);
