import { DateTime } from 'luxon';
import { z } from 'zod';
import { dayAround } from '../../domain/calendar.js';
import { msBetween, SECOND } from '../../domain/clock.js';
import { listBatchRows } from '../../store/batchLists.js';
import { countWaitingWork, memberLoads, outcomesByDay, recentDepartures } from '../../store/overview.js';
import { currentPolicy } from '../../store/policies.js';
import { countOpenReviews } from '../../store/status.js';
import { digits, instant } from '../fields.js';
import { route } from '../route.js';
import { batchSchema, presentBatches } from '../views/batches.js';
import { fromFields } from '../views/transfers.js';

const SHOWN = { batches: 20, departures: 20, members: 50 };

const overviewSchema = z
  .object({
    needsMe: z.object({
      approvals: z.int(),
      consents: z.int(),
      manual: z.int(),
      pool: z.int(),
      reviews: z.int(),
    }),
    runningBatches: z.array(batchSchema),
    departures: z
      .array(
        z.object({
          batch: z.int(),
          ...fromFields,
          departedAt: instant,
          firstSentAt: instant.nullable(),
          secondsToSend: z.int().nullable(),
        }),
      )
      .describe('The latest departures, and how long each took to be sent.'),
    outcomes: z.array(z.object({ day: z.string(), completed: z.int(), cancelled: z.int(), manual: z.int() })),
    loads: z
      .array(
        z.object({ member: z.string(), name: z.string(), holding: z.int(), incoming: z.int(), cap: z.int() }),
      )
      .describe('The fullest members.'),
  })
  .meta({ id: 'Overview' });

const lastDays = (count: number, now: Date, zone: string) =>
  Array.from({ length: count }, (_, days) => {
    const moment = DateTime.fromJSDate(now, { zone }).minus({ days });
    return { day: moment.toFormat('yyyy-MM-dd'), ...dayAround(moment.toJSDate(), zone) };
  });

/** The departure is by WeCom's clock and the call by ours. */
const secondsBetween = (from: Date, to: Date) => Math.max(0, Math.round(msBetween(from, to) / SECOND));

export const overviewRoutes = [
  route({
    method: 'get',
    path: '/v1/overview',
    summary: 'Read what needs a person, what is running, and how transfers have gone',
    role: 'manager',
    query: z.object({ days: digits(z.int().min(1).max(90)).default(14) }),
    reply: overviewSchema,
    async handle(request) {
      const {
        services: { db, clock },
        caller,
        query,
      } = request;
      const policy = await currentPolicy(db);
      const [work, reviews, running, departures, outcomes, loads] = await Promise.all([
        countWaitingWork(db, caller),
        countOpenReviews(db, caller.scope),
        listBatchRows(db, caller.scope, { open: true, limit: SHOWN.batches }),
        recentDepartures(db, caller.scope, SHOWN.departures),
        outcomesByDay(db, caller.scope, lastDays(query.days, clock.now(), policy.timeZone)),
        memberLoads(db, caller.scope, policy.caps.holding, SHOWN.members),
      ]);
      return {
        needsMe: { ...work, reviews },
        runningBatches: await presentBatches(request, running),
        departures: departures.map((departure) => ({
          ...departure,
          secondsToSend: departure.firstSentAt && secondsBetween(departure.departedAt, departure.firstSentAt),
        })),
        outcomes,
        loads,
      };
    },
  }),
];
