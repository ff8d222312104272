import { z } from 'zod';
import { FEED_TYPES } from '../../domain/feed.js';
import { feedPage } from '../../store/feedPages.js';
import { digits, instant } from '../fields.js';
import { page, pageOf, paging, toCursor } from '../paging.js';
import { route } from '../route.js';

const feedId = z.int().min(0);

const feedEventSchema = z
  .object({
    id: z.int(),
    type: z.enum(FEED_TYPES),
    occurredAt: instant,
    customer: z.string().optional(),
    group: z.string().optional(),
    from: z.string().nullable(),
    to: z.string().nullable(),
    batch: z.int().optional(),
    transfer: z.int().optional(),
    welcomeCode: z.string().optional(),
    state: z.string().optional(),
    cause: z.string().optional(),
  })
  .meta({ id: 'FeedEvent' });

export const feedRoutes = [
  route({
    method: 'get',
    path: '/v1/feed',
    summary: 'Read events in order',
    role: 'admin',
    query: z.object({
      after: digits(feedId)
        .default(0)
        .describe('The id of the last event handled. A cursor takes precedence.'),
      ...paging(feedId),
    }),
    reply: page(feedEventSchema).extend({
      resumeCursor: z.string().describe('Where to go on from later. Unlike nextCursor, it is never null.'),
    }),
    async handle({ services, query: { limit, cursor, ...query } }) {
      const after = cursor ?? query.after;
      const events = pageOf(await feedPage(services.db, { after, limit: limit + 1 }), limit, ({ id }) => id);
      return { ...events, resumeCursor: toCursor(events.items.at(-1)?.id ?? after) };
    },
  }),
];
