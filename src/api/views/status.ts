import { z } from 'zod';
import { SUSPENSION_CAUSES } from '../../domain/member.js';
import { HOUR, msBetween } from '../../domain/clock.js';
import type { Language } from '../../domain/text.js';
import {
  pausedByFault,
  pausedByHand,
  silentCallbacks,
  suspensions,
  type Trouble,
} from '../../messages/status.js';
import type { CallbackSource } from '../../operations/events.js';
import { getInstallation, isPaused, type Installation } from '../../store/installation.js';
import { currentPolicy } from '../../store/policies.js';
import { callbackEvidence, countOpenReviews, latestScan, suspendedReceivers } from '../../store/status.js';
import { instant } from '../fields.js';
import type { Reader } from './transfers.js';

/** A poll may learn of a change this long after the callback that told of it. */
const POLL_LAG_MS = HOUR;

const trouble = { reason: z.string(), remedy: z.string() };

const pauseSchema = z.object({
  cause: z.enum(['manual', 'configuration']),
  since: instant,
  by: z.string().nullable(),
  errcode: z.int().nullable(),
  ...trouble,
});

const scanSchema = z
  .object({
    id: z.int(),
    status: z.enum(['running', 'completed', 'failed']),
    members: z.int(),
    membersRead: z.int(),
    relations: z.int(),
    groups: z.int(),
    startedAt: instant,
    finishedAt: instant.nullable(),
  })
  .meta({ id: 'ScanProgress' });

const callbackSchema = z
  .object({
    configured: z.boolean(),
    url: z.string(),
    lastHeardAt: instant.nullable(),
    silent: z.boolean().describe('Something happened in WeCom that no callback told of.'),
    remedy: z.string().nullable(),
  })
  .meta({ id: 'CallbackStatus' });

export const statusSchema = z
  .object({
    paused: z.boolean(),
    pauses: z.array(pauseSchema).describe('Why sending is paused.'),
    ready: z.boolean().describe('The first copy of the corp is made.'),
    firstCopy: scanSchema.nullable(),
    lastReconciliation: scanSchema.nullable(),
    suspendedReceivers: z.array(
      z.object({
        member: z.string(),
        name: z.string(),
        cause: z.enum(SUSPENSION_CAUSES),
        until: instant,
        ...trouble,
      }),
    ),
    callbacks: z.object({ app: callbackSchema, contacts: callbackSchema }),
    lastWatchAt: instant.nullable(),
    departuresMode: z.enum(['approve', 'automatic']),
    openReviews: z.int(),
    timeZone: z.string(),
    now: instant.describe("The service's clock, for countdowns."),
  })
  .meta({ id: 'Status' });

const worded = ({ reason, remedy }: Trouble, language: Language) => ({
  reason: reason[language],
  remedy: remedy[language],
});

function pausesOf({ pausedAt, pausedBy, fault }: Installation, language: Language) {
  const pauses: z.infer<typeof pauseSchema>[] = [];
  if (fault) {
    const { errcode, since } = fault;
    pauses.push({
      cause: 'configuration',
      since: new Date(since),
      by: null,
      errcode,
      ...worded(pausedByFault(errcode), language),
    });
  }
  if (pausedAt) {
    pauses.push({
      cause: 'manual',
      since: pausedAt,
      by: pausedBy,
      errcode: null,
      ...worded(pausedByHand, language),
    });
  }
  return pauses;
}

/** A quiet night is not silence: only a change that went unannounced is. */
function callbackStatus(
  { services, config, language }: Reader,
  source: CallbackSource,
  lastHeardAt: Date | null,
  changedAt: Date | null,
) {
  const configured = config.callbacks[source] !== undefined;
  const url = `${services.publicUrl}/callbacks/${source}`;
  const silent =
    configured && changedAt !== null && (!lastHeardAt || msBetween(lastHeardAt, changedAt) > POLL_LAG_MS);
  return { configured, url, lastHeardAt, silent, remedy: silent ? silentCallbacks(url)[language] : null };
}

export async function presentStatus(reader: Reader): Promise<z.infer<typeof statusSchema>> {
  const { services, caller, language } = reader;
  const { db } = services;
  const now = services.clock.now();
  const [installation, policy, firstCopy, reconciliation, suspended, evidence, openReviews] =
    await Promise.all([
      getInstallation(db),
      currentPolicy(db),
      latestScan(db, { firstCopy: true }),
      latestScan(db, { firstCopy: false }),
      suspendedReceivers(db, caller.scope, now),
      callbackEvidence(db),
      countOpenReviews(db, caller.scope),
    ]);
  return {
    paused: isPaused(installation),
    pauses: pausesOf(installation, language),
    ready: installation.copiedAt !== null,
    firstCopy: firstCopy ?? null,
    lastReconciliation: reconciliation ?? null,
    suspendedReceivers: suspended.map((receiver) => ({
      ...receiver,
      ...worded(suspensions[receiver.cause], language),
    })),
    callbacks: {
      app: callbackStatus(reader, 'app', evidence.appHeardAt, evidence.ownerChangedAt),
      contacts: callbackStatus(reader, 'contacts', evidence.contactsHeardAt, evidence.departedAt),
    },
    lastWatchAt: installation.watchedAt,
    departuresMode: policy.departures.mode,
    openReviews,
    timeZone: policy.timeZone,
    now,
  };
}
