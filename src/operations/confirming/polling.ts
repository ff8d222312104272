/** When each of a giver's pairs is read. Events only make that sooner. */
import pMap from 'p-map';
import { after, DAY, earliest, latest, MINUTE, msBetween, SECOND } from '../../domain/clock.js';
import { durationMs, type Policy } from '../../domain/policy.js';
import { groupBy } from '../../domain/sets.js';
import type { Due } from '../../domain/workflows.js';
import { sentAttemptsOfPair } from '../../store/attempts.js';
import { lockMembers } from '../../store/members.js';
import { pairWaits, postponePair, type PairWait } from '../../store/pairs.js';
import { currentPolicy } from '../../store/policies.js';
import { WeComError } from '../../wecom/api.js';
import { msUntil, nextLook } from '../backoff.js';
import { noteFailure } from '../failures.js';
import type { Services } from '../services.js';
import { moveTransfers } from '../transfers/move.js';
import { readPair } from './pairs.js';
import { transferIdsOf } from './silence.js';

/** A row may trail its event, so a cue is followed up for this long. */
const CUE_LASTS_MS = 2 * MINUTE;

/** A burst of events shares its reads. */
const READ_GAP_MS = 500;

const LONGEST_RETRY_GAP_MS = 30 * SECOND;
const PAIRS_PER_STEP = 100;

/** Each read ends under the giver's lock, so more would only wait there. */
const PAIRS_AT_ONCE = 3;

export async function confirmCustomers(services: Services, { giverId }: { giverId: number }): Promise<Due> {
  const { db, clock } = services;
  const policy = await currentPolicy(db);
  const timetable = async () => timetableOf(await pairWaits(db, giverId), policy);
  let reads = await timetable();
  const now = clock.now();
  const due = reads.filter(({ at }) => at <= now).slice(0, PAIRS_PER_STEP);
  if (due.length > 0) {
    await pMap(
      due,
      ({ pair }) =>
        readPair(services, pair.pairId, policy).catch((error: unknown) =>
          putOff(services, giverId, pair, error),
        ),
      { concurrency: PAIRS_AT_ONCE },
    );
    reads = await timetable();
  }
  return { inMs: msUntil(reads[0]?.at ?? null, clock.now()) };
}

/** The next read of each pair that needs one, the earliest first. */
function timetableOf(waits: PairWait[], policy: Policy) {
  const pollMs = durationMs(policy.timing.poll);
  return [...groupBy(waits, ({ pairId }) => pairId).values()]
    .flatMap((own) => {
      const at = earliest(own.map((wait) => nextReadFor(wait, pollMs)));
      return at ? { pair: own[0], at: latest(at, own[0].retryAt) } : [];
    })
    .sort((a, b) => msBetween(b.at, a.at));
}

function nextReadFor({ live, calledAt, cuedAt, deadline, readAt }: PairWait, pollMs: number): Date | null {
  if (cuedAt && (!readAt || cuedAt >= readAt)) return readAt ? after(readAt, READ_GAP_MS) : cuedAt;
  if (!live) return null;
  const lastLook = latest(calledAt, readAt);
  return earliest([
    after(lastLook, pollMs),
    cuedAt && msBetween(cuedAt, lastLook) < CUE_LASTS_MS ? nextLook(cuedAt, lastLook, pollMs) : null,
    deadline,
  ]);
}

/** A pair whose read fails waits by itself, so that it holds up no other. */
async function putOff(services: Services, giverId: number, { pairId, failures }: PairWait, error: unknown) {
  const { db, clock, log } = services;
  await noteFailure({ ...services, log: log.child({ pairId }) }, error, 'A read of results was put off');
  await db.transaction(async (tx) => {
    await lockMembers(tx, [giverId]);
    const now = clock.now();
    await postponePair(tx, pairId, after(now, Math.min(LONGEST_RETRY_GAP_MS, READ_GAP_MS * 2 ** failures)));
    if (!(error instanceof WeComError)) return;
    // A failed read says nothing of a transfer, but one that keeps failing must not hide it for ever.
    const overdue = (await sentAttemptsOfPair(tx, pairId)).filter(
      ({ live, state, deadline }) => live && state === 'initiated' && deadline && after(deadline, DAY) <= now,
    );
    await moveTransfers(
      tx,
      transferIdsOf(overdue),
      { to: 'manual', problem: { code: 'results_unreadable' } },
      now,
    );
  });
}
