/** When shards may go. */
import { dayAround, nextOpening } from '../../domain/calendar.js';
import { after, earliest, latest } from '../../domain/clock.js';
import { durationMs, type Policy } from '../../domain/policy.js';
import { byId } from '../../domain/sets.js';
import type { Batch } from '../../domain/transfer.js';
import { getBatch } from '../../store/batches.js';
import type { Queryable } from '../../store/database.js';
import { getInstallation, isPaused } from '../../store/installation.js';
import { currentPolicy } from '../../store/policies.js';
import { pacesOf, queuesOf, type Pace, type Queue } from '../../store/queues.js';
import type { Services } from '../services.js';

/** A call in flight usually ends long before its lease does. */
const BUSY_RECHECK_MS = 250;

const pacedAfter = (last: Date | null | undefined, gap: string) => last && after(last, durationMs(gap));

const pacedFrom = (from: Date, giver: Partial<Pace>, receiver: Partial<Pace>, { pacing }: Policy): Date =>
  latest(
    from,
    pacedAfter(giver.lastGaveAt, pacing.perGiver),
    pacedAfter(receiver.lastReceivedAt, pacing.perReceiver),
  );

const inWindow = (moment: Date, { pacing, timeZone }: Policy): Date =>
  nextOpening(moment, pacing.window, timeZone);

/** When the first of these queues may send a shard. Null while all wait for a person, or if there are none. */
export async function firstDueAt(db: Queryable, batch: Batch, queues: Queue[], policy: Policy, now: Date) {
  // What may already be with WeCom is past every gate and hold.
  const open = queues.filter(({ resend }) => resend || batch.gate === null);
  if (open.length === 0 || isPaused(await getInstallation(db))) return null;
  const paces = byId(await pacesOf(db, [batch.giverId, ...open.map(({ receiverId }) => receiverId)]));
  const giver = paces.get(batch.giverId) ?? {};
  const paced = earliest(
    open.map(({ receiverId, resend, notBefore }) => {
      const receiver = paces.get(receiverId) ?? {};
      const isBusy = [giver, receiver].some(({ busyUntil }: Partial<Pace>) => busyUntil && busyUntil > now);
      const from = latest(after(now, isBusy ? BUSY_RECHECK_MS : 0), notBefore, resend ? null : batch.sendAt);
      return pacedFrom(from, giver, receiver, policy);
    }),
  );
  return paced && inWindow(paced, policy);
}

export async function nextSendAt({ db, clock }: Services, batchId: number): Promise<Date | null> {
  const [batch, queues, policy] = await Promise.all([
    getBatch(db, batchId),
    queuesOf(db, batchId),
    currentPolicy(db),
  ]);
  return firstDueAt(db, batch, queues, policy, clock.now());
}

export interface Share {
  pace: Partial<Pace>;
  count: number;
  dailyCap: number;
  /** What counts against the cap on the first day. */
  dailyUsed: number;
}

const lastServed = ({ pace }: Share) => pace.lastReceivedAt?.getTime() ?? 0;

function firstWithRoom(line: Set<Share>): Share | null {
  for (const share of line) if (share.dailyUsed < share.dailyCap) return share;
  return null;
}

/** Plays a batch's sending through, as if no other batch took a turn meanwhile. */
export function forecastShards(
  from: Date,
  giver: Omit<Share, 'count'>,
  shares: Share[],
  policy: Policy,
): { firstShardAt: Date | null; lastShardAt: Date | null } {
  const waiting = new Set(
    shares
      .filter(({ count, dailyCap }) => count > 0 && dailyCap > 0)
      .sort((a, b) => lastServed(a) - lastServed(b))
      .map((share) => ({ ...share })),
  );
  const giving = { lastGaveAt: giver.pace.lastGaveAt, dailyUsed: giver.dailyUsed };
  const times: Date[] = [];
  let day = dayAround(from, policy.timeZone);

  while (waiting.size > 0) {
    const next = firstWithRoom(waiting);
    const hasRoom = next && giving.dailyUsed < giver.dailyCap;
    const at = hasRoom
      ? inWindow(pacedFrom(latest(from, day.from), giving, next.pace, policy), policy)
      : day.to;
    if (!hasRoom || at >= day.to) {
      day = dayAround(at, policy.timeZone);
      for (const party of [giving, ...waiting]) party.dailyUsed = 0;
      continue;
    }
    const size = Math.min(
      next.count,
      policy.pacing.shardSize,
      next.dailyCap - next.dailyUsed,
      giver.dailyCap - giving.dailyUsed,
    );
    next.count -= size;
    next.dailyUsed += size;
    giving.dailyUsed += size;
    next.pace = { lastReceivedAt: at };
    giving.lastGaveAt = at;
    times.push(at);
    // To the end of the line, or out of it.
    waiting.delete(next);
    if (next.count > 0) waiting.add(next);
  }
  return { firstShardAt: times[0] ?? null, lastShardAt: times.at(-1) ?? null };
}
