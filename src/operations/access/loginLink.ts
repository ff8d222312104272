import { SYSTEM } from '../../domain/actor.js';
import { after, MINUTE } from '../../domain/clock.js';
import { invalidField } from '../../domain/refusal.js';
import { cannotSignIn } from '../../messages/access.js';
import { audit } from '../../store/audit.js';
import { addLoginLink, makeAdmin } from '../../store/signIn.js';
import { knownMember } from '../knownMember.js';
import type { LocalServices } from './keys.js';
import { hasAccess } from './roles.js';
import { hashOf, newSecret } from './secrets.js';
import { LINK_PATH } from './signIn.js';

export const LINK_LIFETIME_MINUTES = 15;

/** A link that signs in once, as an admin. The member whom it names stays an admin. */
export const issueLoginLink = ({ db, clock }: LocalServices, publicUrl: string, userid?: string) =>
  db.transaction(async (tx) => {
    const now = clock.now();
    const member = userid === undefined ? null : await knownMember(tx, userid, 'userid');
    if (member) {
      if (!hasAccess(member)) throw invalidField('userid', 'cannot_sign_in', cannotSignIn(member.userid));
      await makeAdmin(tx, member.id);
      await audit(tx, SYSTEM, { action: 'member.made_admin', subjects: [`member:${member.userid}`] }, now);
    }
    const token = newSecret();
    const expiresAt = after(now, LINK_LIFETIME_MINUTES * MINUTE);
    const { id } = await addLoginLink(tx, hashOf(token), member?.id ?? null, expiresAt);
    await audit(tx, SYSTEM, { action: 'link.created', subjects: [`link:${id}`] }, now);
    return `${publicUrl}${LINK_PATH}?token=${token}`;
  });
