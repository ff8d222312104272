import { z } from 'zod';
import { effectiveAttributes } from '../../domain/customer.js';
import type { Policy } from '../../domain/policy.js';
import {
  CUSTOMER_FIELD_LENGTH,
  eraseCustomer,
  patchCustomer,
  visibleCustomer,
} from '../../operations/customers.js';
import { addFollowUp } from '../../operations/followUps.js';
import { visibleOwners } from '../../operations/members.js';
import type { Services } from '../../operations/services.js';
import {
  listCustomerRecords,
  listOwnerChanges,
  listTags,
  type CustomerRecord,
} from '../../store/customerRecords.js';
import { listFollowUps } from '../../store/followUps.js';
import { currentPolicy } from '../../store/policies.js';
import { customerId, instant, label, numericId, text, userid } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';

const maybeText = z.string().nullable();
const attributes = z.object({ region: maybeText, industry: maybeText, language: maybeText, tier: maybeText });

const customerReply = z
  .object({
    id: z.string(),
    name: maybeText,
    remark: maybeText,
    description: maybeText,
    owners: z.array(z.string()),
    relations: z
      .array(
        z.object({ owner: z.string(), ownerName: z.string(), since: instant, leftAt: instant.nullable() }),
      )
      .describe('One for each owner. `leftAt` is when the customer deleted that member'),
    tags: z.array(z.string()),
    source: z.object({ addWay: z.int().nullable(), state: maybeText }),
    firstAddedAt: instant.nullable(),
    ...attributes.shape,
    effectiveAttributes: attributes.describe('What rules see: what a person set, else what the tags give'),
    company: maybeText.describe('What a person set, else what WeCom has'),
    unionid: maybeText,
    externalId: maybeText,
    erasedAt: instant.nullable(),
  })
  .meta({ id: 'Customer' });

const followUpReply = z
  .object({
    id: z.int(),
    text: z.string(),
    author: z.string(),
    authorName: maybeText,
    recordedBy: z.string(),
    createdAt: instant,
  })
  .meta({ id: 'FollowUp' });

const ownerChangeReply = z
  .object({
    id: z.int(),
    from: maybeText,
    fromName: maybeText,
    to: maybeText,
    toName: maybeText,
    cause: z.enum(['transfer', 'wecom', 'review']),
    transferId: z.int().nullable(),
    occurredAt: instant,
  })
  .meta({ id: 'OwnerChange' });

const params = z.object({ id: customerId });
const value = label(CUSTOMER_FIELD_LENGTH);
const setting = value.nullable().optional();

const replyOf = (customer: CustomerRecord, { tagGroups }: Policy): z.output<typeof customerReply> => ({
  ...customer,
  owners: customer.owners.map((owner) => owner.userid),
  relations: customer.owners.map((owner) => ({
    owner: owner.userid,
    ownerName: owner.name,
    since: new Date(owner.since),
    leftAt: owner.leftAt === null ? null : new Date(owner.leftAt),
  })),
  tags: customer.tags.map((tag) => tag.name),
  source: { addWay: customer.addWay, state: customer.sourceState },
  effectiveAttributes: effectiveAttributes(customer, customer.tags, tagGroups),
  company: customer.company ?? customer.corpName,
});

const presentCustomer = async ({ db }: Services, customer: CustomerRecord) =>
  replyOf(customer, await currentPolicy(db));

export const customerRoutes = [
  route({
    method: 'get',
    path: '/v1/customers',
    summary: 'List and search customers',
    role: 'member',
    query: z.object({
      owner: userid.optional(),
      search: text(128).trim().optional().describe('Part of a name or remark, or a whole id or external id'),
      tag: value.optional(),
      region: value.optional(),
      industry: value.optional(),
      language: value.optional(),
      tier: value.optional(),
      company: value.optional(),
      unionid: value.optional(),
      externalId: value.optional(),
      ...paging(customerId),
    }),
    reply: page(customerReply),
    async handle({ services: { db }, caller, query: { owner, cursor, limit, ...asked } }) {
      const [policy, ownerIds] = await Promise.all([currentPolicy(db), visibleOwners(db, caller, owner)]);
      const filter = { ...asked, ownerIds, after: cursor, limit: limit + 1 };
      const customers = await listCustomerRecords(db, filter, policy.tagGroups);
      const replies = customers.map((customer) => replyOf(customer, policy));
      return pageOf(replies, limit, ({ id }) => id);
    },
  }),
  route({
    method: 'get',
    path: '/v1/customers/{id}',
    summary: "Read a customer's record",
    role: 'member',
    params,
    reply: customerReply,
    handle: async ({ services, caller, params: { id } }) =>
      presentCustomer(services, await visibleCustomer(services.db, caller, id)),
  }),
  route({
    method: 'patch',
    path: '/v1/customers/{id}',
    summary: "Set a customer's attributes; null clears one",
    role: 'manager',
    params,
    body: z.strictObject({
      region: setting,
      industry: setting,
      language: setting,
      tier: setting,
      company: setting,
      externalId: setting,
    }),
    reply: customerReply,
    handle: async ({ services, caller, params: { id }, body }) =>
      presentCustomer(services, await patchCustomer(services, caller, id, body)),
  }),
  route({
    method: 'post',
    path: '/v1/customers/{id}/erase',
    summary: "Erase a customer's personal data for good",
    role: 'admin',
    params,
    reply: customerReply,
    handle: async ({ services, caller, params: { id } }) =>
      presentCustomer(services, await eraseCustomer(services, caller, id)),
  }),
  route({
    method: 'get',
    path: '/v1/customers/{id}/follow-ups',
    summary: "List a customer's follow-ups, the newest first",
    role: 'member',
    params,
    query: z.object(paging(numericId)),
    reply: page(followUpReply),
    async handle({ services: { db }, caller, params: { id }, query: { cursor, limit } }) {
      await visibleCustomer(db, caller, id);
      return pageOf(await listFollowUps(db, id, cursor, limit + 1), limit, (followUp) => followUp.id);
    },
  }),
  route({
    method: 'post',
    path: '/v1/customers/{id}/follow-ups',
    summary: 'Add a follow-up; an API key may name its author',
    role: 'member',
    idempotent: true,
    status: 201,
    params,
    body: z.strictObject({ text: label(5000), author: userid.optional() }),
    reply: followUpReply,
    handle: ({ services, caller, params: { id }, body, idempotencyKey }) =>
      addFollowUp(services, caller, { ...body, customerId: id }, idempotencyKey),
  }),
  route({
    method: 'get',
    path: '/v1/customers/{id}/timeline',
    summary: "List the changes of a customer's owner since the first copy, the oldest first",
    role: 'member',
    params,
    query: z.object(paging(numericId)),
    reply: page(ownerChangeReply),
    async handle({ services: { db }, caller, params: { id }, query: { cursor = 0, limit } }) {
      await visibleCustomer(db, caller, id);
      return pageOf(await listOwnerChanges(db, id, cursor, limit + 1), limit, (change) => change.id);
    },
  }),
  route({
    method: 'get',
    path: '/v1/tags',
    summary: "List WeCom's customer tags, group by group",
    role: 'member',
    query: z.object(paging(text(128))),
    reply: page(z.object({ id: z.string(), name: z.string(), group: z.string() }).meta({ id: 'Tag' })),
    async handle({ services, query: { cursor, limit } }) {
      const tags = await listTags(services.db);
      return pageOf(tags.slice(tags.findIndex(({ id }) => id === cursor) + 1), limit, ({ id }) => id);
    },
  }),
];
