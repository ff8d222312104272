/** What a proven departure means, whichever of WeCom's lists proved it. */
import { after, HOUR, SECOND } from '../../domain/clock.js';
import type { Member } from '../../domain/member.js';
import { durationMs } from '../../domain/policy.js';
import type { GateCause } from '../../domain/transfer.js';
import { leaversSince, openBatchesOf } from '../../store/batches.js';
import type { Queryable, Transaction } from '../../store/database.js';
import { getInstallation } from '../../store/installation.js';
import { getMember, markDepartedIfAbsent } from '../../store/members.js';
import { wake } from '../../store/outbox.js';
import { currentPolicy } from '../../store/policies.js';
import { switchToResignedRoute } from '../../store/transfers.js';
import { callOffUnsent, enterStage } from '../batches.js';

export interface Departure {
  leaver: Pick<Member, 'id' | 'userid'>;
  departedAt: Date;
}

/** Why a departure must wait for a person, if it must. `alongside` are the leavers found with it. */
export async function approvalCauseOf(
  db: Queryable,
  { leaver, departedAt }: Departure,
  alongside: Departure[],
  now: Date,
): Promise<GateCause | null> {
  const { departures } = await currentPolicy(db);
  // WeCom's times are whole seconds.
  if (after(departedAt, SECOND) <= (await getInstallation(db)).installedAt) return 'before_installation';
  if (departures.mode === 'approve') return 'policy';
  const hourAgo = after(now, -HOUR);
  const recent = alongside.filter((other) => other.departedAt >= hourAgo).map((other) => other.leaver.id);
  const leavers = new Set([leaver.id, ...recent, ...(await leaversSince(db, hourAgo))]);
  return leavers.size > departures.burstPerHour ? 'burst' : null;
}

/** Under the leaver's lock. Old rows do not deactivate somebody who is in the directory again. */
export async function recordDeparture(tx: Transaction, leaverId: number, now: Date): Promise<void> {
  await markDepartedIfAbsent(tx, leaverId, now);
  if ((await getMember(tx, leaverId)).status !== 'departed') return;

  const holdEndsAt = after(now, durationMs((await currentPolicy(tx)).departures.hold));
  for (const batch of await openBatchesOf(tx, leaverId)) {
    if (batch.route !== 'on_job') continue;
    // What nobody has agreed to yet joins the departure. What was agreed keeps its receiver.
    if (batch.gate) await callOffUnsent(tx, batch, 'joined_departure', now);
    if ((await switchToResignedRoute(tx, batch.id)) === 0) continue;
    await wake(tx, 'batch', [batch.id]);
    // With nobody to serve the customers, a planned start is brought forward.
    if (batch.startAt && batch.startAt > holdEndsAt) {
      await enterStage(tx, batch, { ...batch, sendAt: holdEndsAt }, now);
    }
  }
}
