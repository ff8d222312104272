import { z } from 'zod';
import { policySchema } from '../../domain/policy.js';
import { patchPolicy, readPolicyVersion, restorePolicy } from '../../operations/policy.js';
import { latestPolicyVersion, listPolicyVersions, type PolicyVersion } from '../../store/policyVersions.js';
import { instant, numericId } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';

const policyReply = z
  .object({
    version: z.int(),
    author: z.string(),
    authorName: z.string().nullable(),
    createdAt: instant,
    ...policySchema.shape,
  })
  .meta({ id: 'Policy' });

const versionParams = z.object({ version: numericId });

const flattened = ({ policy, ...about }: PolicyVersion) => ({ ...about, ...policy });

export const policyRoutes = [
  route({
    method: 'get',
    path: '/v1/policy',
    summary: 'Read the policy in force',
    role: 'manager',
    reply: policyReply,
    handle: async ({ services }) => flattened(await latestPolicyVersion(services.db)),
  }),
  route({
    method: 'patch',
    path: '/v1/policy',
    summary: 'Save a new version of the policy, from a JSON merge patch',
    role: 'admin',
    body: z.record(z.string(), z.unknown()),
    reply: policyReply,
    handle: async ({ services, caller, body }) => flattened(await patchPolicy(services, caller, body)),
  }),
  route({
    method: 'get',
    path: '/v1/policy/versions',
    summary: 'List the versions of the policy, the newest first',
    role: 'manager',
    query: z.object(paging(numericId)),
    reply: page(policyReply),
    async handle({ services, query: { cursor, limit } }) {
      const versions = await listPolicyVersions(services.db, cursor, limit + 1);
      return pageOf(versions.map(flattened), limit, ({ version }) => version);
    },
  }),
  route({
    method: 'get',
    path: '/v1/policy/versions/{version}',
    summary: 'Read one version of the policy',
    role: 'manager',
    params: versionParams,
    reply: policyReply,
    handle: async ({ services, params }) => flattened(await readPolicyVersion(services.db, params.version)),
  }),
  route({
    method: 'post',
    path: '/v1/policy/versions/{version}/restore',
    summary: 'Save an earlier version of the policy as the newest',
    role: 'admin',
    params: versionParams,
    reply: policyReply,
    handle: async ({ services, caller, params }) =>
      flattened(await restorePolicy(services, caller, params.version)),
  }),
];
