import { randomUUID } from 'node:crypto';
import sql from 'sql-template-tag';
import { laneOf, type Cue, type IncomingEvent, type StoredEvent } from '../domain/cue.js';
import { json, type OutboxWriter, type Queryable, type Transaction } from './database.js';

/**
 * Stores the events that are new, and wakes the inbox for them. Returns how many were. It is one statement, so
 * that a callback waits for no transaction's round trips.
 */
export async function storeEvents(db: OutboxWriter, events: IncomingEvent[], now: Date): Promise<number> {
  if (events.length === 0) return 0;
  const rows = events.map((event) => ({ ...event, lane: laneOf(event.cue) }));
  const { total } = await db.one<{ total: number }>(sql`
    with stored as (
      insert into inbox (source, event_id, cue, lane, occurred_at, received_at, not_before)
      select source, id, cue, lane, "occurredAt", ${now}, ${now}
        from jsonb_to_recordset(${json(rows)}::jsonb)
             as (source text, id text, cue jsonb, lane smallint, "occurredAt" timestamptz)
      on conflict do nothing returning lane
    ), woken as (
      insert into outbox (target, subject_id) select distinct 'inbox', lane from stored
    )
    select count(*) as total from stored`);
  if (total > 0) db.wroteOutbox('inbox');
  return total;
}

/** Asks the inbox to look at something again. */
export const cueInbox = (tx: Transaction, cues: Cue[], now: Date) =>
  storeEvents(
    tx,
    cues.map((cue) => ({ id: randomUUID(), source: 'internal', occurredAt: now, cue })),
    now,
  );

/** Those with a welcome code come first. */
export const dueEvents = (db: Queryable, lane: number, now: Date, limit: number) =>
  db.rows<StoredEvent>(sql`
    select id, cue, occurred_at, received_at from inbox
     where lane = ${lane} and processed_at is null and not_before <= ${now}
     order by cue ? 'welcomeCode' desc, not_before, id limit ${limit}`);

/** A welcome code is a credential, and worthless after 20 seconds. */
export const markProcessed = (db: Queryable, ids: number[], now: Date) =>
  db.run(
    sql`update inbox set processed_at = ${now}, cue = cue - 'welcomeCode' where id = any(${ids}::bigint[])`,
  );

export const deferEvents = (db: Queryable, events: { id: number; until: Date }[]) =>
  db.run(sql`
    update inbox set not_before = deferred.until
      from jsonb_to_recordset(${json(events)}::jsonb) as deferred (id bigint, until timestamptz)
     where inbox.id = deferred.id`);

export async function nextEventAt(db: Queryable, lane: number): Promise<Date | null> {
  const { at } = await db.one<{ at: Date | null }>(
    sql`select min(not_before) as at from inbox where lane = ${lane} and processed_at is null`,
  );
  return at;
}
