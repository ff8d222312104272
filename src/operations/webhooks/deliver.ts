import { after, MINUTE, SECOND } from '../../domain/clock.js';
import type { Due } from '../../domain/workflows.js';
import { feedPage } from '../../store/feedPages.js';
import {
  findWebhook,
  saveProgressIfUnchanged,
  type DeliveryFailure,
  type Webhook,
} from '../../store/webhooks.js';
import { msUntil } from '../backoff.js';
import type { Services } from '../services.js';
import { postEvent } from './post.js';

export { webhooksBehind } from '../../store/webhooks.js';

const TIMEOUT_MS = 15 * SECOND;
const PAGE_SIZE = 500;
/** Progress is saved, and a person's change is seen, about this often. */
const SLICE_MS = 2 * SECOND;
const LONGEST_BACK_OFF_MS = 10 * MINUTE;
const GONE = '410';

function afterFailure(webhook: Webhook, failure: DeliveryFailure, now: Date): Webhook {
  const enabled = failure !== GONE;
  const backOffMs = Math.min(SECOND * 2 ** webhook.failures, LONGEST_BACK_OFF_MS);
  return {
    ...webhook,
    enabled,
    failures: webhook.failures + 1,
    lastFailure: failure,
    lastFailureAt: now,
    retryAt: enabled ? after(now, backOffMs) : null,
  };
}

/** Posts the next events in order, up to the first failure. Returns the webhook as that leaves it. */
async function deliverSlice({ db, clock, log }: Services, start: Webhook): Promise<Webhook> {
  const webhook = { ...start };
  const endsAt = performance.now() + SLICE_MS;
  for (const event of await feedPage(db, { after: webhook.deliveredTo, limit: PAGE_SIZE })) {
    if (webhook.types.length === 0 || webhook.types.includes(event.type)) {
      webhook.lastAttemptAt = clock.now();
      const failure = await postEvent(webhook, event, TIMEOUT_MS);
      if (failure) {
        log.warn({ webhookId: webhook.id, eventId: event.id, failure }, 'A webhook delivery failed');
        return afterFailure(webhook, failure, clock.now());
      }
      webhook.failures = 0;
      webhook.retryAt = null;
    }
    webhook.deliveredTo = event.id;
    if (performance.now() > endsAt) break;
  }
  return webhook;
}

/** The back-off is stored, since every new event wakes the workflow and must not cut it short. */
function dueOf(webhook: Webhook | undefined, now: Date): Due {
  if (!webhook?.enabled || webhook.lag === 0) return { inMs: null };
  return { inMs: msUntil(webhook.retryAt ?? now, now) };
}

export async function deliverFeed(services: Services, { webhookId }: { webhookId: number }): Promise<Due> {
  const { db, clock } = services;
  const webhook = await findWebhook(db, webhookId);
  if (webhook && dueOf(webhook, clock.now()).inMs === 0) {
    await saveProgressIfUnchanged(db, await deliverSlice(services, webhook));
  }
  return dueOf(await findWebhook(db, webhookId), clock.now());
}
