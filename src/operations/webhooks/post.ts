import { Webhook as Signer } from 'standardwebhooks';
import type { DeliveryFailure, Webhook } from '../../store/webhooks.js';

/** One attempt, signed as https://www.standardwebhooks.com lays down. Null if the endpoint took the event. */
export async function postEvent(
  { url, secret }: Pick<Webhook, 'url' | 'secret'>,
  event: { id: number },
  timeoutMs: number,
): Promise<DeliveryFailure | null> {
  const id = `evt_${event.id}`;
  const body = JSON.stringify(event);
  // Not business time: the endpoint compares it with its own clock.
  const sentAt = new Date();
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(sentAt.getTime() / 1000)),
    'webhook-signature': new Signer(secret).sign(id, sentAt, body),
  };
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel();
    return response.ok ? null : `${response.status}`;
  } catch {
    return signal.aborted ? 'timeout' : 'unreachable';
  }
}
