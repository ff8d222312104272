/**
 * Events never touch either side of an open transfer, and an error code alone proves nothing. So when a customer
 * or group is moved or deleted in WeCom while our own transfer is idle, a read here ends that transfer, and only
 * then is the new owner recorded.
 */
import pMap from 'p-map';
import type { Member } from '../../domain/member.js';
import { distinct, groupBy, idsOf } from '../../domain/sets.js';
import type { Transfer } from '../../domain/transfer.js';
import { ADD_WAY, PARALLEL_READS, useridKey } from '../../domain/wecomRules.js';
import { explainedFollowers, hasUnforeseenLeaver } from '../../store/facts.js';
import { getMember, lockMembers } from '../../store/members.js';
import { pairsOfTransfers } from '../../store/pairs.js';
import { currentPolicy } from '../../store/policies.js';
import { cuedAndIdle } from '../../store/transfers.js';
import { isUnreadable } from '../../wecom/api.js';
import { settleByOwner } from '../confirming/groups.js';
import { readPair } from '../confirming/pairs.js';
import { readMembers } from '../corp/directory.js';
import type { Services } from '../services.js';
import { cancelAsGone } from './fail.js';

type Fate = 'gone' | 'moved_elsewhere';

/** Of these customers and groups, or of all. */
export async function cancelOvertaken(services: Services, subjects: string[] | null): Promise<void> {
  const { db, wecom } = services;
  const suspects = await cuedAndIdle(db, subjects);
  const concernsLeaver = suspects.some(({ kind, route }) => kind === 'customer' && route === 'resigned');
  const unassigned = concernsLeaver ? await wecom.listUnassigned() : [];

  const rowsOf = groupBy(unassigned, ({ customer }) => customer);
  const leaversWith = (subject: string) => (rowsOf.get(subject) ?? []).map(({ giver }) => useridKey(giver));

  for (const [giverId, own] of groupBy(suspects, (transfer) => transfer.giverId)) {
    const stored = await getMember(db, giverId);
    const [giver = stored] = await readMembers(services, [stored.userid], { scope: true });
    await settleByOwner(
      services,
      giver,
      own.filter(({ kind }) => kind === 'group'),
    );

    // Absence from the followers says something only of a giver whom WeCom would show there.
    const mayBeGone = ({ kind, route, subject }: Transfer) =>
      kind === 'customer' &&
      (route === 'on_job'
        ? giver.status === 'active' && giver.canServe
        : !leaversWith(subject).includes(useridKey(giver.userid)));
    const read = await pMap(
      own.filter(mayBeGone),
      async (each) => ({ ...each, fate: await fateOf(services, each, giver, leaversWith(each.subject)) }),
      {
        concurrency: PARALLEL_READS,
      },
    );
    for (const [fate, alike] of groupBy(read, (each) => each.fate))
      if (fate) await cancel(services, alike, fate);
  }
}

async function fateOf(
  { db, wecom }: Services,
  { id, subject, route, problem }: Transfer,
  giver: Member,
  leavers: string[],
): Promise<Fate | null> {
  try {
    const followers = (await wecom.getCustomer(subject))?.followers ?? [];
    if (route === 'on_job' && followers.some(({ userid }) => useridKey(userid) === useridKey(giver.userid)))
      return null;
    const explained = await explainedFollowers(db, subject, giver.id);
    const assigned = followers.flatMap(({ userid, addWay }) =>
      addWay === ADD_WAY.assigned ? useridKey(userid) : [],
    );
    // An heir who has left since shows among no followers: only in the unassigned list, and then in their departure.
    const hasHeir = [...assigned, ...leavers].some((userid) => !explained.includes(userid));
    if (hasHeir || (await hasUnforeseenLeaver(db, id))) return 'moved_elsewhere';
    // The unassigned list can skip a row, so a leaver's relation needs WeCom's own word that it is gone.
    return route === 'on_job' || problem?.code === 'reported_gone' ? 'gone' : null;
  } catch (error) {
    if (isUnreadable(error)) return null;
    throw error;
  }
}

async function cancel(services: Services, gone: [Transfer, ...Transfer[]], code: Fate) {
  const { db, clock } = services;
  const { giverId } = gone[0];
  const policy = await currentPolicy(db);
  // It may be an earlier attempt of our own that took them.
  for (const pairId of await pairsOfTransfers(db, idsOf(gone))) await readPair(services, pairId, policy);
  await db.transaction(async (tx) => {
    await lockMembers(tx, [giverId]);
    const stillIdle = new Set(idsOf(await cuedAndIdle(tx, distinct(gone.map(({ subject }) => subject)))));
    await cancelAsGone(
      { tx, giverId, transfers: gone.filter(({ id }) => stillIdle.has(id)), now: clock.now() },
      { code },
    );
  });
}
