/** The one check of the product's invariants, against WeCom's side too. The demo and every end-to-end test run it. */
import type { Client } from '@temporalio/client';
import { groupBy } from '../../domain/sets.js';
import { useridKey } from '../../domain/wecomRules.js';
import type { Simulator } from '../../simulator/index.js';
import type { Database, Queryable } from '../../store/database.js';
import { allOwners, allTransfers, brokenInStore, subjectsAnnouncedAs } from '../../store/invariants.js';
import { subjectsUnderReview, type TransferFacts } from '../../store/invariants.js';

export interface Violation {
  rule: string;
  /** Customers, groups, transfers or workflows. */
  subjects: string[];
}

export interface Evidence {
  db: Database;
  sim: Simulator;
  temporal: Client;
  /** All that was logged. */
  log?: string;
  /** WeCom was changed behind our back, so owners may differ until a reconciliation. */
  hasDrift?: boolean;
}

/** For when things have settled: while a takeover is fresh, the two sides differ for a moment. */
export async function checkInvariants(evidence: Evidence): Promise<Violation[]> {
  const { db, sim, hasDrift } = evidence;
  const found = await db.snapshot(async (snapshot) => {
    const transfers = await allTransfers(snapshot);
    return [
      ...(await brokenInStore(snapshot)),
      ...againstWeComsRecord(sim, transfers),
      ...(hasDrift ? [] : await againstWeComsOwners(snapshot, sim, transfers)),
      ...(await againstTheFeed(snapshot, sim)),
    ];
  });
  return [...found, ...(await leaks(evidence))].filter(({ subjects }) => subjects.length > 0);
}

const keyOf = (...parts: (string | null)[]) => parts.map((part) => useridKey(part ?? '')).join(' ');
const isOpen = ({ state }: TransferFacts) => state !== 'completed' && state !== 'cancelled';

export const secondReceivers = (sim: Simulator): Violation => ({
  rule: 'a second receiver was tried while WeCom was still carrying out the first',
  subjects: sim
    .conflicts()
    .filter(({ pendingVia }) => pendingVia === 'api')
    .map(({ customer }) => customer),
});

const movesIn = (sim: Simulator) =>
  [
    ...sim.transfers().map((each) => ({ ...each, subject: each.customer })),
    ...sim.groupTransfers().map((each) => ({ ...each, subject: each.group, outcome: 'done' })),
  ].map((move) => ({ ...move, key: keyOf(move.subject, move.giver, move.receiver) }));

/** An admin who takes the customer from the giver to the receiver in WeCom's console has done the same thing. */
export function unfoundedCompletions(sim: Simulator, transfers: TransferFacts[]): Violation {
  const done = groupBy(
    movesIn(sim).filter(({ outcome }) => outcome === 'done'),
    ({ subject, giver }) => keyOf(subject, giver),
  );
  function hasArrived({ subject, giver, receiver }: TransferFacts): boolean {
    const reached = new Set([keyOf(subject, giver)]);
    for (const from of reached) {
      for (const move of done.get(from) ?? []) {
        if (useridKey(move.receiver) === receiver) return true;
        if (move.via !== 'api') reached.add(keyOf(subject, move.receiver));
      }
    }
    return false;
  }
  return {
    rule: 'a transfer is completed that WeCom did not carry out',
    subjects: transfers
      .filter((transfer) => transfer.state === 'completed' && !hasArrived(transfer))
      .map(({ subject }) => subject),
  };
}

function againstWeComsRecord(sim: Simulator, transfers: TransferFacts[]): Violation[] {
  const ours = movesIn(sim).filter(({ via }) => via === 'api');
  const keysOf = (list: 'sentTo' | 'repeatedTo') =>
    groupBy(
      transfers.flatMap((each) => each[list].map((receiver) => keyOf(each.subject, each.giver, receiver))),
      (key) => key,
    );
  const [attempts, repeats] = [keysOf('sentTo'), keysOf('repeatedTo')];
  // A call whose reply was lost, and which then failed and left no trace, is rightly repeated.
  const counted = ours.filter(
    ({ key, outcome }) => ['waiting', 'done'].includes(outcome) || !repeats.has(key),
  );
  const targets = new Set(
    transfers.filter(isOpen).map((each) => keyOf(each.subject, each.giver, each.receiver)),
  );
  return [
    unfoundedCompletions(sim, transfers),
    secondReceivers(sim),
    {
      rule: 'WeCom accepted a transfer more often than it was attempted',
      subjects: [...groupBy(counted, ({ key }) => key)]
        .filter(([key, accepted]) => accepted.length > (attempts.get(key)?.length ?? 0))
        .map(([, [{ subject }]]) => subject),
    },
    {
      rule: 'WeCom is carrying out a transfer that has no open transfer here',
      subjects: ours
        .filter(({ outcome, key }) => outcome === 'waiting' && !targets.has(key))
        .map(({ subject }) => subject),
    },
  ];
}

async function againstWeComsOwners(
  db: Queryable,
  sim: Simulator,
  transfers: TransferFacts[],
): Promise<Violation[]> {
  const owners = await allOwners(db);
  const relations = sim.allRelations();
  const hidden = new Set(
    sim.members().flatMap(({ hidden: isHidden, userid }) => (isHidden ? useridKey(userid) : [])),
  );
  const theirs = [
    ...relations.map(({ customer, userid }) => ({ subject: customer, owner: useridKey(userid) })),
    ...sim.allGroups().map(({ id, owner }) => ({ subject: id, owner: useridKey(owner) })),
  ];
  // Once the receiver has left, WeCom no longer tells how a transfer ended, so a person has been asked.
  const undecidable = transfers.filter(
    ({ state, problem }) => state === 'manual' && problem === 'receiver_left_after_sending',
  );
  const underReview = new Set([
    ...(await subjectsUnderReview(db)),
    ...undecidable.map(({ subject }) => subject),
  ]);
  const lacking = (one: typeof theirs, other: typeof theirs) => {
    const present = new Set(other.map(({ subject, owner }) => keyOf(subject, owner)));
    return one
      .filter(
        ({ subject, owner }) =>
          !present.has(keyOf(subject, owner)) && !hidden.has(owner) && !underReview.has(subject),
      )
      .map(({ subject }) => subject);
  };
  const accounted = new Set(
    transfers
      .filter((each) => isOpen(each) || ['dismissed', 'customer_left'].includes(each.problem ?? ''))
      .map(({ subject, giver }) => keyOf(subject, giver)),
  );
  return [
    { rule: 'we show an owner that WeCom does not', subjects: lacking(owners, theirs) },
    { rule: 'WeCom shows an owner that we do not', subjects: lacking(theirs, owners) },
    {
      rule: "a leaver's customer is in no transfer",
      subjects: relations
        .filter(({ resigned, customer, userid }) => resigned && !accounted.has(keyOf(customer, userid)))
        .map(({ customer }) => customer),
    },
  ];
}

async function againstTheFeed(db: Queryable, sim: Simulator): Promise<Violation[]> {
  const inherited = new Set(
    sim.transfers().flatMap(({ customer, outcome }) => (outcome === 'done' ? customer : [])),
  );
  const served = new Set(sim.allRelations().flatMap((each) => (each.deletedByCustomer ? [] : each.customer)));
  const added = groupBy(await subjectsAnnouncedAs(db, 'customer.added'), (customer) => customer);
  return [
    {
      rule: 'a customer was announced as new twice',
      subjects: [...added].flatMap(([customer, times]) => (times.length > 1 ? customer : [])),
    },
    {
      rule: 'an inherited customer was announced as lost',
      subjects: (await subjectsAnnouncedAs(db, 'customer.lost')).filter(
        (id) => inherited.has(id) && served.has(id),
      ),
    },
  ];
}

const HISTORIES_PER_TYPE = 5;
const NAMES_SOUGHT = 2000;

/** Looks for customers' names and for secrets in the log and in some histories of each workflow type. */
async function leaks({ sim, temporal, log = '' }: Evidence): Promise<Violation[]> {
  const customers = [...new Set(sim.transfers().map(({ customer }) => customer))].slice(0, NAMES_SOUGHT);
  const secrets = [sim.env.WECOM_SECRET, sim.env.WECOM_APP_AES_KEY, 'access_token'];
  // A name in Latin letters alone could be part of any id.
  const names = customers.map((id) => sim.customer(id).name).filter((name) => /\P{ASCII}/u.test(name));
  const holdsAny = (text: string) => [...secrets, ...names].some((needle) => text.includes(needle));

  const subjects = holdsAny(log) ? ['the log'] : [];
  const seen = new Map<string, number>();
  for await (const { type, workflowId, runId } of temporal.workflow.list()) {
    seen.set(type, (seen.get(type) ?? 0) + 1);
    if ((seen.get(type) ?? 0) > HISTORIES_PER_TYPE) continue;
    const history = await temporal.workflow.getHandle(workflowId, runId).fetchHistory();
    // Payloads are bytes of JSON, which the usual conversion would hide in base64.
    if (holdsAny(textIn(history))) subjects.push(workflowId);
  }
  return [{ rule: "a customer's name or a secret is in a history or the log", subjects }];
}

function textIn(value: unknown): string {
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (typeof value === 'object' && value !== null) return Object.values(value).map(textIn).join(' ');
  return typeof value === 'string' ? value : '';
}
