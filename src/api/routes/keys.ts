import { z } from 'zod';
import { issueKey, revokeApiKey } from '../../operations/access/keys.js';
import { KEY_ACCESS, keysAfter } from '../../store/apiKeys.js';
import { meRoute } from '../access/me.js';
import { idParams, instant, label, numericId } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';

const apiKey = z
  .object({
    id: z.int(),
    name: z.string(),
    access: z.enum(KEY_ACCESS),
    prefix: z.string().describe("The key's first characters"),
    createdBy: z.string(),
    createdAt: instant,
    lastUsedAt: instant.nullable(),
    revokedAt: instant.nullable(),
  })
  .meta({ id: 'ApiKey' });

export const keyRoutes = [
  meRoute,
  route({
    method: 'get',
    path: '/v1/keys',
    summary: 'List the API keys, revoked ones included',
    role: 'admin',
    query: z.object(paging(numericId)),
    reply: page(apiKey),
    handle: async ({ services, query: { cursor = 0, limit } }) =>
      pageOf(await keysAfter(services.db, cursor, limit + 1), limit, (key) => key.id),
  }),
  route({
    method: 'post',
    path: '/v1/keys',
    summary: 'Create an API key',
    role: 'admin',
    idempotent: true,
    status: 201,
    body: z.strictObject({ name: label(64), access: z.enum(KEY_ACCESS) }),
    reply: apiKey.extend({
      key: z.string().nullable().describe('Shown once: null when a request is repeated'),
    }),
    handle: ({ services, caller, body, idempotencyKey }) => issueKey(services, caller, body, idempotencyKey),
  }),
  route({
    method: 'delete',
    path: '/v1/keys/{id}',
    summary: 'Revoke an API key',
    role: 'admin',
    params: idParams,
    handle: ({ services, caller, params }) => revokeApiKey(services, caller, params),
  }),
];
