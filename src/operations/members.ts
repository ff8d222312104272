/** What people set about members: what they cover, when they are away, and how much they take. */
import { inScope, type Caller, type Role } from '../domain/actor.js';
import { leavePeriod, type Leave } from '../domain/calendar.js';
import type { Member } from '../domain/member.js';
import type { Caps } from '../domain/policy.js';
import { invalidField, Refusal } from '../domain/refusal.js';
import { idsOf } from '../domain/sets.js';
import {
  leaveEndsBeforeStart,
  onlyAdminsSetRoles,
  onlyOwnLeave,
  ownSupervisor,
  unknownDepartment,
} from '../messages/records.js';
import { unknownMember } from '../messages/requests.js';
import { audit } from '../store/audit.js';
import type { Queryable } from '../store/database.js';
import { listMembers, saveMemberSettings } from '../store/memberRecords.js';
import { findMember, getMember, getMembers, listDepartments, lockMembers } from '../store/members.js';
import { wakeAllOpen } from '../store/outbox.js';
import { currentPolicy } from '../store/policies.js';
import { knownMember } from './knownMember.js';
import type { Services } from './services.js';

export const MEMBER_LIMITS = {
  labels: 200,
  labelLength: 100,
  leavePeriods: 100,
  weight: 1000,
  cap: 1_000_000,
};

/** A merge patch: what is absent stays, and a cap that is null gives way to the policy's. */
export interface MemberPatch extends Partial<
  Pick<
    Member,
    'accepting' | 'regions' | 'industries' | 'languages' | 'tiers' | 'leave' | 'weight' | 'closeRate'
  >
> {
  caps?: Partial<Record<keyof Caps, number | null>> | null;
  supervisor?: string | null;
  role?: Role | null;
  /** Lifts a suspension. */
  suspendedUntil?: null;
}

export async function visibleMember(db: Queryable, caller: Caller, userid: string): Promise<Member> {
  const member = await findMember(db, userid);
  if (member && inScope(caller, member.id)) return member;
  throw new Refusal('not_found', 'unknown_member', unknownMember(userid));
}

/** Whose holdings a list shows: the named owner's, else all in the caller's scope. Null is everybody's. */
export async function visibleOwners(db: Queryable, caller: Caller, owner?: string): Promise<number[] | null> {
  if (owner === undefined) return caller.scope;
  const member = await findMember(db, owner);
  return member && inScope(caller, member.id) ? [member.id] : [];
}

export function endsBeforeItStarts(leave: Leave, timeZone: string): boolean {
  const { from, to } = leavePeriod(leave, timeZone);
  return to <= from;
}

/** As people see it: someone whom HR reported as gone is not accepting, whatever was set before. */
export const isAccepting = (member: Member): boolean =>
  member.accepting && member.reportedDepartedAt === null;

export function withPatch<Row extends Member>(
  member: Row,
  { caps = {}, ...fields }: Omit<MemberPatch, 'supervisor'>,
): Row {
  const ownCaps = caps === null ? [] : Object.entries({ ...member.caps, ...caps });
  return {
    ...member,
    ...fields,
    caps: Object.fromEntries(ownCaps.filter(([, cap]) => cap !== null)),
    reportedDepartedAt: fields.accepting ? null : member.reportedDepartedAt,
    suspendedFor: fields.suspendedUntil === null ? null : member.suspendedFor,
  };
}

export const patchMember = ({ db, clock }: Services, caller: Caller, userid: string, patch: MemberPatch) =>
  db.transaction(async (tx): Promise<Member> => {
    const { id } = await visibleMember(tx, caller, userid);
    refuseBeyondRole(caller, patch);
    const { supervisor, ...fields } = patch;
    const { timeZone } = await currentPolicy(tx);
    const backwards = fields.leave?.findIndex((leave) => endsBeforeItStarts(leave, timeZone)) ?? -1;
    if (backwards >= 0) throw invalidField(`leave[${backwards}].to`, 'invalid_leave', leaveEndsBeforeStart);

    await lockMembers(tx, [id]);
    const member = withPatch(await getMember(tx, id), fields);
    if (supervisor !== undefined) {
      member.supervisorId = supervisor === null ? null : (await knownMember(tx, supervisor, 'supervisor')).id;
      if (member.supervisorId === id) throw invalidField('supervisor', 'own_supervisor', ownSupervisor);
    }
    await saveMemberSettings(tx, [member]);
    await wakeAllOpen(tx);
    const subjects = [`member:${member.userid}`];
    await audit(tx, caller, { action: 'member.changed', subjects, detail: patch }, clock.now());
    return member;
  });

function refuseBeyondRole({ role }: Caller, patch: MemberPatch): void {
  if (role === 'member' && Object.keys(patch).some((field) => field !== 'leave')) {
    throw new Refusal('forbidden', 'only_own_leave', onlyOwnLeave);
  }
  if (role !== 'admin' && patch.role !== undefined) {
    throw new Refusal('forbidden', 'only_admins_set_roles', onlyAdminsSetRoles);
  }
}

/**
 * Covers the departments below it too, and returns how many members changed. It leaves HR's report of a
 * departure standing, which only a change of that one member withdraws.
 */
export const setDepartmentAccepting = (
  { db, clock }: Services,
  caller: Caller,
  department: number,
  accepting: boolean,
) =>
  db.transaction(async (tx): Promise<number> => {
    const ids = idsOf(await listMembers(tx, { scope: caller.scope, department }));
    const exists = (await listDepartments(tx)).some(({ id }) => id === department);
    if (!exists || (caller.scope !== null && ids.length === 0)) {
      throw new Refusal('not_found', 'unknown_department', unknownDepartment(department));
    }
    await lockMembers(tx, ids);
    const changed = (await getMembers(tx, ids))
      .filter((member) => member.status !== 'departed' && member.accepting !== accepting)
      .map((member) => ({ ...member, accepting }));
    await saveMemberSettings(tx, changed);
    await wakeAllOpen(tx);
    const subjects = changed.map((member) => `member:${member.userid}`);
    await audit(
      tx,
      caller,
      { action: 'member.changed', subjects, detail: { accepting, department } },
      clock.now(),
    );
    return changed.length;
  });
