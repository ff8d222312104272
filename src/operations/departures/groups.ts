/** Finds the groups that await inheritance. They prove a departure too, also of one who had no customers. */
import pMap from 'p-map';
import { SYSTEM } from '../../domain/actor.js';
import { after, DAY } from '../../domain/clock.js';
import { chunks } from '../../domain/sets.js';
import type { Batch } from '../../domain/transfer.js';
import { DEPARTURE_LAG_MS, MAX_ITEMS_PER_CALL, PARALLEL_READS } from '../../domain/wecomRules.js';
import { latestDeparture, openBatchesOf } from '../../store/batches.js';
import type { Queryable, Transaction } from '../../store/database.js';
import {
  absentMembers,
  saveLeaversGroups,
  unaccountedFor,
  type AbsentMember,
} from '../../store/departures.js';
import { getInstallation } from '../../store/installation.js';
import { lockMembers } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import { insertTransfers } from '../../store/transfers.js';
import { isUnreadable, type WeComApi, type WeComGroup } from '../../wecom/api.js';
import { createBatch } from '../batches.js';
import type { Services } from '../services.js';
import { approvalCauseOf, recordDeparture, type Departure } from './leaver.js';

/** WeCom lets a leaver's groups be inherited for a year. */
const INHERITABLE_FOR_MS = 366 * DAY;

interface Listed extends Departure {
  groupIds: string[];
}

export async function accountForLeaversGroups(services: Services): Promise<void> {
  const { db, wecom, clock, log } = services;
  const absent = await absentMembers(db, after(clock.now(), -INHERITABLE_FOR_MS));
  const found: Listed[] = [];
  for (const members of chunks(absent, MAX_ITEMS_PER_CALL)) {
    for (const { leaver, groupIds } of await awaitingInheritance(wecom, members)) {
      if (leaver.status !== 'departed') await proveDeparture(services, leaver);
      found.push({ leaver, groupIds, departedAt: await departedAtOf(db, leaver) });
    }
  }
  for (const listed of found) {
    const news = await unaccounted(db, listed);
    if (news.length === 0) continue;
    const groups = await pMap(news, (id) => readGroup(wecom, id), { concurrency: PARALLEL_READS });
    const batch = await db.transaction((tx) =>
      addToGroupBatch(tx, listed, groups.flat(), found, clock.now()),
    );
    if (batch) log.info({ batchId: batch.id, leaver: listed.leaver.userid }, "Leaver's groups found");
  }
}

const proveDeparture = ({ db, clock }: Services, { id }: AbsentMember) =>
  db.transaction(async (tx) => {
    await lockMembers(tx, [id]);
    await recordDeparture(tx, id, clock.now());
  });

/** The list names no owner, and one unreadable member may fail it, so a set that has any is halved. */
async function awaitingInheritance(
  wecom: WeComApi,
  members: AbsentMember[],
): Promise<{ leaver: AbsentMember; groupIds: string[] }[]> {
  const groupIds = await listAwaiting(wecom, members);
  const [leaver, ...others] = members;
  if (!leaver || groupIds?.length === 0) return [];
  if (others.length === 0) return groupIds ? [{ leaver, groupIds }] : [];
  const halves = chunks(members, Math.ceil(members.length / 2));
  return (await pMap(halves, (half) => awaitingInheritance(wecom, half), { concurrency: 1 })).flat();
}

async function listAwaiting(wecom: WeComApi, members: AbsentMember[]): Promise<string[] | null> {
  const owners = members.map(({ userid }) => userid);
  const ids: string[] = [];
  try {
    for (let cursor: string | null = ''; cursor !== null;) {
      const page = await wecom.listGroups(owners, { awaitingInheritance: true, cursor: cursor || undefined });
      ids.push(...page.items);
      cursor = page.nextCursor;
    }
  } catch (error) {
    if (isUnreadable(error)) return null;
    throw error;
  }
  return ids;
}

/** Groups carry no time of departure, so it is that of the leaver's customers, or else when we noticed. */
async function departedAtOf(db: Queryable, { id, statusSince }: AbsentMember): Promise<Date> {
  const departedAt = (await latestDeparture(db, id))?.departedAt;
  const { installedAt } = await getInstallation(db);
  const isThisDeparture =
    departedAt && (departedAt < installedAt || after(departedAt, DAY + DEPARTURE_LAG_MS) > statusSince);
  return isThisDeparture ? departedAt : statusSince;
}

const unaccounted = (db: Queryable, { leaver, departedAt, groupIds }: Listed) =>
  unaccountedFor(db, { id: leaver.id, departedAt }, 'group', groupIds);

/** One that cannot be read must move all the same. */
async function readGroup(wecom: WeComApi, id: string): Promise<WeComGroup[]> {
  try {
    const group = await wecom.getGroup(id);
    return group ? [group] : [];
  } catch (error) {
    if (isUnreadable(error)) return [{ id, name: '', owner: '', members: [], customers: [] }];
    throw error;
  }
}

async function addToGroupBatch(
  tx: Transaction,
  listed: Listed,
  groups: WeComGroup[],
  alongside: Listed[],
  now: Date,
): Promise<Batch | null> {
  const { leaver, departedAt } = listed;
  await lockMembers(tx, [leaver.id]);
  const needed = new Set(await unaccounted(tx, listed));
  const news = groups.filter(({ id }) => needed.has(id));
  if (news.length === 0) return null;

  await saveLeaversGroups(tx, leaver.id, news, now);
  const fields = { kind: 'groups', route: 'resigned', departedAt, createdBy: SYSTEM.name } as const;
  const batch =
    (await openBatchesOf(tx, leaver.id)).find(
      ({ kind, route }) => kind === fields.kind && route === fields.route,
    ) ?? (await createBatch(tx, leaver, fields, await approvalCauseOf(tx, listed, alongside, now), now));
  await insertTransfers(
    tx,
    batch,
    news.map(({ id }) => id),
    false,
    now,
  );
  await wake(tx, 'batch', [batch.id]);
  return batch;
}
