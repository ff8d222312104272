import { after, MINUTE, SECOND } from '../../domain/clock.js';
import type { Due } from '../../domain/workflows.js';
import { findBatch } from '../../store/batches.js';
import type { Queryable } from '../../store/database.js';
import { getInstallation, isPaused } from '../../store/installation.js';
import { getMember, listDepartments, lockMembers, membersNotDeparted } from '../../store/members.js';
import {
  owedNotices,
  postponeNotice,
  settleNotice,
  tallyBatch,
  withdrawNotice,
  type OwedNotice,
} from '../../store/owedNotices.js';
import { currentPolicy } from '../../store/policies.js';
import { WeComError } from '../../wecom/api.js';
import { hasAccess } from '../access/roles.js';
import { msUntil } from '../backoff.js';
import type { Services } from '../services.js';
import { COMPOSERS, type Card } from './compose.js';

const NOTICES_PER_STEP = 50;
/** Transfers come to need a person one by one, and their manager hears of them at most this often. */
const ATTENTION_GAP_MS = 10 * MINUTE;
/** The pause doubles, so a notice is given up after about an hour. */
const FIRST_PAUSE_MS = 4 * SECOND;
const MAX_RETRIES = 10;

const readCorp = async (db: Queryable) => ({
  members: await membersNotDeparted(db),
  departments: await listDepartments(db),
  policy: await currentPolicy(db),
  paused: isPaused(await getInstallation(db)),
});
type Corp = Awaited<ReturnType<typeof readCorp>>;

/** Under the giver's lock, or a notice could be withdrawn just as a change makes it true and owed again. */
const composeOrWithdraw = ({ db, clock }: Services, corp: Corp, notice: OwedNotice) =>
  db.transaction(async (tx) => {
    const { id, kind, batchId, giverId, memberId } = notice;
    await lockMembers(tx, [giverId]);
    const batch = await findBatch(tx, batchId);
    const giver = await getMember(tx, giverId);
    const tally = await tallyBatch(tx, batchId, memberId);
    const cards = batch ? COMPOSERS[kind]({ ...corp, batch, giver, tally, memberId, now: clock.now() }) : [];
    if (cards.length === 0) await withdrawNotice(tx, id);
    return cards;
  });

async function send({ db, wecom, clock, log, publicUrl }: Services, notice: OwedNotice, cards: Card[]) {
  const addressed = cards
    .map(({ to, path, ...wording }) => ({
      ...wording,
      to: to.filter(hasAccess).map((member) => member.userid),
      url: publicUrl + path,
    }))
    .filter((card) => card.to.length > 0);
  try {
    for (const card of addressed) await wecom.sendCard(card);
    await settleNotice(db, notice.id, addressed.length > 0 ? 'sent' : 'no_recipient', clock.now());
  } catch (error) {
    // If it escaped, a fault that touches only messages would pause the sending of transfers.
    if (!(error instanceof WeComError)) throw error;
    const givesUp = notice.failures >= MAX_RETRIES;
    log.warn({ noticeId: notice.id, errcode: error.errcode, givesUp }, 'A notice could not be sent');
    const pauseMs = Math.max(FIRST_PAUSE_MS * 2 ** notice.failures, error.retryAfterMs ?? 0);
    if (givesUp) await settleNotice(db, notice.id, 'failed', clock.now());
    else await postponeNotice(db, notice.id, after(clock.now(), pauseMs));
  }
}

export async function sendNotices(services: Services): Promise<Due> {
  const { db, clock } = services;
  const owed = await owedNotices(db, ATTENTION_GAP_MS, NOTICES_PER_STEP);
  const due = owed.filter((notice) => notice.dueAt <= clock.now());
  if (due.length === 0) return { inMs: msUntil(owed[0]?.dueAt ?? null, clock.now()) };

  const corp = await readCorp(db);
  for (const notice of due) {
    const cards = await composeOrWithdraw(services, corp, notice);
    if (cards.length > 0) await send(services, notice, cards);
  }
  return { inMs: 0 };
}
