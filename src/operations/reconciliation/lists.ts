/** Reads WeCom's lists of relations and groups. Each write carries the cursor, so a crash loses a few pages. */
import pMap from 'p-map';
import { chunks, distinct, groupBy } from '../../domain/sets.js';
import { useridKey } from '../../domain/wecomRules.js';
import type { Due } from '../../domain/workflows.js';
import {
  addLists,
  addSightings,
  deleteList,
  deleteListIfCurrent,
  nextLists,
  queueGroups,
  queueSuspects,
  saveListIfCurrent,
  type List,
} from '../../store/corp/checkpoint.js';
import { copyRelationsUnlessMoved, saveProfiles, saveRelationTags } from '../../store/corp/profiles.js';
import { addProgress, advanceStage, type Reconciliation } from '../../store/corp/reconciliations.js';
import type { Transaction } from '../../store/database.js';
import { lockMembers } from '../../store/members.js';
import { isUnreadable, WeComError, type RelationPage } from '../../wecom/api.js';
import { profileOf } from '../corp/profile.js';
import { IN_PARALLEL, orFailure } from '../corp/reads.js';
import type { Services } from '../services.js';
import { dueAgain, MAX_FAILURES } from './patience.js';
import { stillRunning, type RunInput } from './runs.js';

const PAGES_PER_WRITE = 10;
/** Keeps a step to some seconds, so that a cancelled run stops soon. */
const PAGES_PER_STEP = 250;
/** After so many passing failures of a list of several members, one of them may be the cause. */
const FAILURES_BEFORE_SPLIT = 3;

interface Scan {
  services: Services;
  run: Reconciliation;
  pagesLeft: number;
  /** For how long WeCom has said that it takes no more calls. */
  blockedMs: number;
}

/** Some pages of a list, read up to `cursor`, and the failure that cut them short. */
interface Stretch {
  relations: RelationPage['items'];
  groups: string[];
  unreadable: string[];
  cursor: string | null;
  pages: number;
  failure: WeComError | null;
}

async function readPage(
  { wecom }: Services,
  { kind, userids }: List,
  stretch: Stretch,
): Promise<string | null> {
  const cursor = stretch.cursor ?? undefined;
  if (kind === 'group') {
    const page = await wecom.listGroups(userids, { cursor });
    stretch.groups.push(...page.items);
    return page.nextCursor;
  }
  const page = await wecom.listRelations(userids, cursor);
  stretch.relations.push(...page.items);
  stretch.unreadable.push(...page.unreadable);
  return page.nextCursor;
}

async function readStretch(scan: Scan, list: List): Promise<Stretch> {
  const stretch: Stretch = {
    relations: [],
    groups: [],
    unreadable: [],
    cursor: list.cursor,
    pages: 0,
    failure: null,
  };
  do {
    scan.pagesLeft--;
    const next = await orFailure(readPage(scan.services, list, stretch));
    if (next instanceof WeComError) return { ...stretch, failure: next };
    stretch.cursor = next;
    stretch.pages++;
  } while (stretch.cursor !== null && stretch.pages < PAGES_PER_WRITE);
  return stretch;
}

function memberIdsOf({ userids, memberIds }: List): (userid: string) => number | undefined {
  const ids = new Map(userids.map((userid, place) => [useridKey(userid), memberIds[place]]));
  return (userid) => ids.get(useridKey(userid));
}

/** The first copy stores the relations. A later run only notes them, for comparing once the list is whole. */
async function saveRelations(
  tx: Transaction,
  { run, services }: Scan,
  list: List,
  rows: Stretch['relations'],
) {
  const idOf = memberIdsOf(list);
  const seen = rows.flatMap(({ customer, relation: { userid, tagIds } }) => {
    const memberId = idOf(userid);
    return memberId === undefined ? [] : [{ customer: customer.id, memberId, tagIds }];
  });
  const profiles = [...groupBy(rows, ({ customer }) => customer.id).values()].map((theirs) =>
    profileOf(
      theirs[0].customer,
      theirs.map(({ relation }) => relation),
    ),
  );
  await lockMembers(tx, distinct(seen.map(({ memberId }) => memberId)));
  await saveProfiles(tx, profiles, run.firstCopy);
  if (run.firstCopy) {
    await copyRelationsUnlessMoved(tx, seen, services.clock.now());
  } else {
    await saveRelationTags(
      tx,
      seen.filter(({ tagIds }) => tagIds.length > 0),
    );
    await addSightings(tx, list.id, seen);
  }
}

/** Returns the list as it now stands; null if another worker has got ahead with it. */
function saveStretch(scan: Scan, before: List, stretch: Stretch): Promise<List | null> {
  const { id, firstCopy } = scan.run;
  const list: List = {
    ...before,
    cursor: stretch.cursor,
    rowsRead: before.rowsRead + stretch.relations.length,
    unreadIds: distinct([...before.unreadIds, ...stretch.unreadable.map(memberIdsOf(before))]),
    failures: 0,
  };
  return scan.services.db.transaction(async (tx) => {
    if (!(await saveListIfCurrent(tx, list))) return null;
    if (list.kind === 'group') await queueGroups(tx, id, stretch.groups);
    else await saveRelations(tx, scan, list, stretch.relations);

    const isWhole = list.cursor === null && list.kind === 'customer';
    if (isWhole && !firstCopy) await queueSuspects(tx, id, list);
    if (list.cursor === null) await deleteList(tx, list.id);
    const members = isWhole && { membersRead: list.memberIds.length, unread: list.unreadIds.length };
    await addProgress(tx, id, { relations: stretch.relations.length, ...members });
    return { ...list, version: list.version + 1 };
  });
}

/** What was seen of a list that fails is dropped with it: a part of a list proves nobody absent. */
async function handleFailure(scan: Scan, list: List, failure: WeComError): Promise<void> {
  const { db, log } = scan.services;
  if (failure.retryAfterMs !== undefined) {
    scan.blockedMs = Math.max(scan.blockedMs, failure.retryAfterMs);
    return;
  }
  const isAlone = list.memberIds.length === 1;
  const failures = list.failures + 1;
  if (!isUnreadable(failure) && (isAlone || failures < FAILURES_BEFORE_SPLIT)) {
    await saveListIfCurrent(db, { ...list, failures });
    return;
  }
  if (isAlone)
    log.warn({ members: list.userids, kind: list.kind, err: failure }, 'WeCom would not list these');
  await db.transaction(async (tx) => {
    if (!(await deleteListIfCurrent(tx, list))) return;
    if (!isAlone) await addLists(tx, scan.run.id, list.kind, chunks(list.memberIds, 1));
    const skipped = { unread: 1, membersRead: list.kind === 'customer' ? 1 : 0 };
    await addProgress(tx, scan.run.id, isAlone ? skipped : { relations: -list.rowsRead });
  });
}

async function readList(scan: Scan, from: List): Promise<void> {
  let list: List | null = from;
  while (list && scan.pagesLeft > 0 && scan.blockedMs === 0) {
    const stretch = await readStretch(scan, list);
    if (stretch.pages > 0) list = await saveStretch(scan, list, stretch);
    if (list && stretch.failure) return handleFailure(scan, list, stretch.failure);
    if (stretch.cursor === null) return;
  }
}

/** Reads on for a while, several lists at a time. */
export async function readReconciliationLists(services: Services, { id }: RunInput): Promise<Due> {
  const { db } = services;
  const run = await stillRunning(services, id);
  if (run?.stage !== 'listing') return { inMs: null };
  const scan: Scan = { services, run, pagesLeft: PAGES_PER_STEP, blockedMs: 0 };
  await pMap(
    await nextLists(db, id, MAX_FAILURES, PAGES_PER_STEP),
    (list) => readList(scan, list),
    IN_PARALLEL,
  );

  const due = await dueAgain(db, id, 'lists', scan.blockedMs);
  if (due.inMs === null) await advanceStage(db, id, 'listing', 'checking');
  return due;
}
