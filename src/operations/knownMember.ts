import type { Member } from '../domain/member.js';
import { invalidField } from '../domain/refusal.js';
import { unknownMember } from '../messages/requests.js';
import type { Queryable } from '../store/database.js';
import { findMember } from '../store/members.js';

/** The member whom a request's `field` names. */
export async function knownMember(db: Queryable, userid: string, field: string): Promise<Member> {
  const member = await findMember(db, userid);
  if (!member) throw invalidField(field, 'unknown_member', unknownMember(userid));
  return member;
}
