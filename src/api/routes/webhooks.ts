import { z } from 'zod';
import { FEED_TYPES } from '../../domain/feed.js';
import type { Language } from '../../domain/text.js';
import { badWebhookUrl, deliveryFailure } from '../../messages/access.js';
import {
  changeWebhook,
  createWebhook,
  knownWebhook,
  removeWebhook,
  replayWebhook,
} from '../../operations/webhooks/manage.js';
import { webhooksAfter, type Webhook } from '../../store/webhooks.js';
import { idParams, instant, label, numericId, saying } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';

function isEndpoint(address: string): boolean {
  const url = URL.parse(address);
  return url !== null && /^https?:$/.test(url.protocol) && url.username === '' && url.password === '';
}

const url = label(2000).refine(isEndpoint, saying(badWebhookUrl));
const types = z.array(z.enum(FEED_TYPES)).max(FEED_TYPES.length).describe('Empty means every type');

const webhook = z
  .object({
    id: z.int(),
    url: z.string(),
    types,
    enabled: z.boolean(),
    deliveredTo: z.int().describe('The feed id up to which all is delivered'),
    lag: z.int().describe('Feed events after that one, of any type'),
    behindSince: instant.nullable(),
    failures: z.int().describe('In a row, since the last delivery'),
    lastFailure: z
      .object({
        code: z.string().describe('An HTTP status, timeout or unreachable'),
        reason: z.string(),
        occurredAt: instant,
      })
      .nullable(),
    lastAttemptAt: instant.nullable(),
    retryAt: instant.nullable(),
    createdAt: instant,
  })
  .meta({ id: 'Webhook' });

const view = (
  { secret, lastFailure: code, lastFailureAt: occurredAt, ...rest }: Webhook,
  language: Language,
) => ({
  ...rest,
  lastFailure: code && occurredAt && { code, reason: deliveryFailure(code)[language], occurredAt },
});

export const webhookRoutes = [
  route({
    method: 'get',
    path: '/v1/webhooks',
    summary: 'List the webhooks, with their lag and last failure',
    role: 'admin',
    query: z.object(paging(numericId)),
    reply: page(webhook),
    async handle({ services, query: { cursor = 0, limit }, language }) {
      const webhooks = await webhooksAfter(services.db, cursor, limit + 1);
      const views = webhooks.map((each) => view(each, language));
      return pageOf(views, limit, ({ id }) => id);
    },
  }),
  route({
    method: 'post',
    path: '/v1/webhooks',
    summary: 'Create a webhook, which gets the events from now on',
    role: 'admin',
    idempotent: true,
    status: 201,
    body: z.strictObject({ url, types: types.default([]), enabled: z.boolean().default(true) }),
    reply: webhook.extend({ secret: z.string().describe('Verifies signatures. No other route shows it') }),
    async handle({ services, caller, body, idempotencyKey, language }) {
      const created = await createWebhook(services, caller, body, idempotencyKey);
      return { ...view(created, language), secret: created.secret };
    },
  }),
  route({
    method: 'get',
    path: '/v1/webhooks/{id}',
    summary: 'Read a webhook',
    role: 'admin',
    params: idParams,
    reply: webhook,
    handle: async ({ services, params, language }) =>
      view(await knownWebhook(services.db, params.id), language),
  }),
  route({
    method: 'patch',
    path: '/v1/webhooks/{id}',
    summary: 'Change, disable or enable a webhook, and try it again at once',
    role: 'admin',
    params: idParams,
    body: z.strictObject({ url, types, enabled: z.boolean() }).partial(),
    reply: webhook,
    handle: async ({ services, caller, params, body, language }) =>
      view(await changeWebhook(services, caller, params.id, body), language),
  }),
  route({
    method: 'post',
    path: '/v1/webhooks/{id}/replay',
    summary: 'Deliver again from a feed id, that event included',
    role: 'admin',
    params: idParams,
    body: z.strictObject({ from: z.int().min(1) }),
    reply: webhook,
    handle: async ({ services, caller, params, body, language }) =>
      view(await replayWebhook(services, caller, params.id, body.from), language),
  }),
  route({
    method: 'delete',
    path: '/v1/webhooks/{id}',
    summary: 'Delete a webhook',
    role: 'admin',
    params: idParams,
    handle: ({ services, caller, params }) => removeWebhook(services, caller, params.id),
  }),
];
