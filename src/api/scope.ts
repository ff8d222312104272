/** For whom a caller may act. The least role of a route is checked before its handler runs. */
import { inScope, type Caller } from '../domain/actor.js';
import type { Member } from '../domain/member.js';
import { invalidField, Refusal } from '../domain/refusal.js';
import { roleTooLow } from '../messages/api.js';
import { memberRequired, outOfScope } from '../messages/handoverReplies.js';
import { knownMember } from '../operations/knownMember.js';
import { getMember } from '../store/members.js';
import type { RouteRequest } from './route.js';

export function requireInScope(caller: Caller, memberId: number | null, text = outOfScope): void {
  if (!inScope(caller, memberId)) throw new Refusal('forbidden', 'out_of_scope', text);
}

/** For a field that only managers may use, on a route that is open to members. */
export function requireManager(caller: Caller, field: string): void {
  if (caller.role !== 'member') return;
  throw new Refusal('forbidden', 'role_too_low', roleTooLow.manager, [{ field, text: roleTooLow.manager }]);
}

/** The member named in `field`, or else the caller. */
export async function memberActedFor(
  { services: { db }, caller }: Pick<RouteRequest, 'services' | 'caller'>,
  userid: string | undefined,
  field: string,
): Promise<Member> {
  if (userid === undefined) {
    if (caller.memberId === null) throw invalidField(field, 'invalid_request', memberRequired);
    return getMember(db, caller.memberId);
  }
  const member = await knownMember(db, userid, field);
  requireInScope(caller, member.id);
  return member;
}
