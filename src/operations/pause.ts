/** Sending stops when a person says so, or while WeCom reports a fault in the set-up. */
import type { Actor } from '../domain/actor.js';
import { audit } from '../store/audit.js';
import type { Transaction } from '../store/database.js';
import { publish } from '../store/feed.js';
import {
  clearFaultFrom,
  pauseIfRunning,
  resumeIfPaused,
  setFaultIfNone,
  type Fault,
} from '../store/installation.js';
import { wakeAllOpen } from '../store/outbox.js';
import type { Services } from './services.js';

export const pauseSending = ({ db, clock }: Services, actor: Actor) =>
  db.transaction(async (tx) => {
    const now = clock.now();
    if (!(await pauseIfRunning(tx, actor.name, now))) return;
    publish(tx, [{ type: 'sending.paused', detail: { cause: 'manual' } }], now);
    await audit(tx, actor, { action: 'sending.paused', subjects: ['sending'] }, now);
  });

export const resumeSending = ({ db, clock }: Services, actor: Actor) =>
  db.transaction(async (tx) => {
    if (!(await resumeIfPaused(tx))) return;
    await wakeAllOpen(tx);
    await audit(tx, actor, { action: 'sending.resumed', subjects: ['sending'] }, clock.now());
  });

export async function recordFault(tx: Transaction, { endpoint, errcode }: Omit<Fault, 'since'>, now: Date) {
  if (await setFaultIfNone(tx, { endpoint, errcode, since: now.toISOString() })) {
    publish(tx, [{ type: 'sending.paused', detail: { cause: 'configuration' } }], now);
  }
}

/** Calls that began at `provenAt` have succeeded, so a fault from before then is mended. */
export const clearFault = ({ db }: Services, provenAt: Date) =>
  db.transaction(async (tx) => {
    if (await clearFaultFrom(tx, provenAt)) await wakeAllOpen(tx);
  });
