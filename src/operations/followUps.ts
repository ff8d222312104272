import type { Caller } from '../domain/actor.js';
import { Refusal } from '../domain/refusal.js';
import { onlyKeysNameAuthors } from '../messages/records.js';
import { getFollowUp, insertFollowUp, type FollowUp } from '../store/followUps.js';
import type { IdempotencyKey } from '../store/idempotency.js';
import { lockForWriting } from './customers.js';
import { createOnce } from './idempotency.js';
import { knownMember } from './knownMember.js';
import type { Services } from './services.js';

/** A person writes in their own name. A program, which is nobody, may name the author. */
export const addFollowUp = (
  { db, clock }: Services,
  caller: Caller,
  { customerId, text, author }: { customerId: string; text: string; author?: string },
  key: IdempotencyKey | null,
) =>
  db.transaction(async (tx): Promise<FollowUp> => {
    await lockForWriting(tx, caller, customerId);
    const authorId = author === undefined ? caller.memberId : (await knownMember(tx, author, 'author')).id;
    if (caller.memberId !== null && authorId !== caller.memberId) {
      throw new Refusal('forbidden', 'not_the_author', onlyKeysNameAuthors);
    }
    const followUp = { customerId, text, authorId, recordedBy: caller.name };
    return getFollowUp(tx, await createOnce(tx, key, () => insertFollowUp(tx, followUp, clock.now())));
  });
