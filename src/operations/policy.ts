/** Every change of the policy is a new version. */
import mergePatch from 'json-merge-patch';
import { z } from 'zod';
import { fold } from '../decision/contender.js';
import type { Actor } from '../domain/actor.js';
import { policySchema, type Policy } from '../domain/policy.js';
import { Refusal } from '../domain/refusal.js';
import { byId } from '../domain/sets.js';
import type { Text } from '../domain/text.js';
import { useridKey } from '../domain/wecomRules.js';
import {
  formInChinese,
  memberHasLeft,
  policyRefused,
  unknownPolicyKey,
  unknownPolicyVersion,
  unknownTag,
  unknownTagGroup,
} from '../messages/policy.js';
import { unknownDepartment } from '../messages/records.js';
import { unknownMember } from '../messages/requests.js';
import { audit } from '../store/audit.js';
import { listTags } from '../store/customerRecords.js';
import type { Queryable, Transaction } from '../store/database.js';
import { findMembers, listDepartments } from '../store/members.js';
import { SINGLETON, wake, wakeAllOpen } from '../store/outbox.js';
import { currentPolicy } from '../store/policies.js';
import {
  addPolicyVersion,
  findPolicyVersion,
  latestPolicyVersion,
  lockPolicy,
  type PolicyVersion,
} from '../store/policyVersions.js';
import type { Services } from './services.js';

export type PolicyPatch = Record<string, unknown>;

type Path = PropertyKey[];

interface Fault {
  path: Path;
  cause: Text;
}

const MAX_FAULTS = 50;

/** At one of these keys the merge would stop without a word and drop the rest of the patch. */
const UNMERGEABLE_KEYS = ['__proto__', 'constructor', 'prototype'];

/** The saved policy with the patch merged in, checked but not saved. */
export async function draftPolicy(db: Queryable, patch: PolicyPatch): Promise<Policy> {
  // These stand beside the settings in a reply, which may be sent back whole.
  const { version, author, authorName, createdAt, ...settings } = patch;
  refuseIfAny(unmergeable(settings, []));
  const saved = await currentPolicy(db);
  const merged: unknown = mergePatch.apply(structuredClone(saved), settings);
  refuseIfAny(schemaFaults(merged));
  const draft = policySchema.parse(merged);
  refuseIfAny(await unknownNames(db, draft, saved));
  return draft;
}

export const patchPolicy = (services: Services, actor: Actor, patch: PolicyPatch) =>
  saveVersion(services, actor, { action: 'policy.changed' }, (tx) => draftPolicy(tx, patch));

/** What the version names was checked when it was saved, and who has left since receives nobody. */
export const restorePolicy = (services: Services, actor: Actor, version: number) =>
  saveVersion(
    services,
    actor,
    { action: 'policy.restored', detail: { restored: version } },
    async (tx) => (await readPolicyVersion(tx, version)).policy,
  );

export async function readPolicyVersion(db: Queryable, version: number): Promise<PolicyVersion> {
  const saved = await findPolicyVersion(db, version);
  if (!saved) throw new Refusal('not_found', 'unknown_policy_version', unknownPolicyVersion(version));
  return saved;
}

const saveVersion = (
  { db, clock }: Services,
  actor: Actor,
  { action, detail }: { action: string; detail?: object },
  next: (tx: Transaction) => Promise<Policy>,
): Promise<PolicyVersion> =>
  db.transaction(async (tx) => {
    await lockPolicy(tx);
    const now = clock.now();
    await addPolicyVersion(tx, await next(tx), actor.name, now);
    const saved = await latestPolicyVersion(tx);
    await wakeAllOpen(tx);
    await wake(tx, 'schedules', SINGLETON);
    await audit(
      tx,
      actor,
      { action, subjects: ['policy'], detail: { ...detail, version: saved.version } },
      now,
    );
    return saved;
  });

function refuseIfAny(faults: Fault[]): void {
  const details = faults
    .slice(0, MAX_FAULTS)
    .map(({ path, cause }) => ({ field: z.core.toDotPath(path), text: cause }));
  const [first] = details;
  if (first) throw new Refusal('invalid', 'invalid_policy', policyRefused(first.field, first.text), details);
}

function unmergeable(value: unknown, path: Path): Fault[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    UNMERGEABLE_KEYS.includes(key)
      ? [{ path: [...path, key], cause: unknownPolicyKey }]
      : unmergeable(inner, [...path, key]),
  );
}

function schemaFaults(merged: unknown): Fault[] {
  const english = policySchema.safeParse(merged).error?.issues ?? [];
  const chinese = policySchema.safeParse(merged, { error: z.locales.zhCN().localeError }).error?.issues ?? [];
  return english.flatMap((issue, index) => {
    const { path, message } = issue;
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({ path: [...path, key], cause: unknownPolicyKey }));
    }
    const translated = chinese[index]?.message ?? message;
    const zh = translated === message ? formInChinese(String(path.at(-1))) : translated;
    return [{ path, cause: { zh, en: message } }];
  });
}

/** Where a policy names something that exists outside it. */
function namesIn({ rules, tagGroups }: Policy) {
  const inRules = <Name>(place: Path, listOf: (rule: Policy['rules'][number]) => Name[] | undefined) =>
    rules.flatMap((rule, ruleIndex) =>
      (listOf(rule) ?? []).map((name, index) => ({ name, path: ['rules', ruleIndex, ...place, index] })),
    );
  return {
    members: inRules(['to', 'members'], (rule) => rule.to.members),
    departments: inRules(['to', 'departments'], (rule) => rule.to.departments),
    tags: inRules(['when', 'tags'], (rule) => rule.when.tags),
    tagGroups: Object.keys(tagGroups).map((name) => ({ name, path: ['tagGroups', name] })),
  };
}

/** What the saved policy names already is let be: a member who left since must not block other changes. */
async function unknownNames(db: Queryable, draft: Policy, saved: Policy): Promise<Fault[]> {
  const [named, before] = [namesIn(draft), namesIn(saved)];
  const userids = named.members.map(({ name }) => name);
  const members = await findMembers(db, userids);
  const departments = byId(await listDepartments(db));
  const tags = await listTags(db);
  const tagNames = new Set(tags.map((tag) => fold(tag.name)));
  const groupNames = new Set(tags.map((tag) => tag.group));

  function check<Name>(
    now: { name: Name; path: Path }[],
    earlier: typeof now,
    fault: (name: Name) => Text | null,
  ) {
    const old = new Set(earlier.map(({ name }) => name));
    return now.flatMap(({ name, path }) => {
      const cause = old.has(name) ? null : fault(name);
      return cause ? [{ path, cause }] : [];
    });
  }
  return [
    ...check(named.members, before.members, (userid) => {
      const member = members.get(useridKey(userid));
      if (!member) return unknownMember(userid);
      return member.status === 'departed' ? memberHasLeft(userid) : null;
    }),
    ...check(named.departments, before.departments, (id) =>
      departments.has(id) ? null : unknownDepartment(id),
    ),
    ...check(named.tags, before.tags, (name) => (tagNames.has(fold(name)) ? null : unknownTag(name))),
    ...check(named.tagGroups, before.tagGroups, (name) =>
      groupNames.has(name) ? null : unknownTagGroup(name),
    ),
  ];
}
