/** What a hand-over would do. It runs the real decision on a snapshot that cannot be written. */
import { decide } from '../decision/decide.js';
import type { Assignment, Candidate, Decision, Situation, Subject } from '../domain/decision.js';
import type { HandoverRequest, Preview } from '../domain/handover.js';
import type { Policy } from '../domain/policy.js';
import { byId, distinct, groupBy, idsOf } from '../domain/sets.js';
import { holdingKindOf, type Batch, type Route, type Skipped } from '../domain/transfer.js';
import { findBatch, openBatchesOf } from '../store/batches.js';
import type { Queryable } from '../store/database.js';
import { customersInGroups } from '../store/facts.js';
import { currentPolicy } from '../store/policies.js';
import { pacesOf } from '../store/queues.js';
import { undecidedTransfers } from '../store/transfers.js';
import { stageOf } from './batches.js';
import { readStaleActiveChats } from './deciding/activeChats.js';
import { occasionOf, questionsOf } from './deciding/assign.js';
import { loadSituation, loadSubjects, type Occasion, type Question } from './deciding/situation.js';
import { notFound } from './refuse.js';
import { WECOM_DAILY_LIMIT, wecomRooms } from './sending/dailyLimits.js';
import { forecastShards } from './sending/forecast.js';
import type { Services } from './services.js';
import { checkSelection, overCaps, partiesOf } from './upFrontCheck.js';

export interface PreviewRequest extends Omit<HandoverRequest, 'message' | 'note' | 'consent'> {
  route: Route;
  /** A draft, in place of the saved policy. */
  policy: Policy | null;
}

interface Case {
  occasion: Occasion;
  questions: Question[];
  skipped: Skipped[];
  /** For a leaver's groups: their customers, whom the real run decides first. */
  customersFirst?: Case;
}

export const previewHandover = (services: Services, request: PreviewRequest): Promise<Preview> =>
  preview(services, request.policy, async (db, policy, now) => {
    const { kind, route, selection } = request;
    const { giver, receiver } = await partiesOf(db, request);
    const isDeparture = route === 'resigned' && selection.by === 'all' && !receiver;
    const awaitingApproval = (isDeparture ? await openBatchesOf(db, giver.id) : []).find(
      (batch) => batch.route === route && batch.gate !== null && holdingKindOf(batch) === kind,
    );
    if (awaitingApproval) return caseOfBatch(db, awaitingApproval, policy, now);

    const { sendAt } = stageOf({ ...request, needsConsent: false }, null, policy, now);
    const caseOf = async (occasion: Occasion) => ({
      occasion,
      ...(await checkSelection(db, occasion, { ...request, receiver })),
    });
    const occasion = { kind, giverId: giver.id, batchId: null, policy, now, sendAt };
    const customersFirst =
      isDeparture && kind === 'group' ? await caseOf({ ...occasion, kind: 'customer' }) : undefined;
    return { ...(await caseOf(occasion)), customersFirst };
  });

/** What is still undecided of a batch, as if it were approved now. */
export const previewBatch = (services: Services, batchId: number, draft: Policy | null): Promise<Preview> =>
  preview(services, draft, async (db, policy, now) => {
    const batch = await findBatch(db, batchId);
    if (!batch) throw notFound('no_such_batch');
    return caseOfBatch(db, batch, policy, now);
  });

async function caseOfBatch(db: Queryable, batch: Batch, policy: Policy, now: Date): Promise<Case> {
  const { sendAt } = batch.gate ? stageOf({ ...batch, needsConsent: false }, null, policy, now) : batch;
  const occasion = occasionOf({ ...batch, sendAt }, policy, now);
  const questions = await questionsOf(db, occasion, await undecidedTransfers(db, batch.id, now));
  return { occasion, questions, skipped: [] };
}

async function preview(
  services: Services,
  draft: Policy | null,
  caseOf: (db: Queryable, policy: Policy, now: Date) => Promise<Case>,
): Promise<Preview> {
  const policy = draft ?? (await currentPolicy(services.db));
  const activeChats = await readStaleActiveChats(services, policy);
  return services.db.snapshot(async (db) => {
    const asked = await caseOf(db, policy, services.clock.now());
    const { occasion, skipped } = asked;
    const { situation, assignments: decided } = await decideCase(db, asked, activeChats);
    // A new request leaves out what its named receiver has no room for; in a batch, a person is asked.
    const isNew = occasion.batchId === null;
    const assignments = isNew ? decided.filter(({ basis }) => basis.by !== 'blocked') : decided;

    const shares = groupBy(assignments, ({ receiverId }) => receiverId);
    const receivers = situation.members.flatMap((member) => {
      const share = shares.get(member.id);
      return share ? { member, share } : [];
    });
    return {
      kind: occasion.kind,
      giverId: occasion.giverId,
      assignments,
      receivers: receivers.map(({ member: { id, load }, share }) => ({
        memberId: id,
        gets: share.length,
        before: load.holding,
        after: load.holding + share.length,
      })),
      ...(await forecast(db, situation, receivers)),
      skipped: isNew ? [...skipped, ...overCaps(decided, occasion)] : skipped,
    };
  });
}

/** What the real run would have stored before it decides is put into the facts instead. */
async function decideCase(
  db: Queryable,
  { occasion, questions, customersFirst }: Case,
  activeChats: Map<number, number | null>,
): Promise<Decision & { situation: Situation }> {
  const earlier = customersFirst && (await decideCase(db, customersFirst, activeChats));
  const rotation = byId(earlier?.rotation ?? []);
  const situation = await loadSituation(db, occasion, questions);
  for (const member of situation.members) {
    if (activeChats.has(member.id)) member.activeChats = activeChats.get(member.id) ?? null;
    member.rotation = rotation.get(member.id)?.rotation ?? member.rotation;
  }
  const subjects = await loadSubjects(db, occasion, questions);
  return {
    situation,
    ...decide(situation, earlier ? await withReceiversOf(db, subjects, earlier.assignments) : subjects),
  };
}

async function withReceiversOf(
  db: Queryable,
  groups: Subject[],
  customers: Assignment[],
): Promise<Subject[]> {
  const receiverOf = new Map(customers.map(({ subject, receiverId }) => [subject.id, receiverId]));
  const inGroup = byId(await customersInGroups(db, idsOf(groups)));
  return groups.map((group) => {
    const receivers = inGroup.get(group.id)?.customerIds.map((id) => receiverOf.get(id)) ?? [];
    return { ...group, relatedTo: distinct([...group.relatedTo, ...receivers]) };
  });
}

async function forecast(
  db: Queryable,
  { kind, giver, policy, at }: Situation,
  receivers: { member: Candidate; share: Assignment[] }[],
) {
  const from = new Date(at);
  const paces = byId(await pacesOf(db, [giver.id, ...receivers.map(({ member }) => member.id)]));
  const limit = WECOM_DAILY_LIMIT[kind];
  const room = (await wecomRooms(db, 'giver', [giver.id], kind, from)).get(giver.id);
  return forecastShards(
    from,
    { pace: paces.get(giver.id) ?? {}, dailyCap: limit, dailyUsed: room ? limit - room.left : 0 },
    receivers.map(({ member, share }) => ({
      pace: paces.get(member.id) ?? {},
      count: share.length,
      dailyCap: Math.min(limit, share[0]?.subject.named?.overrideCaps ? Infinity : member.caps.daily),
      dailyUsed: member.load.daily,
    })),
    policy,
  );
}
