import { z } from 'zod';
import { visibleGroup } from '../../operations/customers.js';
import { visibleOwners } from '../../operations/members.js';
import { listGroupRecords } from '../../store/groupRecords.js';
import { groupId, instant, text, userid } from '../fields.js';
import { page, pageOf, paging } from '../paging.js';
import { route } from '../route.js';

const groupReply = z
  .object({
    id: z.string(),
    name: z.string().nullable(),
    owner: z.string(),
    ownerName: z.string(),
    since: instant,
    memberCount: z.int(),
    customerCount: z.int(),
    dismissedAt: instant.nullable(),
  })
  .meta({ id: 'Group' });

export const groupRoutes = [
  route({
    method: 'get',
    path: '/v1/groups',
    summary: 'List the group chats that are not dismissed',
    role: 'member',
    query: z.object({
      owner: userid.optional(),
      search: text(128).trim().optional(),
      ...paging(groupId),
    }),
    reply: page(groupReply),
    async handle({ services: { db }, caller, query: { owner, search, cursor, limit } }) {
      const ownerIds = await visibleOwners(db, caller, owner);
      const groups = await listGroupRecords(db, { ownerIds, search, after: cursor, limit: limit + 1 });
      return pageOf(groups, limit, ({ id }) => id);
    },
  }),
  route({
    method: 'get',
    path: '/v1/groups/{id}',
    summary: 'Read a group chat',
    role: 'member',
    params: z.object({ id: groupId }),
    reply: groupReply,
    handle: ({ services, caller, params }) => visibleGroup(services.db, caller, params.id),
  }),
];
