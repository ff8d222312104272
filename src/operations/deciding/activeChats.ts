/** How busy each member is, for the strategy `least_loaded`. WeCom needs one call per member. */
import pMap from 'p-map';
import { after, DAY, HOUR } from '../../domain/clock.js';
import type { Policy } from '../../domain/policy.js';
import { PARALLEL_READS } from '../../domain/wecomRules.js';
import { lockMembers, membersNotDeparted, saveActiveChats } from '../../store/members.js';
import { WeComError } from '../../wecom/api.js';
import type { Services } from '../services.js';

const RECENT_DAYS = 7;

/** WeCom's figures are per day, so asking more often gains nothing. */
const FRESH_FOR_MS = 6 * HOUR;

/** Chats a day, of those whose stored figure is stale; null where WeCom will not say. It writes nothing. */
export async function readStaleActiveChats({ db, wecom, clock }: Services, policy: Policy) {
  const figures = new Map<number, number | null>();
  if (policy.strategy !== 'least_loaded') return figures;
  const now = clock.now();
  const stale = (await membersNotDeparted(db)).filter(
    ({ status, canServe, activeChatsAt }) =>
      status === 'active' && canServe && (!activeChatsAt || activeChatsAt < after(now, -FRESH_FOR_MS)),
  );
  await pMap(
    stale,
    async ({ id, userid }) => {
      try {
        const days = await wecom.getDailyChats(userid, after(now, -RECENT_DAYS * DAY), after(now, -DAY));
        figures.set(id, days.reduce((sum, chats) => sum + chats, 0) / RECENT_DAYS);
      } catch (error) {
        // The figure only ranks, so no customer waits for it. After a passing fault the last one serves.
        if (!(error instanceof WeComError)) throw error;
        if (!['retry', 'unknown'].includes(error.action)) figures.set(id, null);
      }
    },
    { concurrency: PARALLEL_READS },
  );
  return figures;
}

export async function refreshActiveChats(services: Services, policy: Policy): Promise<void> {
  const figures = await readStaleActiveChats(services, policy);
  if (figures.size === 0) return;
  await services.db.transaction(async (tx) => {
    await lockMembers(tx, [...figures.keys()]);
    await saveActiveChats(tx, figures, services.clock.now());
  });
}
