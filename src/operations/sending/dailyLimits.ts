/** The receivers' daily caps and WeCom's own, counted ahead, so that what must wait a day says so at once. */
import { dayAround } from '../../domain/calendar.js';
import { latest } from '../../domain/clock.js';
import type { Policy } from '../../domain/policy.js';
import { distinct, groupBy, idsOf } from '../../domain/sets.js';
import { holdingKindOf, type Batch, type HoldingKind, type Transfer } from '../../domain/transfer.js';
import { GROUPS_PER_DAY, WECOM_TIME_ZONE } from '../../domain/wecomRules.js';
import { findBatch, getBatch } from '../../store/batches.js';
import type { Queryable, Transaction } from '../../store/database.js';
import { getMembers, lockMembers } from '../../store/members.js';
import { currentPolicy } from '../../store/policies.js';
import { holdUntil, sentDuring, transfersInLine } from '../../store/queues.js';
import { occasionOf } from '../deciding/assign.js';
import { capsOf, momentsOf } from '../deciding/situation.js';
import type { Services } from '../services.js';

export const WECOM_DAILY_LIMIT: Record<HoldingKind, number> = { customer: Infinity, group: GROUPS_PER_DAY };

/** How many more may be sent, and when there is room again. */
interface Room {
  left: number;
  renewsAt: Date;
}

type InLine = Pick<Transfer, 'id' | 'receiverId' | 'overrideCaps'>;

/** What WeCom still allows these members, as givers or as receivers, on its day around `at`. */
export async function wecomRooms(
  db: Queryable,
  side: 'giver' | 'receiver',
  memberIds: number[],
  kind: HoldingKind,
  at: Date,
): Promise<Map<number, Room>> {
  const limit = WECOM_DAILY_LIMIT[kind];
  if (limit === Infinity) return new Map();
  const day = dayAround(at, WECOM_TIME_ZONE);
  const sent = await sentDuring(db, day, kind, side, memberIds);
  return new Map(memberIds.map((id) => [id, { left: limit - (sent.get(id) ?? 0), renewsAt: day.to }]));
}

/** Serves the line in its order. Returns those for whom the day of `at` has no room, and until when. */
async function overTheLimits(db: Queryable, batch: Batch, policy: Policy, line: InLine[], at: Date) {
  const kind = holdingKindOf(batch);
  const receiverIds = distinct(line.map(({ receiverId }) => receiverId));
  const day = dayAround(at, policy.timeZone);
  const sent = await sentDuring(db, day, kind, 'receiver', receiverIds);
  const ownRooms = new Map(
    (await getMembers(db, receiverIds)).map((member) => [
      member.id,
      { left: capsOf(member, kind, policy).daily - (sent.get(member.id) ?? 0), renewsAt: day.to },
    ]),
  );
  const receiving = await wecomRooms(db, 'receiver', receiverIds, kind, at);
  const giving = (await wecomRooms(db, 'giver', [batch.giverId], kind, at)).get(batch.giverId);

  const waits = new Map<number, Date>();
  for (const { id, receiverId, overrideCaps } of line) {
    const own = ownRooms.get(receiverId ?? 0);
    const rooms = [own, receiving.get(receiverId ?? 0), giving].flatMap((room) => room ?? []);
    const full = rooms.filter((room) => room.left <= 0 && !(overrideCaps && room === own));
    if (full.length > 0) waits.set(id, latest(at, ...full.map(({ renewsAt }) => renewsAt)));
    else for (const room of rooms) room.left -= 1;
  }
  return waits;
}

async function setWaits(tx: Transaction, waits: { id: number; until: Date | null }[]): Promise<void> {
  for (const alike of groupBy(waits, ({ until }) => until?.getTime()).values()) {
    const { until } = alike[0];
    await holdUntil(tx, idsOf(alike), until, until && 'daily_limit');
  }
}

/** The last word before a call, under the giver's and the receiver's locks. Returns those that may go. */
export async function holdBackForTomorrow(
  tx: Transaction,
  { batch, policy }: { batch: Batch; policy: Policy },
  due: Transfer[],
  now: Date,
): Promise<Transfer[]> {
  const waits = await overTheLimits(tx, batch, policy, due, now);
  await setWaits(
    tx,
    [...waits].map(([id, until]) => ({ id, until })),
  );
  return due.filter(({ id }) => !waits.has(id));
}

/** Marks what the batch's sending day has no room for, and lets go what has room again, as under a raised cap. */
export async function countAhead({ db, clock }: Services, batchId: number): Promise<void> {
  const seen = await findBatch(db, batchId);
  if (!seen || (await wrongWaits(db, seen, clock.now())).length === 0) return;
  await db.transaction(async (tx) => {
    await lockMembers(tx, [seen.giverId]);
    await setWaits(tx, await wrongWaits(tx, await getBatch(tx, batchId), clock.now()));
  });
}

async function wrongWaits(db: Queryable, batch: Batch, now: Date) {
  const line = batch.gate ? [] : await transfersInLine(db, batch.id);
  if (line.length === 0) return [];
  const policy = await currentPolicy(db);
  const at = new Date(momentsOf(occasionOf(batch, policy, now)).at);
  const waits = await overTheLimits(db, batch, policy, line, at);
  return line.flatMap(({ id, notBefore }) => {
    const until = waits.get(id) ?? null;
    return until?.getTime() === notBefore?.getTime() ? [] : { id, until };
  });
}
