/** Accounts for every row of WeCom's unassigned list, which is the proof of a departure. */
import { SYSTEM } from '../../domain/actor.js';
import { after } from '../../domain/clock.js';
import { distinct, groupBy, idsOf } from '../../domain/sets.js';
import { CLOCK_SKEW_MS, useridKey } from '../../domain/wecomRules.js';
import { attemptsInheritedBy } from '../../store/attempts.js';
import { findDeparture, reopenBatch } from '../../store/batches.js';
import type { Queryable, Transaction } from '../../store/database.js';
import { customersWhoLeft, idleAndUnlisted, unaccountedFor } from '../../store/departures.js';
import { addMissingMembers, findMembers, lockMembers } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import { addRelations, addUnknownCustomers } from '../../store/owners.js';
import { currentPolicy } from '../../store/policies.js';
import { getTransfers, insertTransfers, markTransfersCued } from '../../store/transfers.js';
import { createBatch, enterStage, stageOf } from '../batches.js';
import { transferIdsOf } from '../confirming/silence.js';
import { readMembers } from '../corp/directory.js';
import type { Services } from '../services.js';
import { completeAttempts } from '../transfers/complete.js';
import { cancelTransfers } from '../transfers/move.js';
import { approvalCauseOf, recordDeparture, type Departure } from './leaver.js';

interface Listed extends Departure {
  customers: string[];
}

export async function accountForUnassigned(services: Services): Promise<void> {
  const { db, clock, log } = services;
  const news: Listed[] = [];
  const departures = await listDepartures(services);
  await suspectUnlisted(services, departures);
  for (const listed of departures) {
    if (await bringsNews(db, listed)) news.push(listed);
  }
  if (news.length === 0) return;
  // All at once, so that of two who left together neither is taken for a receiver.
  await readMembers(services, distinct(news.map(({ leaver }) => leaver.userid)));

  for (const listed of news) {
    await confirmInheritedCustomers(services, listed);
    const batchId = await db.transaction((tx) => addToDeparture(tx, listed, news, clock.now()));
    if (batchId !== null) log.info({ batchId, leaver: listed.leaver.userid }, 'Departure found');
  }
}

async function listDepartures({ db, wecom, clock }: Services): Promise<Listed[]> {
  const rows = await wecom.listUnassigned();
  if (rows.length === 0) return [];
  const userids = distinct(rows.map(({ giver }) => giver));
  await addMissingMembers(db, userids, clock.now());
  const members = await findMembers(db, userids);
  const departures = groupBy(rows, ({ giver, departedAt }) => `${useridKey(giver)}/${departedAt.getTime()}`);
  return [...departures.values()].flatMap((own) => {
    const leaver = members.get(useridKey(own[0].giver));
    return leaver
      ? { leaver, departedAt: own[0].departedAt, customers: own.map(({ customer }) => customer) }
      : [];
  });
}

/** An admin may have handed them out in WeCom's console, of which no event need tell. The next watch reads them. */
async function suspectUnlisted({ db }: Services, departures: Listed[]): Promise<void> {
  const rows = departures.flatMap(({ leaver, customers }) =>
    customers.map((customer) => ({ giverId: leaver.id, customer })),
  );
  const unlisted = await idleAndUnlisted(db, rows);
  if (unlisted.length === 0) return;
  await db.transaction(async (tx) => {
    await lockMembers(tx, distinct(unlisted.map(({ giverId }) => giverId)));
    await markTransfersCued(tx, idsOf(unlisted));
  });
}

const unaccounted = (db: Queryable, { leaver, departedAt, customers }: Listed) =>
  unaccountedFor(db, { id: leaver.id, departedAt }, 'customer', customers);

const bringsNews = async (db: Queryable, listed: Listed) =>
  !(await findDeparture(db, listed.leaver.id, listed.departedAt)) ||
  (await unaccounted(db, listed)).length > 0;

/** A receiver who left just after taking over cannot be asked about, but their own rows show what they held. */
async function confirmInheritedCustomers({ db, clock }: Services, { leaver, departedAt, customers }: Listed) {
  const inherited = (from: Queryable) =>
    attemptsInheritedBy(from, leaver.id, customers, after(departedAt, CLOCK_SKEW_MS));
  const seen = await inherited(db);
  if (seen.length === 0) return;
  const giverIds = (await getTransfers(db, transferIdsOf(seen))).map(({ giverId }) => giverId);
  await db.transaction(async (tx) => {
    await lockMembers(tx, [leaver.id, ...giverIds]);
    const locked = new Set(idsOf(seen));
    // Where two givers sent them the same customer, the row does not say whose transfer went through.
    const byCustomer = groupBy(await inherited(tx), ({ subject }) => subject);
    const certain = [...byCustomer.values()].flatMap((own) =>
      own.length === 1 && locked.has(own[0].id) ? own : [],
    );
    await completeAttempts(tx, certain, leaver.id, clock.now());
  });
}

/** Rows that come late join the batch of their departure. Returns the batch, if anything was added. */
async function addToDeparture(tx: Transaction, listed: Listed, alongside: Listed[], now: Date) {
  const { leaver, departedAt } = listed;
  await lockMembers(tx, [leaver.id]);
  await recordDeparture(tx, leaver.id, now);
  const customers = await unaccounted(tx, listed);
  if (customers.length === 0) return null;

  const fields = { kind: 'departure', route: 'resigned', departedAt, createdBy: SYSTEM.name } as const;
  const approvalCause = await approvalCauseOf(tx, listed, alongside, now);
  const batch =
    (await findDeparture(tx, leaver.id, departedAt)) ??
    (await createBatch(tx, leaver, fields, approvalCause, now));
  // Nobody has approved these, and they have not been held.
  if (batch.finishedAt) {
    await reopenBatch(tx, batch.id);
    await enterStage(tx, batch, stageOf(batch, approvalCause, await currentPolicy(tx), now), now);
  }
  await addUnknownCustomers(tx, customers);
  await addRelations(
    tx,
    customers.map((customer) => ({ customer, memberId: leaver.id })),
    now,
  );
  const transfers = await insertTransfers(tx, batch, customers, false, now);
  await wake(tx, 'batch', [batch.id]);

  // WeCom may accept the transfer of a customer who deleted the leaver, and never finish it.
  const left = new Set(await customersWhoLeft(tx, leaver.id));
  await cancelTransfers(
    tx,
    idsOf(transfers.filter(({ subject }) => left.has(subject))),
    { code: 'customer_left' },
    now,
  );
  return batch.id;
}
