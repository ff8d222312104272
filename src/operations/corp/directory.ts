/** Keeps departments, members, the 客户联系 scope and tags as WeCom has them. */
import pMap from 'p-map';
import { after, DAY } from '../../domain/clock.js';
import type { Department, Member, MemberStatus } from '../../domain/member.js';
import { byId, idsOf } from '../../domain/sets.js';
import { useridKey } from '../../domain/wecomRules.js';
import {
  changedUserids,
  changeUserid,
  memberStatuses,
  mergeMember,
  presentMembersCalled,
  replaceDepartments,
  saveMembersUnlessReadSince,
  saveTags,
  suspendIfNamesakeIsMissing,
  type MemberReading,
} from '../../store/corp/directory.js';
import { findMember, findMembers, listDepartments, lockMembers } from '../../store/members.js';
import { isUnreadable } from '../../wecom/api.js';
import type { Services } from '../services.js';
import { IN_PARALLEL } from './reads.js';

export const isInDirectory = (member: { status: MemberStatus } | undefined): boolean =>
  member !== undefined && member.status !== 'missing' && member.status !== 'departed';

/** One `user/get` each, which alone can tell that a member is missing. */
const askFor = ({ wecom }: Services, userids: string[]): Promise<MemberReading[]> =>
  pMap(
    new Map(userids.map((userid) => [useridKey(userid), userid])).values(),
    async (userid) => (await wecom.getMember(userid)) ?? { userid, status: 'missing' as const },
    IN_PARALLEL,
  );

function withScope(readings: MemberReading[], serving: string[]): MemberReading[] {
  const scope = new Set(serving.map(useridKey));
  return readings.map((reading) => ({ ...reading, canServe: scope.has(useridKey(reading.userid)) }));
}

const useridsOf = (readings: MemberReading[]) => readings.map(({ userid }) => userid);

async function newcomersAmong({ db }: Services, readings: MemberReading[]): Promise<MemberReading[]> {
  const known = await findMembers(db, useridsOf(readings));
  return readings.filter(
    (reading) => isInDirectory(reading) && !isInDirectory(known.get(useridKey(reading.userid))),
  );
}

/**
 * Until WeCom's event links the two, a changed userid looks like a new member, who has none of their caps, leave
 * or load. So a newcomer receives nothing at first if a member of the same name has gone missing.
 */
async function save(
  services: Services,
  own: MemberReading[],
  newcomers: MemberReading[],
  readAt: Date,
): Promise<void> {
  const { db } = services;
  const names = newcomers.flatMap(({ name }) => name ?? []);
  const namesakes = names.length > 0 ? await presentMembersCalled(db, names, useridsOf(own)) : [];
  const readings = [...own, ...(await askFor(services, namesakes))];
  await db.transaction(async (tx) => {
    await lockMembers(tx, idsOf([...(await findMembers(tx, useridsOf(readings))).values()]));
    await saveMembersUnlessReadSince(tx, readings, readAt);
    if (newcomers.length > 0) await suspendIfNamesakeIsMissing(tx, useridsOf(newcomers), after(readAt, DAY));
  });
}

async function refreshDepartments({ db, wecom }: Services, allNames: boolean): Promise<Department[]> {
  const known = byId(await listDepartments(db));
  const departments = await pMap(
    await wecom.listDepartments(),
    async ({ id, parentId }) => {
      const fresh = allNames || !known.has(id) ? await wecom.getDepartmentName(id) : null;
      return { id, parentId, name: fresh ?? known.get(id)?.name ?? null };
    },
    IN_PARALLEL,
  );
  await db.transaction((tx) => replaceDepartments(tx, departments));
  return departments;
}

async function refreshMembers(services: Services, departments: Department[]): Promise<void> {
  const { db, wecom, clock } = services;
  const readAt = clock.now();
  const serving = await wecom.listServingMembers();
  const lists = await pMap(
    departments,
    ({ id }) =>
      wecom.listMembers(id).catch((error: unknown) => {
        // Its members are then asked for one by one, like all whom the lists leave out.
        if (isUnreadable(error)) return [];
        throw error;
      }),
    IN_PARALLEL,
  );
  const listed = new Map(lists.flat().map((member) => [useridKey(member.userid), member]));
  const expected = (await memberStatuses(db)).filter(isInDirectory).map(({ userid }) => userid);
  const unlisted = [...expected, ...serving].filter((userid) => !listed.has(useridKey(userid)));
  const readings = withScope([...listed.values(), ...(await askFor(services, unlisted))], serving);

  const changed = new Set((await changedUserids(db, readings)).map(useridKey));
  const news = readings.filter(({ userid }) => changed.has(useridKey(userid)));
  if (news.length > 0) await save(services, news, await newcomersAmong(services, news), readAt);
}

export async function refreshTags({ db, wecom }: Services): Promise<void> {
  await saveTags(db, await wecom.listTags());
}

/** A department's name costs a call, so it is asked for only when the department is new, or with `allNames`. */
export async function refreshDirectory(services: Services, { allNames = false } = {}): Promise<void> {
  await refreshMembers(services, await refreshDepartments(services, allNames));
  await refreshTags(services);
}

/**
 * Reads the members afresh and returns them as stored; a userid that neither we nor WeCom know is left out.
 * The 客户联系 scope is read too if one of them is new or back, or with `scope`.
 */
export async function readMembers(
  services: Services,
  userids: string[],
  { scope = false } = {},
): Promise<Member[]> {
  if (userids.length === 0) return [];
  const { db, wecom, clock } = services;
  const readAt = clock.now();
  const readings = await askFor(services, userids);
  const newcomers = await newcomersAmong(services, readings);
  const needsScope = scope || newcomers.length > 0;
  const scoped = needsScope ? withScope(readings, await wecom.listServingMembers()) : readings;
  await save(services, scoped, newcomers, readAt);

  const stored = await findMembers(db, userids);
  return readings.flatMap(({ userid }) => stored.get(useridKey(userid)) ?? []);
}

/** The member keeps their internal id, and with it their customers, settings and history. */
export async function renameMember(services: Services, from: string, to: string): Promise<void> {
  const { db, wecom } = services;
  const [before, renamed] = await Promise.all([wecom.getMember(from), wecom.getMember(to)]);
  if (renamed && !before) {
    await db.transaction(async (tx) => {
      await lockMembers(tx, idsOf([...(await findMembers(tx, [from, to])).values()]));
      const [member, duplicate] = [await findMember(tx, from), await findMember(tx, to)];
      if (!member || member.status === 'departed' || member.id === duplicate?.id) return;
      if (duplicate) await mergeMember(tx, duplicate.id, member.id);
      await changeUserid(tx, member, renamed.userid);
    });
  }
  await readMembers(services, [from, to]);
}
