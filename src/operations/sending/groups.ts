import { dayAround } from '../../domain/calendar.js';
import { GROUPS_PER_DAY, WECOM_TIME_ZONE } from '../../domain/wecomRules.js';
import type { BatchInput } from '../../domain/workflows.js';
import { countSent } from '../../store/queues.js';
import { settleByOwner } from '../confirming/groups.js';
import type { Services } from '../services.js';
import { sendDue, type Carrier } from './shards.js';

const groups: Carrier = {
  /** The call does not name the old owner, so it would take a group from whoever has it by now. */
  prepare: (services, { giver, policy }, queued) =>
    settleByOwner(services, giver, queued.filter(({ isDue }) => isDue).slice(0, policy.pacing.shardSize)),

  async rooms(db, { giver, receiver }, now) {
    const today = dayAround(now, WECOM_TIME_ZONE);
    const given = await countSent(db, { giverId: giver.id }, 'group', today);
    const received = await countSent(db, { receiverId: receiver.id }, 'group', today);
    return [{ left: GROUPS_PER_DAY - Math.max(given, received), renewsAt: today.to }];
  },

  // The batch's own workflow reads the owners afterwards.
  watch: () => Promise.resolve(null),

  call: ({ wecom }, { queue, receiver }, subjects) =>
    wecom.transferGroups({ route: queue.route, receiver: receiver.userid, groups: subjects }),
};

export const sendDueGroups = (services: Services, { batchId }: BatchInput) =>
  sendDue(services, batchId, groups);
