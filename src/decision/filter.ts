/** Stage 1: hard conditions, then the first matching rule or the giver's department. Nothing is scored. */
import { leavePeriod } from '../domain/calendar.js';
import type { Candidate, Field, HardObstacle, Situation, Subject } from '../domain/decision.js';
import { ATTRIBUTES, type Attribute, type Rule } from '../domain/policy.js';
import { contenderOf, fold, indexBy, type Contender } from './contender.js';

type Moment = Pick<Situation, 'policy' | 'at' | 'takeoverAt' | 'giver'>;

export function hardObstacle(
  situation: Moment,
  candidate: Candidate,
  subject?: Pick<Subject, 'failed'>,
): HardObstacle | null {
  if (candidate.id === situation.giver.id) return 'is_giver';
  if (candidate.status !== 'active') return 'inactive';
  if (!candidate.canServe) return 'cannot_serve';
  if (!candidate.accepting) return 'not_accepting';
  if (candidate.suspended) return 'suspended';
  if (isOnLeave(situation, candidate)) return 'on_leave';
  if (subject?.failed.includes(candidate.id)) return 'already_failed';
  return null;
}

function isOnLeave({ policy, at, takeoverAt }: Moment, candidate: Candidate): boolean {
  return candidate.leave.some((leave) => {
    const { from, to } = leavePeriod(leave, policy.timeZone);
    return [new Date(at), new Date(takeoverAt)].some((moment) => from <= moment && moment < to);
  });
}

/** The members who survive this stage for one subject. */
export function fieldOf(situation: Situation, subject: Subject): { field: Field; members: Candidate[] } {
  const { field, contenders } = new Filter(situation, situation.members.map(contenderOf)).survivors(subject);
  return { field, members: contenders.map(({ member }) => member) };
}

export interface Survivors {
  field: Field;
  contenders: Contender[];
}

interface Condition {
  key: Attribute | 'tags';
  accepted: Set<string>;
}

interface PreparedRule {
  name: string;
  conditions: Condition[];
  same: Attribute[];
  /** Before `same` narrows them. */
  receivers: Contender[];
  /** After it, by the values that it compared. */
  narrowed: Map<string, Contender[]>;
}

/** Works out once whatever does not depend on the subject, since a batch asks thousands of times. */
export class Filter {
  /** Those who pass every hard condition that is the same for all subjects. */
  readonly eligible: Contender[];
  private readonly parents: Map<number, number | null>;
  private readonly byDepartment: Map<number, Contender[]>;
  private readonly rules: PreparedRule[];
  /** Where to look when no rule matches, nearest first. */
  private readonly homeDepartments: number[];

  constructor(situation: Situation, contenders: Contender[]) {
    const { policy, giver, departments } = situation;
    this.eligible = contenders.filter(({ member }) => hardObstacle(situation, member) === null);
    this.parents = new Map(departments.map(({ id, parentId }) => [id, parentId]));
    this.byDepartment = indexBy(this.eligible, ({ member }) => this.withAncestors(member.departments));
    this.rules = policy.rules.map((rule) => this.prepare(rule));
    this.homeDepartments =
      policy.receivers === 'department' ? [...this.withAncestors(giver.departments.slice(0, 1))] : [];
  }

  survivors(subject: Subject): Survivors {
    const rule = this.ruleFor(subject);
    if (rule) {
      return { field: { by: 'rule', rule: rule.name }, contenders: untried(narrow(rule, subject), subject) };
    }
    for (const department of this.homeDepartments) {
      const contenders = untried(this.byDepartment.get(department) ?? [], subject);
      if (contenders.length > 0) return { field: { by: 'department', department }, contenders };
    }
    return { field: { by: 'corp' }, contenders: untried(this.eligible, subject) };
  }

  /** The attribute for which `same` leaves out a contender whom the subject's rule would otherwise take. */
  mismatch(contender: Contender, subject: Subject): Attribute | null {
    const rule = this.ruleFor(subject);
    if (!rule?.receivers.includes(contender)) return null;
    return rule.same.find((attribute) => covering([contender], attribute, subject).length === 0) ?? null;
  }

  private ruleFor(subject: Subject): PreparedRule | undefined {
    const tags = subject.tags.map(fold);
    const meets = ({ key, accepted }: Condition) =>
      key === 'tags' ? tags.some((tag) => accepted.has(tag)) : accepted.has(fold(subject[key] ?? ''));
    return this.rules.find(({ conditions }) => conditions.every(meets));
  }

  private prepare({ name, when, to: { members = [], departments = [], same = [] } }: Rule): PreparedRule {
    const conditions = [...ATTRIBUTES, 'tags' as const]
      .map((key) => ({ key, accepted: new Set(when[key]?.map(fold)) }))
      .filter(({ accepted }) => accepted.size > 0);
    const userids = new Set(members.map(fold));
    const staff = new Set(departments.flatMap((id) => this.byDepartment.get(id) ?? []));
    const takesAnyone = members.length === 0 && departments.length === 0;
    const receivers = this.eligible.filter(
      (contender) => takesAnyone || staff.has(contender) || userids.has(fold(contender.member.userid)),
    );
    return { name, conditions, same, receivers, narrowed: new Map() };
  }

  /** A set visits what is added while it is iterated, and each id once, so a loop in the tree ends too. */
  private withAncestors(departments: number[]): Set<number> {
    const lineage = new Set(departments);
    for (const id of lineage) lineage.add(this.parents.get(id) ?? id);
    return lineage;
  }
}

function narrow({ same, receivers, narrowed }: PreparedRule, subject: Subject): Contender[] {
  let key = '';
  let contenders = receivers;
  // Each step is kept, so that subjects who share only a region still share that part of the work.
  for (const attribute of same) {
    key += JSON.stringify(subject[attribute]);
    contenders = narrowed.get(key) ?? covering(contenders, attribute, subject);
    narrowed.set(key, contenders);
  }
  return contenders;
}

/** An attribute that is not known of the subject excludes nobody. */
function covering(contenders: Contender[], attribute: Attribute, subject: Subject): Contender[] {
  const value = fold(subject[attribute] ?? '');
  return value ? contenders.filter(({ covers }) => covers[attribute].has(value)) : contenders;
}

const untried = (contenders: Contender[], { failed }: Subject): Contender[] =>
  failed.length === 0 ? contenders : contenders.filter(({ member }) => !failed.includes(member.id));
