import type { Caller, Role } from '../../domain/actor.js';
import type { Member } from '../../domain/member.js';
import type { Queryable } from '../../store/database.js';
import { managedMemberIds } from '../../store/signIn.js';

export const hasAccess = (member: Member): boolean =>
  member.status === 'active' && member.reportedDepartedAt === null;

export const roleOf = (member: Pick<Member, 'role' | 'leads'>): Role =>
  member.role ?? (member.leads.length > 0 ? 'manager' : 'member');

async function scopeOf(db: Queryable, member: Member): Promise<Caller['scope']> {
  switch (roleOf(member)) {
    case 'admin':
      return null;
    case 'manager':
      return managedMemberIds(db, member, member.role === 'manager' ? member.departments : member.leads);
    case 'member':
      return [member.id];
  }
}

export const memberCaller = async (db: Queryable, member: Member): Promise<Caller> => ({
  name: member.userid,
  role: roleOf(member),
  memberId: member.id,
  readOnly: false,
  scope: await scopeOf(db, member),
});
