/** Reads single customers and groups afresh, and files for a person what differs. It changes no owner. */
import { isDeepStrictEqual } from 'node:util';
import { SYSTEM } from '../../domain/actor.js';
import { distinct, groupBy } from '../../domain/sets.js';
import type { HoldingKind } from '../../domain/transfer.js';
import type { Due } from '../../domain/workflows.js';
import { countCheckFailure, deleteChecks, nextChecks } from '../../store/corp/checkpoint.js';
import { awaitedInInbox, standingReviews, type Difference } from '../../store/corp/findings.js';
import { addGroupsIfUnknown, saveGroupDetails } from '../../store/corp/groups.js';
import { saveProfiles } from '../../store/corp/profiles.js';
import { addProgress, type Reconciliation } from '../../store/corp/reconciliations.js';
import type { Transaction } from '../../store/database.js';
import { closeReviews, fileReviews, type NewReview } from '../../store/reviews.js';
import { isUnreadable } from '../../wecom/api.js';
import { groupDiffers } from '../corp/groups.js';
import { movesOf } from '../corp/moves.js';
import { profileOf } from '../corp/profile.js';
import { actOnCustomers, type CustomerReading } from '../corp/readCustomers.js';
import { actOnGroups, groupOwners, type GroupReading } from '../corp/readGroups.js';
import { differenceKey, type Settled } from '../corp/reads.js';
import type { Services } from '../services.js';
import { dueAgain, MAX_FAILURES } from './patience.js';
import { stillRunning, type RunInput } from './runs.js';

const CHECKS_PER_STEP = 500;

type Finding = Pick<NewReview, 'customer' | 'group' | 'memberId'> & { evidence: Difference };

/** A subject, and what differs about it if anything does. */
type Verdict = [subject: string, finding: Finding | null];

const ascending = (ids: number[]) => ids.toSorted((a, b) => a - b);

function judgeCustomer(reading: CustomerReading, run: Reconciliation): Verdict {
  const { id, owners } = reading.standing;
  // A relation made during the run has its event on the way. If that is lost, the next run finds it.
  const moves = movesOf(reading).moves.filter(({ to }) => (to?.relation.createdAt ?? 0) <= run.startedAt);
  const [first] = moves;
  if (!first) return [id, null];
  const ours = owners.map(({ memberId }) => memberId);
  const kept = ours.filter((memberId) => !moves.some(({ from }) => from?.id === memberId));
  const wecom = ascending([...kept, ...distinct(moves.map(({ to }) => to?.member.id))]);
  const memberId = (first.from ?? first.to?.member)?.id ?? null;
  return [id, { customer: id, memberId, evidence: { subject: id, ours, wecom } }];
}

function judgeGroup(reading: GroupReading): Verdict {
  const { id, moving, ownerId } = reading.standing;
  if (moving || !groupDiffers(reading)) return [id, null];
  const { ours, wecom } = groupOwners(reading);
  const evidence = { subject: id, ours: distinct([ours]), wecom: distinct([wecom]) };
  const named =
    ownerId === null ? { evidence: { ...evidence, groupName: reading.seen?.name } } : { group: id, evidence };
  return [id, { ...named, memberId: ours ?? wecom }];
}

const sides = ({ ours, wecom }: Difference) => [ours, wecom];

/** Files what differs, unless a person has dismissed just that, and closes what no longer does. */
async function fileDifferences(
  tx: Transaction,
  kind: HoldingKind,
  verdicts: Verdict[],
  now: Date,
): Promise<number> {
  const keyOf = (subject: string) => differenceKey(kind, subject);
  const agreed = verdicts.filter(([, finding]) => !finding).map(([subject]) => keyOf(subject));
  await closeReviews(tx, agreed, { by: SYSTEM, action: 'obsolete' }, now);

  const found = verdicts.flatMap(([subject, finding]) =>
    finding ? [{ ...finding, key: keyOf(subject) }] : [],
  );
  const awaited = new Set(
    await awaitedInInbox(
      tx,
      kind,
      found.map(({ evidence }) => evidence.subject),
    ),
  );
  const standing = await standingReviews<Difference>(
    tx,
    found.map(({ key }) => key),
  );
  const reviews = found.filter(({ key, evidence }) => {
    const last = standing.get(key);
    const dismissed = last?.dismissed && isDeepStrictEqual(sides(last.evidence), sides(evidence));
    return !dismissed && !awaited.has(evidence.subject);
  });
  return fileReviews(
    tx,
    reviews.map((review) => ({ ...review, kind: `${kind}_difference` })),
    now,
  );
}

async function settle(
  tx: Transaction,
  run: Reconciliation,
  kind: HoldingKind,
  verdicts: Verdict[],
  now: Date,
) {
  const differences = await fileDifferences(tx, kind, verdicts, now);
  const checked = await deleteChecks(
    tx,
    run.id,
    kind,
    verdicts.map(([subject]) => subject),
  );
  await addProgress(tx, run.id, { differences, groups: kind === 'group' ? checked : 0 });
  return [];
}

type Checker = (services: Services, run: Reconciliation, ids: string[]) => Promise<Settled<never>>;

const CHECKERS: Record<HoldingKind, Checker> = {
  customer: (services, run, ids) =>
    actOnCustomers(services, ids, async (tx, readings) => {
      await saveProfiles(
        tx,
        readings.flatMap(({ customer, relations }) => (customer ? profileOf(customer, relations) : [])),
      );
      return settle(
        tx,
        run,
        'customer',
        readings.map((reading) => judgeCustomer(reading, run)),
        services.clock.now(),
      );
    }),

  group: (services, run, ids) =>
    actOnGroups(services, ids, async (tx, readings) => {
      const now = services.clock.now();
      const groups = readings.flatMap(({ seen }) => seen ?? []);
      if (run.firstCopy) await addGroupsIfUnknown(tx, groups, now);
      await saveGroupDetails(tx, groups);
      const verdicts = readings.map((reading): Verdict =>
        run.firstCopy ? [reading.standing.id, null] : judgeGroup(reading),
      );
      return settle(tx, run, 'group', verdicts, now);
    }),
};

/** A failed read files nothing and closes nothing. Returns for how long WeCom takes no more calls. */
async function check(
  services: Services,
  run: Reconciliation,
  kind: HoldingKind,
  ids: string[],
): Promise<number> {
  const setbacks = [...(await CHECKERS[kind](services, run, ids)).setbacks].map(([subject, setback]) => ({
    subject,
    hopeless: isUnreadable(setback),
    blockedMs: setback === 'stale' ? 0 : (setback.retryAfterMs ?? 0),
  }));
  const subjects = (wanted: typeof setbacks) => wanted.map(({ subject }) => subject);
  await services.db.transaction(async (tx) => {
    await countCheckFailure(tx, run.id, kind, subjects(setbacks.filter(({ blockedMs }) => blockedMs === 0)));
    const unread = await deleteChecks(
      tx,
      run.id,
      kind,
      subjects(setbacks.filter(({ hopeless }) => hopeless)),
    );
    await addProgress(tx, run.id, { unread });
  });
  return Math.max(0, ...setbacks.map(({ blockedMs }) => blockedMs));
}

export async function checkReconciliationSubjects(services: Services, { id }: RunInput): Promise<Due> {
  const run = await stillRunning(services, id);
  if (run?.stage !== 'checking') return { inMs: null };
  const checks = await nextChecks(services.db, id, MAX_FAILURES, CHECKS_PER_STEP);
  const blocks = await Promise.all(
    [...groupBy(checks, ({ kind }) => kind)].map(([kind, some]) =>
      check(
        services,
        run,
        kind,
        some.map(({ subject }) => subject),
      ),
    ),
  );
  return dueAgain(services.db, id, 'checks', Math.max(0, ...blocks));
}
