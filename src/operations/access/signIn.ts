import type { Caller } from '../../domain/actor.js';
import type { Member } from '../../domain/member.js';
import type { SignInFailure } from '../../messages/access.js';
import { audit } from '../../store/audit.js';
import type { Queryable } from '../../store/database.js';
import { findMember, getMember, getMembers } from '../../store/members.js';
import { deleteExpiredSignIns, takeLoginLinkIfFresh } from '../../store/signIn.js';
import { WeComError } from '../../wecom/api.js';
import { inClientLoginUrl, qrLoginUrl } from '../../wecom/login.js';
import type { Services } from '../services.js';
import type { LocalServices } from './keys.js';
import { hasAccess, memberCaller } from './roles.js';
import { hashOf } from './secrets.js';

export const LINK_PATH = '/auth/link';

/**
 * Whose a session is: a member's, or the holder's of a link that named nobody. `activeSince` ties it to one
 * spell of work, so that it does not revive when the member is enabled again or the userid goes to a newcomer.
 */
export type Identity = { memberId: number; activeSince: string } | { linkId: number };

export type SignIn = Identity | SignInFailure;

/** Null once the member has lost access. */
export async function callerWithIdentity(db: Queryable, identity: Identity): Promise<Caller | null> {
  if ('linkId' in identity) {
    return { name: `link:${identity.linkId}`, role: 'admin', memberId: null, readOnly: false, scope: null };
  }
  // The row is gone if it was merged into another after a change of userid.
  const [member] = await getMembers(db, [identity.memberId]);
  const sameSpell = member?.statusSince.toISOString() === identity.activeSince;
  return sameSpell && hasAccess(member) ? memberCaller(db, member) : null;
}

const identityOf = (member: Member): Identity => ({
  memberId: member.id,
  activeSince: member.statusSince.toISOString(),
});

async function admit(
  { db, clock }: LocalServices,
  identity: Identity,
  by: 'wecom' | 'link',
): Promise<SignIn> {
  const caller = await callerWithIdentity(db, identity);
  if (!caller) return 'no_access';
  const subject = caller.memberId === null ? caller.name : `member:${caller.name}`;
  await audit(db, caller, { action: 'session.started', subjects: [subject], detail: { by } }, clock.now());
  return identity;
}

/** Where the browser goes to sign in. Sessions and links that have expired are cleared away first. */
export async function beginSignIn(
  { db, clock }: LocalServices,
  { inClient, ...request }: Parameters<typeof qrLoginUrl>[0] & { inClient: boolean },
): Promise<string> {
  await deleteExpiredSignIns(db, clock.now());
  return inClient ? inClientLoginUrl(request) : qrLoginUrl(request);
}

export async function signInWithCode(services: Services, code: string): Promise<SignIn> {
  try {
    const userid = await services.wecom.identify(code);
    if (userid === null) return 'not_member';
    // WeCom also identifies members outside the app's visible range, whom the local copy lacks.
    const member = await findMember(services.db, userid);
    return member ? await admit(services, identityOf(member), 'wecom') : 'no_access';
  } catch (error) {
    if (!(error instanceof WeComError)) throw error;
    services.log.warn({ errcode: error.errcode }, 'WeCom could not identify a sign-in');
    return 'wecom_unavailable';
  }
}

export async function signInWithLink(services: LocalServices, token: string): Promise<SignIn> {
  const { db, clock } = services;
  const link = await takeLoginLinkIfFresh(db, hashOf(token), clock.now());
  if (!link) return 'bad_link';
  const identity =
    link.memberId === null ? { linkId: link.id } : identityOf(await getMember(db, link.memberId));
  return admit(services, identity, 'link');
}
