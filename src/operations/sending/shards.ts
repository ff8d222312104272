/** Sends a batch's queues shard by shard: check the receiver again, store the attempt, call, record the answer. */
import { hardObstacle } from '../../decision/filter.js';
import { after, msBetween, SECOND } from '../../domain/clock.js';
import type { Obstacle } from '../../domain/decision.js';
import type { Member } from '../../domain/member.js';
import { durationMs, type Policy } from '../../domain/policy.js';
import { distinct, groupBy, idsOf } from '../../domain/sets.js';
import type { Batch, Transfer } from '../../domain/transfer.js';
import { markCalled } from '../../store/attempts.js';
import { findBatch, getBatch, markFirstSend } from '../../store/batches.js';
import type { Queryable, Transaction } from '../../store/database.js';
import { getMember, lockMembers } from '../../store/members.js';
import { currentPolicy } from '../../store/policies.js';
import { beginTurn, queuedTransfers, queuesOf } from '../../store/queues.js';
import type { Queue, QueuedTransfer, Turn } from '../../store/queues.js';
import type { ItemOutcome } from '../../wecom/api.js';
import { readMembers } from '../corp/directory.js';
import { occasionOf } from '../deciding/assign.js';
import { candidateOf, momentsOf } from '../deciding/situation.js';
import type { Services } from '../services.js';
import { moveTransfers } from '../transfers/move.js';
import { recordAnswers } from './answers.js';
import { countAhead, holdBackForTomorrow } from './dailyLimits.js';
import { firstDueAt } from './forecast.js';

/** One queue about to send. */
export interface Sending {
  batch: Batch;
  queue: Queue;
  giver: Member;
  receiver: Member;
  policy: Policy;
}

/** What differs between sending customers and sending groups. */
export interface Carrier {
  /** Reads what must be known just before the call, and returns those that may go. */
  prepare(services: Services, sending: Sending, queued: QueuedTransfer[]): Promise<Transfer[]>;
  /** Sees to it that the shard is confirmed even if we die during the call. Returns its pair, if it has one. */
  watch(tx: Transaction, sending: Sending): Promise<number | null>;
  call(services: Services, sending: Sending, subjects: string[]): Promise<ItemOutcome[]>;
}

/** The workflow gets a word in at least this often, so that cancelling it takes effect. */
const LONGEST_RUN_MS = 5 * SECOND;

/** No call outlives its lease, so whoever finds a lease expired knows that the call has ended. */
export const leaseMs = ({ wecomTimeoutMs }: Services): number =>
  wecomTimeoutMs + Math.min(wecomTimeoutMs, 2 * SECOND);

export async function sendDue(services: Services, batchId: number, carrier: Carrier): Promise<void> {
  const { db, clock } = services;
  await countAhead(services, batchId);
  const startedAt = clock.now();
  for (let progressed = true; progressed;) {
    progressed = false;
    const [batch, queues, policy] = await Promise.all([
      findBatch(db, batchId),
      queuesOf(db, batchId),
      currentPolicy(db),
    ]);
    if (!batch || !(await isDue(db, batch, queues, policy, clock.now()))) return;
    const giver = await getMember(db, batch.giverId);
    for (const queue of queues) {
      if (msBetween(startedAt, clock.now()) > LONGEST_RUN_MS) return;
      if (!(await isDue(db, batch, [queue], policy, clock.now()))) continue;
      const receiver = await getMember(db, queue.receiverId);
      if (await sendShard(services, { batch, queue, giver, receiver, policy }, carrier)) progressed = true;
    }
  }
}

async function isDue(
  db: Queryable,
  batch: Batch,
  queues: Queue[],
  policy: Policy,
  now: Date,
): Promise<boolean> {
  const dueAt = await firstDueAt(db, batch, queues, policy, now);
  return dueAt !== null && dueAt <= now;
}

/** Returns whether anything was sent. */
async function sendShard(services: Services, sending: Sending, carrier: Carrier): Promise<boolean> {
  const { db, clock, log } = services;
  const { queue, receiver } = sending;
  const [cleared] = await Promise.all([
    queuedTransfers(db, queue, clock.now()).then((queued) => carrier.prepare(services, sending, queued)),
    readMembers(services, [receiver.userid]),
  ]);
  const shard = await db.transaction((tx) =>
    claimShard(services, tx, sending, carrier, new Set(idsOf(cleared))),
  );
  if (!shard) return false;

  const outcomes = await carrier.call(
    services,
    sending,
    shard.transfers.map(({ subject }) => subject),
  );
  await db.transaction((tx) => recordAnswers(tx, { ...sending, ...shard }, outcomes, clock.now()));
  const answers = distinct(outcomes.map(({ action, errcode }) => `${action} (${String(errcode)})`));
  log.info({ receiver: receiver.userid, transferIds: idsOf(shard.transfers), answers }, 'Shard sent');
  return true;
}

export interface Shard {
  transfers: Transfer[];
  turn: Turn;
}

/** Under the locks, so a rollback that races it either comes first or finds the shard sent. */
async function claimShard(
  services: Services,
  tx: Transaction,
  sending: Sending,
  carrier: Carrier,
  cleared: Set<number>,
): Promise<Shard | null> {
  const { queue, giver, policy } = sending;
  await lockMembers(tx, [giver.id, queue.receiverId]);
  const now = services.clock.now();
  const batch = await getBatch(tx, queue.batchId);
  if (!(await isDue(tx, batch, [queue], policy, now))) return null;
  const current = { ...sending, batch, receiver: await getMember(tx, queue.receiverId) };
  const queued = await queuedTransfers(tx, queue, now);

  const obstacle = obstacleAtSending(current, queued, now);
  if (obstacle) {
    await letGo(tx, queue, queued, obstacle, now);
    return null;
  }
  const due = queued.filter(({ isDue }) => isDue);
  const withinLimits = queue.resend ? due : await holdBackForTomorrow(tx, current, due, now);
  const transfers = withinLimits.filter(({ id }) => cleared.has(id)).slice(0, policy.pacing.shardSize);
  if (transfers.length === 0) return null;

  const turn = {
    giverId: giver.id,
    receiverId: queue.receiverId,
    startedAt: now,
    endsBy: after(now, leaseMs(services)),
  };
  await beginTurn(tx, turn);
  await markFirstSend(tx, batch.id, now);
  await markCalled(tx, idsOf(transfers), queue.route, await carrier.watch(tx, current), now);
  const deadline = after(now, durationMs(policy.timing.confirmation));
  return { transfers: await moveTransfers(tx, idsOf(transfers), { to: 'initiated', deadline }, now), turn };
}

function obstacleAtSending(
  { batch, queue, receiver, policy }: Sending,
  queued: Transfer[],
  now: Date,
): Obstacle | null {
  // A repeat only makes sure of what was decided and sent; WeCom answers for the receiver.
  if (queue.resend) return receiver.status === 'active' ? null : { code: 'inactive' };
  const occasion = occasionOf(batch, policy, now);
  const candidate = candidateOf(receiver, occasion);
  const giver = { id: batch.giverId, departments: [], supervisorId: null };
  const code = hardObstacle({ policy, giver, ...momentsOf(occasion) }, candidate);
  if (code) return { code };
  // With a daily cap of nothing, tomorrow would never come.
  const waitsForEver = candidate.caps.daily === 0 && queued.some(({ overrideCaps }) => !overrideCaps);
  return waitsForEver ? { code: 'cap', cap: 'daily', used: 0, limit: 0 } : null;
}

/** The whole queue at once, so that its customers are decided again as a set. */
async function letGo(tx: Transaction, queue: Queue, queued: Transfer[], obstacle: Obstacle, now: Date) {
  if (queue.resend) {
    await moveTransfers(
      tx,
      idsOf(queued),
      { to: 'manual', problem: { code: 'receiver_left_after_sending' } },
      now,
    );
    return;
  }
  const problem = { code: 'receiver_blocked' as const, obstacle };
  for (const [to, alike] of groupBy(queued, (each) =>
    each.namedReceiverId === null ? 'pending' : 'manual',
  )) {
    await moveTransfers(
      tx,
      idsOf(alike),
      { to, problem, reservation: 'released', blame: obstacle.code === 'cap' },
      now,
    );
  }
}
