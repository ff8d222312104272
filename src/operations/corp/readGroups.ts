/** The one way to set a fresh read of groups beside what we hold: for events, reviews and reconciliation. */
import pMap from 'p-map';
import { byId, distinct, idsOf } from '../../domain/sets.js';
import { useridKey } from '../../domain/wecomRules.js';
import { getGroupStandings, type GroupStanding, type SeenGroup } from '../../store/corp/groups.js';
import type { Transaction } from '../../store/database.js';
import { addMissingMembers, findMembers, lockMembers } from '../../store/members.js';
import { WeComError, type WeComGroup } from '../../wecom/api.js';
import type { Services } from '../services.js';
import { readMembers } from './directory.js';
import { actingOn, IN_PARALLEL, orFailure, type Setback } from './reads.js';

export interface GroupReading {
  standing: GroupStanding;
  /** Null if the group is dismissed, or WeCom does not know it. */
  seen: SeenGroup | null;
}

/** Who owns the group on each side; null where it does not exist. */
export const groupOwners = ({ standing, seen }: GroupReading) => ({
  ours: standing.dismissed ? null : standing.ownerId,
  wecom: seen?.ownerId ?? null,
});

/** Every owner gets a row, if need be as `missing`: a group may outlive its owner's place in the directory. */
async function participants(services: Services, groups: WeComGroup[]) {
  const { db, clock } = services;
  const userids = distinct(groups.flatMap(({ owner, members }) => [owner, ...members]));
  const known = await findMembers(db, userids);
  const strangers = groups.map(({ owner }) => owner).filter((owner) => !known.has(useridKey(owner)));
  if (strangers.length === 0) return known;
  // Should this read fail, the next poll of the directory finds them.
  await orFailure(readMembers(services, strangers));
  await addMissingMembers(db, strangers, clock.now());
  return findMembers(db, userids);
}

const ownerless = () => new WeComError('externalcontact/groupchat/get', 'human', null, 'it names no owner');

async function read(services: Services, ids: string[], setbacks: Map<string, Setback>) {
  const answers = await pMap(
    await getGroupStandings(services.db, ids),
    async (standing) => {
      const group = await orFailure(services.wecom.getGroup(standing.id));
      if (group instanceof WeComError) setbacks.set(standing.id, group);
      else if (group?.owner === '') setbacks.set(standing.id, ownerless());
      else return [{ standing, group }];
      return [];
    },
    IN_PARALLEL,
  );
  const members = await participants(
    services,
    answers.flat().flatMap(({ group }) => group ?? []),
  );
  const idOf = (userid: string) => members.get(useridKey(userid))?.id;

  return answers.flat().flatMap(({ standing, group }): GroupReading[] => {
    if (!group) return [{ standing, seen: null }];
    const ownerId = idOf(group.owner);
    if (ownerId === undefined) {
      setbacks.set(standing.id, 'stale');
      return [];
    }
    const memberIds = distinct(group.members.map(idOf));
    return [
      {
        standing,
        seen: { id: standing.id, name: group.name, ownerId, memberIds, customerIds: group.customers },
      },
    ];
  });
}

async function stillCurrent(tx: Transaction, readings: GroupReading[]): Promise<GroupReading[]> {
  await lockMembers(
    tx,
    distinct(readings.flatMap(({ standing, seen }) => [standing.ownerId, seen?.ownerId])),
  );
  const now = byId(await getGroupStandings(tx, idsOf(readings.map(({ standing }) => standing))));
  return readings.flatMap(({ standing: before, seen }) => {
    const standing = now.get(before.id);
    const isCurrent =
      standing?.ownerId === before.ownerId &&
      standing.lastChangeId === before.lastChangeId &&
      standing.dismissed === before.dismissed;
    return isCurrent ? [{ standing, seen }] : [];
  });
}

export const actOnGroups = actingOn({ read, stillCurrent });
