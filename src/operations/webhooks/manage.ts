import { randomBytes } from 'node:crypto';
import type { Actor } from '../../domain/actor.js';
import { invalidField, Refusal } from '../../domain/refusal.js';
import { replayPastEnd, unknownWebhook } from '../../messages/access.js';
import { audit } from '../../store/audit.js';
import type { Queryable } from '../../store/database.js';
import { lastFeedId } from '../../store/feed.js';
import type { IdempotencyKey } from '../../store/idempotency.js';
import { wake } from '../../store/outbox.js';
import {
  addWebhook,
  deleteWebhook,
  findWebhook,
  updateWebhook,
  type Webhook,
  type WebhookSettings,
} from '../../store/webhooks.js';
import { createOnce } from '../idempotency.js';
import type { Services } from '../services.js';

export async function knownWebhook(db: Queryable, id: number): Promise<Webhook> {
  const webhook = await findWebhook(db, id);
  if (!webhook) throw new Refusal('not_found', 'unknown_webhook', unknownWebhook);
  return webhook;
}

/** An address may carry a token in its path or query, and the audit trail can never be edited. */
const auditEntry = (
  what: string,
  id: number,
  { url, ...detail }: Partial<WebhookSettings> & { from?: number },
) => ({
  action: `webhook.${what}`,
  subjects: [`webhook:${id}`],
  detail: { ...detail, host: url && new URL(url).host },
});

export const createWebhook = (
  { db, clock }: Services,
  actor: Actor,
  settings: WebhookSettings,
  key: IdempotencyKey | null,
) =>
  db.transaction(async (tx) => {
    const id = await createOnce(tx, key, async () => {
      const added = await addWebhook(
        tx,
        settings,
        `whsec_${randomBytes(32).toString('base64')}`,
        clock.now(),
      );
      await audit(tx, actor, auditEntry('created', added.id, settings), clock.now());
      // An event published before this commits does not know of the webhook, and so does not wake it.
      await wake(tx, 'webhook', [added.id]);
      return added.id;
    });
    return knownWebhook(tx, id);
  });

export const changeWebhook = (
  { db, clock }: Services,
  actor: Actor,
  id: number,
  change: Partial<WebhookSettings>,
) =>
  db.transaction(async (tx) => {
    await updateWebhook(tx, id, change);
    await audit(tx, actor, auditEntry('changed', id, change), clock.now());
    await wake(tx, 'webhook', [id]);
    return knownWebhook(tx, id);
  });

/** Delivery goes on at the event `from`, which may also lie ahead, to skip what the endpoint will never take. */
export const replayWebhook = ({ db, clock }: Services, actor: Actor, id: number, from: number) =>
  db.transaction(async (tx) => {
    await knownWebhook(tx, id);
    const lastId = await lastFeedId(tx);
    if (from > lastId + 1) throw invalidField('from', 'replay_past_end', replayPastEnd(lastId));
    await updateWebhook(tx, id, { deliveredTo: from - 1 });
    await audit(tx, actor, auditEntry('replayed', id, { from }), clock.now());
    await wake(tx, 'webhook', [id]);
    return knownWebhook(tx, id);
  });

export const removeWebhook = ({ db, clock }: Services, actor: Actor, id: number) =>
  db.transaction(async (tx) => {
    const { url } = await knownWebhook(tx, id);
    await deleteWebhook(tx, id);
    await audit(tx, actor, auditEntry('deleted', id, { url }), clock.now());
    await wake(tx, 'webhook', [id]);
  });
