/** Gathers what the decision module needs. The real run and the preview both come through here. */
import { dayAround, nextOpening } from '../../domain/calendar.js';
import { after, latest } from '../../domain/clock.js';
import { effectiveAttributes } from '../../domain/customer.js';
import type { Candidate, Situation, Subject } from '../../domain/decision.js';
import type { Member } from '../../domain/member.js';
import type { Caps, Policy } from '../../domain/policy.js';
import { byId, idsOf } from '../../domain/sets.js';
import { supervisorOf } from '../../domain/supervisor.js';
import type { HoldingKind } from '../../domain/transfer.js';
import { TAKEOVER_DELAY_MS } from '../../domain/wecomRules.js';
import type { Queryable } from '../../store/database.js';
import { customerFacts, groupFacts, loadsOf, tagsInUse } from '../../store/facts.js';
import { getMember, getMembers, listDepartments, membersNotDeparted } from '../../store/members.js';

export interface Occasion {
  kind: HoldingKind;
  giverId: number;
  /** Null for a batch that does not exist yet. */
  batchId: number | null;
  policy: Policy;
  now: Date;
  /** The end of the hold. */
  sendAt: Date | null;
}

/** One customer or group to decide on, with what its transfer knows. */
export type Question = Pick<Subject, 'id' | 'failed' | 'mayOffer' | 'named'>;

const NO_LOAD: Caps = { holding: 0, perBatch: 0, daily: 0 };

export const capsOf = (member: Member, kind: HoldingKind, policy: Policy): Caps =>
  kind === 'group' ? policy.groupCaps : { ...policy.caps, ...member.caps };

export function candidateOf(member: Member, { kind, policy, now }: Occasion, load = NO_LOAD): Candidate {
  const { id, userid, status, departments, canServe, accepting, regions, industries, languages, tiers } =
    member;
  const { leave, weight, closeRate, activeChats, rotation } = member;
  // No spread: it gives each object a shape of its own, which makes a large decision three times slower.
  return {
    id,
    userid,
    status,
    departments,
    canServe,
    accepting,
    regions,
    industries,
    languages,
    tiers,
    leave,
    weight,
    closeRate,
    activeChats,
    rotation,
    suspended: member.suspendedUntil !== null && member.suspendedUntil > now,
    caps: capsOf(member, kind, policy),
    load: {
      holding: load.holding + (kind === 'customer' ? member.holding : 0),
      perBatch: load.perBatch,
      daily: load.daily,
    },
  };
}

/** When sending may begin, and when the receiver would take over. */
export function momentsOf({ kind, policy, now, sendAt }: Occasion): Pick<Situation, 'at' | 'takeoverAt'> {
  const at = nextOpening(latest(now, sendAt), policy.pacing.window, policy.timeZone);
  const takeoverAt = kind === 'customer' ? after(at, TAKEOVER_DELAY_MS) : at;
  return { at: at.toISOString(), takeoverAt: takeoverAt.toISOString() };
}

/** The receivers whom persons named, if the policy has no say in any of the questions. */
function onlyNamedReceivers(questions: Question[]): number[] | null {
  const named = questions.flatMap((question) => question.named?.memberId ?? []);
  return named.length === questions.length ? [...new Set(named)] : null;
}

export async function loadSituation(
  db: Queryable,
  occasion: Occasion,
  questions: Question[],
): Promise<Situation> {
  const { kind, giverId, batchId, policy, now } = occasion;
  const moments = momentsOf(occasion);
  const named = onlyNamedReceivers(questions);
  const members = named ? await getMembers(db, named) : await membersNotDeparted(db);
  const departments = named ? [] : await listDepartments(db);
  const giver = await getMember(db, giverId);
  const day = dayAround(new Date(moments.at), policy.timeZone);
  const loads = byId(await loadsOf(db, kind, batchId, day, now));
  return {
    kind,
    policy,
    ...moments,
    giver: {
      id: giverId,
      departments: giver.departments,
      supervisorId: supervisorOf(giver, members, departments)?.id ?? null,
    },
    departments: departments.map(({ id, parentId }) => ({ id, parentId })),
    members: members.map((member) => candidateOf(member, occasion, loads.get(member.id))),
  };
}

/** In the order of the questions. */
export async function loadSubjects(
  db: Queryable,
  occasion: Occasion,
  questions: Question[],
): Promise<Subject[]> {
  const { kind, giverId, policy } = occasion;
  const facts = byId(await (kind === 'customer' ? customerFacts : groupFacts)(db, idsOf(questions)));
  const allTags = byId(await tagsInUse(db));
  const withoutGiver = (memberIds: number[]) => memberIds.filter((id) => id !== giverId);
  return questions.map(({ id, failed, mayOffer, named }) => {
    const known = facts.get(id);
    if (!known) throw new Error(`The ${kind} ${id} is not stored.`);
    const tags = known.tagIds.flatMap((tagId) => allTags.get(tagId) ?? []);
    return {
      id,
      failed,
      mayOffer,
      named,
      ...effectiveAttributes(known, tags, policy.tagGroups),
      tags: tags.map(({ name }) => name),
      company: known.company,
      knownBy: withoutGiver(known.knownBy),
      relatedTo: withoutGiver(known.relatedTo),
    };
  });
}
