/** What a hand-over would do. It runs the real decision on a snapshot that cannot be written. */
import { decide } from '../decision/decide.js';
import type { HandoverRequest, Preview } from '../domain/handover.js';
import type { Policy } from '../domain/policy.js';
import { byId, groupBy } from '../domain/sets.js';
import type { Route, Skipped } from '../domain/transfer.js';
import { GROUPS_PER_DAY } from '../domain/wecomRules.js';
import { findBatch } from '../store/batches.js';
import type { Queryable } from '../store/database.js';
import { currentPolicy } from '../store/policies.js';
import { pacesOf } from '../store/queues.js';
import { undecidedTransfers } from '../store/transfers.js';
import { stageOf } from './batches.js';
import { readStaleActiveChats } from './deciding/activeChats.js';
import { occasionOf, questionsOf } from './deciding/assign.js';
import { loadSituation, loadSubjects, type Occasion, type Question } from './deciding/situation.js';
import { notFound } from './refuse.js';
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
}

export const previewHandover = (services: Services, request: PreviewRequest): Promise<Preview> =>
  preview(services, request.policy, async (db, policy, now) => {
    const { giver, receiver } = await partiesOf(db, request);
    const { sendAt } = stageOf({ ...request, needsConsent: false }, null, policy, now);
    const occasion = { kind: request.kind, giverId: giver.id, batchId: null, policy, now, sendAt };
    return { occasion, ...(await checkSelection(db, occasion, { ...request, receiver })) };
  });

/** What is still undecided of a batch, as if it were approved now. */
export const previewBatch = (services: Services, batchId: number, draft: Policy | null): Promise<Preview> =>
  preview(services, draft, async (db, policy, now) => {
    const batch = await findBatch(db, batchId);
    if (!batch) throw notFound('no_such_batch');
    const { sendAt } = batch.gate ? stageOf({ ...batch, needsConsent: false }, null, policy, now) : batch;
    const occasion = occasionOf({ ...batch, sendAt }, policy, now);
    const questions = await questionsOf(db, occasion, await undecidedTransfers(db, batchId, now));
    return { occasion, questions, skipped: [] };
  });

async function preview(
  services: Services,
  draft: Policy | null,
  caseOf: (db: Queryable, policy: Policy, now: Date) => Promise<Case>,
): Promise<Preview> {
  const policy = draft ?? (await currentPolicy(services.db));
  const activeChats = await readStaleActiveChats(services, policy);
  return services.db.snapshot(async (db) => {
    const { occasion, questions, skipped } = await caseOf(db, policy, services.clock.now());
    const situation = await loadSituation(db, occasion, questions);
    for (const member of situation.members) {
      if (activeChats.has(member.id)) member.activeChats = activeChats.get(member.id) ?? null;
    }
    const decided = decide(situation, await loadSubjects(db, occasion, questions)).assignments;
    // A new request leaves out what its named receiver has no room for; in a batch, a person is asked.
    const isNew = occasion.batchId === null;
    const assignments = isNew ? decided.filter(({ basis }) => basis.by !== 'blocked') : decided;

    const shares = groupBy(assignments, ({ receiverId }) => receiverId);
    const receivers = situation.members.flatMap((member) => {
      const share = shares.get(member.id);
      return share ? { member, gets: share.length, overridden: share[0].subject.named?.overrideCaps } : [];
    });
    const paces = byId(await pacesOf(db, [occasion.giverId, ...receivers.map(({ member }) => member.id)]));
    const wecomCap = occasion.kind === 'group' ? GROUPS_PER_DAY : Infinity;
    const forecast = forecastShards(
      new Date(situation.at),
      { ...paces.get(occasion.giverId), dailyCap: wecomCap },
      receivers.map(({ member, gets, overridden }) => ({
        pace: paces.get(member.id) ?? {},
        count: gets,
        dailyCap: Math.min(wecomCap, overridden ? Infinity : member.caps.daily),
        dailyUsed: member.load.daily,
      })),
      policy,
    );
    return {
      kind: occasion.kind,
      giverId: occasion.giverId,
      assignments,
      receivers: receivers.map(({ member: { id, load }, gets }) => ({
        memberId: id,
        gets,
        before: load.holding,
        after: load.holding + gets,
      })),
      ...forecast,
      skipped: isNew ? [...skipped, ...overCaps(decided, occasion)] : skipped,
    };
  });
}
