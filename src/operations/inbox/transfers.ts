import type { StoredEvent } from '../../domain/cue.js';
import { distinct, idsOf } from '../../domain/sets.js';
import { attemptsCuedBy, markCued, type TransferCue } from '../../store/attempts.js';
import { lockMembers } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import type { Services } from '../services.js';

function transferCueOf({ cue, occurredAt }: StoredEvent): TransferCue | [] {
  switch (cue.type) {
    case 'relation.added':
    case 'relation.removed':
    case 'transfer.initiated':
    case 'transfer.completed':
    case 'transfer.failed':
      return {
        customer: cue.customer ?? null,
        member: cue.member ?? null,
        failedAt: cue.type === 'transfer.failed' ? occurredAt : null,
      };
    default:
      return [];
  }
}

/** WeCom has no "transfer done" event, so anything about a customer on the move wakes their confirmation. */
export async function cueConfirmations({ db, clock }: Services, events: StoredEvent[]): Promise<void> {
  const cues = events.flatMap(transferCueOf);
  const attempts = cues.length > 0 ? await attemptsCuedBy(db, cues) : [];
  if (attempts.length === 0) return;
  await db.transaction(async (tx) => {
    const giverIds = distinct(attempts.map(({ giverId }) => giverId));
    await lockMembers(tx, giverIds);
    const failed = attempts.filter((attempt) => attempt.failed);
    await markCued(tx, idsOf(attempts), idsOf(failed), clock.now());
    await wake(tx, 'confirmation', giverIds);
  });
}
