/**
 * Events never touch either side of an open transfer. So when somebody moves or deletes a customer in WeCom
 * while our own transfer waits, that transfer must end before the new owner can be recorded.
 */
import pMap from 'p-map';
import { byId, distinct, groupBy, idsOf } from '../../domain/sets.js';
import type { Transfer } from '../../domain/transfer.js';
import { ADD_WAY, PARALLEL_READS, useridKey } from '../../domain/wecomRules.js';
import { getMembers, lockMembers } from '../../store/members.js';
import { cuedAndIdle } from '../../store/transfers.js';
import { isUnreadable } from '../../wecom/api.js';
import type { Services } from '../services.js';
import { cancelAsGone } from './fail.js';

/** Of these customers, or of all. */
export async function cancelOvertaken(services: Services, customers: string[] | null): Promise<void> {
  const { db, wecom, clock } = services;
  const suspects = await cuedAndIdle(db, customers);
  if (suspects.length === 0) return;
  const givers = byId(await getMembers(db, distinct(suspects.map(({ giverId }) => giverId))));
  const rows = suspects.some(({ route }) => route === 'resigned') ? await wecom.listUnassigned() : [];
  const unassigned = new Set(rows.map(({ giver, customer }) => `${useridKey(giver)} ${customer}`));

  async function fateOf({ subject, giverId, route }: Transfer) {
    const giver = givers.get(giverId);
    // Only an active giver's absence from the followers says anything. A leaver's row must be gone instead.
    const mayBeGone =
      giver &&
      (route === 'on_job'
        ? giver.status === 'active'
        : !unassigned.has(`${useridKey(giver.userid)} ${subject}`));
    if (!mayBeGone) return null;
    const followers = (await wecom.getCustomer(subject))?.followers ?? [];
    if (followers.some(({ userid }) => useridKey(userid) === useridKey(giver.userid))) return null;
    if (followers.some(({ addWay }) => addWay === ADD_WAY.assigned)) return 'moved_elsewhere';
    return route === 'on_job' ? 'gone' : null;
  }
  const orUnknown = (error: unknown) => {
    if (isUnreadable(error)) return null;
    throw error;
  };
  const read = await pMap(
    suspects,
    async (each) => ({ ...each, fate: await fateOf(each).catch(orUnknown) }),
    {
      concurrency: PARALLEL_READS,
    },
  );

  for (const alike of groupBy(read, ({ giverId, fate }) => `${giverId} ${String(fate)}`).values()) {
    const { giverId, fate } = alike[0];
    if (!fate) continue;
    await db.transaction(async (tx) => {
      await lockMembers(tx, [giverId]);
      const stillIdle = new Set(
        idsOf(
          await cuedAndIdle(
            tx,
            alike.map(({ subject }) => subject),
          ),
        ),
      );
      const transfers = alike.filter(({ id }) => stillIdle.has(id));
      await cancelAsGone({ tx, giverId, transfers, now: clock.now() }, { code: fate });
    });
  }
}
