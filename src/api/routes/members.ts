import { z } from 'zod';
import { ROLES } from '../../domain/actor.js';
import { leavePeriod } from '../../domain/calendar.js';
import { MEMBER_STATUSES, SUSPENSION_CAUSES, type Member } from '../../domain/member.js';
import { capsSchema } from '../../domain/policy.js';
import { byId, distinct } from '../../domain/sets.js';
import { notALeaveMoment } from '../../messages/records.js';
import {
  isAccepting,
  MEMBER_LIMITS,
  patchMember,
  setDepartmentAccepting,
  visibleMember,
} from '../../operations/members.js';
import type { Services } from '../../operations/services.js';
import { listMembers } from '../../store/memberRecords.js';
import { getMembers, listDepartments } from '../../store/members.js';
import { currentPolicy } from '../../store/policies.js';
import { idParams, instant, label, numericId, oneOrMore, saying, text, userid } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';

const memberReply = z
  .object({
    userid: z.string(),
    name: z.string(),
    status: z.enum(MEMBER_STATUSES),
    departments: z.array(z.int()),
    departmentNames: z.array(z.string().nullable()),
    leads: z.array(z.int()).describe('The departments that WeCom says this member leads'),
    canServe: z.boolean(),
    accepting: z.boolean(),
    reportedDepartedAt: instant.nullable(),
    suspendedUntil: instant.nullable(),
    suspendedFor: z.enum(SUSPENSION_CAUSES).nullable(),
    regions: z.array(z.string()),
    industries: z.array(z.string()),
    languages: z.array(z.string()),
    tiers: z.array(z.string()),
    leave: z.array(z.object({ from: z.string(), to: z.string() })),
    onLeave: z.boolean(),
    weight: z.number(),
    closeRate: z.number().nullable(),
    caps: capsSchema.partial().describe('Their own caps'),
    effectiveCaps: capsSchema,
    supervisor: z.string().nullable(),
    supervisorName: z.string().nullable(),
    role: z.enum(ROLES).nullable().describe("Null makes a department's leader a manager, and others members"),
    holding: z.int(),
    activeChats: z.number().nullable(),
  })
  .meta({ id: 'Member' });

const dayOrMoment = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);
const leaveEnd = text(40).refine((end) => dayOrMoment.safeParse(end).success, saying(notALeaveMoment));
const labels = z
  .array(label(MEMBER_LIMITS.labelLength))
  .max(MEMBER_LIMITS.labels)
  .transform(distinct<string>);
const cap = z.int().min(0).max(MEMBER_LIMITS.cap).nullable();

const memberPatch = z
  .strictObject({
    accepting: z.boolean(),
    regions: labels,
    industries: labels,
    languages: labels,
    tiers: labels,
    leave: z.array(z.strictObject({ from: leaveEnd, to: leaveEnd })).max(MEMBER_LIMITS.leavePeriods),
    weight: z.number().positive().max(MEMBER_LIMITS.weight),
    closeRate: z.number().min(0).max(1).nullable(),
    caps: z.strictObject({ holding: cap, perBatch: cap, daily: cap }).partial().nullable(),
    supervisor: userid.nullable(),
    role: z.enum(ROLES).nullable(),
    suspendedUntil: z.null().describe('Lifts a suspension'),
  })
  .partial();

/** Reads what the replies about these members need, once for them all. */
async function memberPresenter({ db, clock }: Services, members: Member[]) {
  const [policy, departments, supervisors] = await Promise.all([
    currentPolicy(db),
    listDepartments(db).then(byId),
    getMembers(db, distinct(members.map((member) => member.supervisorId))).then(byId),
  ]);
  const now = clock.now();
  return (member: Member): z.output<typeof memberReply> => {
    const supervisor = member.supervisorId === null ? undefined : supervisors.get(member.supervisorId);
    const isSuspended = member.suspendedUntil !== null && member.suspendedUntil > now;
    const periods = member.leave.map((leave) => leavePeriod(leave, policy.timeZone));
    return {
      ...member,
      departmentNames: member.departments.map((id) => departments.get(id)?.name ?? null),
      accepting: isAccepting(member),
      suspendedUntil: isSuspended ? member.suspendedUntil : null,
      suspendedFor: isSuspended ? member.suspendedFor : null,
      onLeave: periods.some(({ from, to }) => from <= now && now < to),
      effectiveCaps: { ...policy.caps, ...member.caps },
      supervisor: supervisor?.userid ?? null,
      supervisorName: supervisor?.name ?? null,
    };
  };
}

const presentMember = async (services: Services, member: Member) =>
  (await memberPresenter(services, [member]))(member);

const search = text(100).trim().optional();

export const memberRoutes = [
  route({
    method: 'get',
    path: '/v1/members',
    summary: 'List members',
    role: 'member',
    query: z.object({
      search,
      department: numericId.optional(),
      status: oneOrMore(z.enum(MEMBER_STATUSES)).optional(),
      ...paging(numericId),
    }),
    reply: page(memberReply),
    async handle({ services, caller: { scope }, query: { cursor, limit, ...filter } }) {
      const members = await listMembers(services.db, { ...filter, scope, after: cursor, limit: limit + 1 });
      const { items, nextCursor } = pageOf(members, limit, (member) => member.id);
      return { items: items.map(await memberPresenter(services, items)), nextCursor };
    },
  }),
  route({
    method: 'get',
    path: '/v1/members/{userid}',
    summary: 'Read a member',
    role: 'member',
    params: z.object({ userid }),
    reply: memberReply,
    handle: async ({ services, caller, params }) =>
      presentMember(services, await visibleMember(services.db, caller, params.userid)),
  }),
  route({
    method: 'patch',
    path: '/v1/members/{userid}',
    summary: 'Change what is set about a member; a member may change only their own leave',
    role: 'member',
    params: z.object({ userid }),
    body: memberPatch,
    reply: memberReply,
    handle: async ({ services, caller, params, body }) =>
      presentMember(services, await patchMember(services, caller, params.userid, body)),
  }),
  route({
    method: 'get',
    path: '/v1/colleagues',
    summary: 'List the names of the active members who may have customers, to pick a receiver from',
    role: 'member',
    query: z.object({ search, ...paging(numericId) }),
    reply: page(z.object({ userid: z.string(), name: z.string(), departments: z.array(z.int()) })),
    async handle({ services, query: { cursor, limit, ...filter } }) {
      const members = await listMembers(services.db, {
        ...filter,
        scope: null,
        status: ['active'],
        canServe: true,
        after: cursor,
        limit: limit + 1,
      });
      return pageOf(members, limit, (member) => member.id);
    },
  }),
  route({
    method: 'get',
    path: '/v1/departments',
    summary: 'List the departments',
    role: 'member',
    query: z.object(paging(numericId)),
    reply: page(
      z
        .object({ id: z.int(), parentId: z.int().nullable(), name: z.string().nullable() })
        .meta({ id: 'Department' }),
    ),
    async handle({ services, query: { cursor = 0, limit } }) {
      const rest = (await listDepartments(services.db)).filter(({ id }) => id > cursor);
      return pageOf(rest, limit, ({ id }) => id);
    },
  }),
  route({
    method: 'patch',
    path: '/v1/departments/{id}/members',
    summary: 'Set whether the members of a department, and of those below it, accept customers',
    role: 'manager',
    params: idParams,
    body: z.strictObject({ accepting: z.boolean() }),
    reply: z.object({ changed: z.int() }),
    handle: async ({ services, caller, params, body }) => ({
      changed: await setDepartmentAccepting(services, caller, params.id, body.accepting),
    }),
  }),
];
