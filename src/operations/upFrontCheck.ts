/** Which of the customers or groups that a request selects can move, and why the others cannot. */
import { after } from '../domain/clock.js';
import type { Assignment, Subject } from '../domain/decision.js';
import type { HandoverRequest, Selection } from '../domain/handover.js';
import type { Member } from '../domain/member.js';
import { ATTRIBUTES } from '../domain/policy.js';
import { invalidField } from '../domain/refusal.js';
import type { PlainProblem, Route, Skipped } from '../domain/transfer.js';
import { ON_JOB_LIMIT } from '../domain/wecomRules.js';
import { problemText } from '../messages/transfer.js';
import type { Queryable } from '../store/database.js';
import { holdingsOf, type Holding } from '../store/facts.js';
import { loadSubjects, type Occasion, type Question } from './deciding/situation.js';
import { knownMember } from './knownMember.js';
import { invalid } from './refuse.js';

export async function partiesOf(db: Queryable, { from, to }: Pick<HandoverRequest, 'from' | 'to'>) {
  const giver = await knownMember(db, from, 'from');
  const receiver = to === null ? null : await knownMember(db, to, 'to');
  if (receiver?.id === giver.id) throw invalid('to', 'same_member');
  return { giver, receiver };
}

interface Asked extends Pick<HandoverRequest, 'selection' | 'overrideCaps'> {
  route: Route;
  receiver: Member | null;
}

export async function checkSelection(
  db: Queryable,
  occasion: Occasion,
  { selection, route, receiver, overrideCaps }: Asked,
): Promise<{ questions: Question[]; skipped: Skipped[] }> {
  const named = selection.by === 'ids' ? [...new Set(selection.ids)] : null;
  const holdings = await holdingsOf(db, {
    kind: occasion.kind,
    ownerId: occasion.giverId,
    only: named,
    onJobSince: after(occasion.now, -ON_JOB_LIMIT.windowMs),
  });
  const selected = selection.by === 'filter' ? await matching(db, occasion, holdings, selection) : holdings;
  const owned = new Set(holdings.map(({ subject }) => subject));
  const problems = [
    ...(named ?? []).map((subject) => ({
      subject,
      code: owned.has(subject) ? null : ('not_givers' as const),
    })),
    ...selected.map((holding) => ({ subject: holding.subject, code: problemOf(holding, route) })),
  ];
  const movable = selected.filter((holding) => !problemOf(holding, route));
  return {
    questions: movable.map(({ subject }) => ({
      id: subject,
      failed: [],
      mayOffer: movable.length <= occasion.policy.grab.maxBatch,
      named: receiver && { memberId: receiver.id, how: 'named', overrideCaps },
    })),
    skipped: problems.flatMap(({ subject, code }) => (code ? { subject, problem: { code } } : [])),
  };
}

function problemOf({ isMoving, hasLeft, onJobTransfers }: Holding, route: Route): PlainProblem | null {
  if (isMoving) return 'already_moving';
  if (hasLeft) return 'customer_left';
  return route === 'on_job' && onJobTransfers >= ON_JOB_LIMIT.transfers ? 'on_job_limit' : null;
}

async function matching(
  db: Queryable,
  occasion: Occasion,
  holdings: Holding[],
  filter: Selection & { by: 'filter' },
) {
  const questions = holdings.map(({ subject }) => ({
    id: subject,
    failed: [],
    mayOffer: false,
    named: null,
  }));
  const subjects = await loadSubjects(db, occasion, questions);
  const same = (wanted: string, value: string | null) => wanted.toLowerCase() === value?.toLowerCase();
  const matches = (subject: Subject) =>
    (filter.tags.length === 0 || filter.tags.some((tag) => subject.tags.some((own) => same(tag, own)))) &&
    ATTRIBUTES.every(
      (key) => filter.attributes[key] === undefined || same(filter.attributes[key], subject[key]),
    );
  const ids = new Set(subjects.filter(matches).map(({ id }) => id));
  return holdings.filter(({ subject }) => ids.has(subject));
}

/** What a named receiver has no room for. One who cannot receive at all makes the request a bad one. */
export function overCaps(assignments: Assignment[], { kind }: Occasion): Skipped[] {
  return assignments.flatMap(({ subject, basis }) => {
    if (basis.by !== 'blocked') return [];
    const problem = { code: 'receiver_blocked' as const, obstacle: basis.obstacle };
    if (basis.obstacle.code !== 'cap') throw invalidField('to', problem.code, problemText(problem, kind));
    return { subject: subject.id, problem };
  });
}
