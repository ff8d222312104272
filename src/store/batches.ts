import sql, { raw } from 'sql-template-tag';
import type { Batch, Skipped, Stage } from '../domain/transfer.js';
import { json, type Queryable, type Transaction } from './database.js';

const BATCH_COLUMNS = raw(`
  b.id, b.kind, b.route, b.giver_id, b.receiver_id, b.workflow_id, b.departed_at, b.gate, b.gate_cause,
  b.answer_by, b.needs_consent, b.start_at, b.send_at, b.message, b.note, b.skipped, b.created_by,
  b.created_at, b.finished_at`);

const batchWithId = (id: number) => sql`select ${BATCH_COLUMNS} from batches b where id = ${id}`;

export const findBatch = (db: Queryable, id: number) => db.first<Batch>(batchWithId(id));

export const getBatch = (db: Queryable, id: number) => db.one<Batch>(batchWithId(id));

export const openBatchesOf = (db: Queryable, giverId: number) =>
  db.rows<Batch>(sql`
    select ${BATCH_COLUMNS} from batches b where giver_id = ${giverId} and finished_at is null order by id`);

export const findDeparture = (db: Queryable, giverId: number, departedAt: Date) =>
  db.first<Batch>(sql`
    select ${BATCH_COLUMNS} from batches b
     where kind = 'departure' and giver_id = ${giverId} and departed_at = ${departedAt}`);

export const latestDeparture = (db: Queryable, giverId: number) =>
  db.first<Batch>(sql`
    select ${BATCH_COLUMNS} from batches b where kind = 'departure' and giver_id = ${giverId}
     order by departed_at desc limit 1`);

export const leaversSince = (db: Queryable, since: Date) =>
  db.column<number>(sql`select distinct giver_id from batches where departed_at >= ${since}`);

export async function nextBatchId(db: Queryable): Promise<number> {
  return (await db.one<{ id: number }>(sql`select nextval(pg_get_serial_sequence('batches', 'id')) as id`))
    .id;
}

export const insertBatch = (tx: Transaction, batch: Batch) =>
  tx.run(sql`
    insert into batches (id, kind, route, giver_id, receiver_id, workflow_id, departed_at, gate, gate_cause,
                         answer_by, needs_consent, start_at, send_at, message, note, skipped, created_by, created_at)
    overriding system value
    values (${batch.id}, ${batch.kind}, ${batch.route}, ${batch.giverId}, ${batch.receiverId}, ${batch.workflowId},
            ${batch.departedAt}, ${batch.gate}, ${batch.gateCause}, ${batch.answerBy}, ${batch.needsConsent},
            ${batch.startAt}, ${batch.sendAt}, ${batch.message}, ${batch.note}, ${json(batch.skipped)},
            ${batch.createdBy}, ${batch.createdAt})`);

/** A start time that lies past the end of the hold no longer applies. */
export const setStage = (tx: Transaction, id: number, { gate, gateCause, answerBy, sendAt }: Stage) =>
  tx.run(sql`
    update batches
       set gate = ${gate}, gate_cause = coalesce(${gateCause}, gate_cause), answer_by = ${answerBy},
           send_at = ${sendAt}, start_at = case when start_at > ${sendAt} then null else start_at end
     where id = ${id}`);

export const addSkipped = (tx: Transaction, id: number, skipped: Skipped[]) =>
  tx.run(sql`update batches set skipped = skipped || ${json(skipped)}::jsonb where id = ${id}`);

/** The batches that one request made for one receiver, from the first of them. */
export const batchesCreatedWith = (db: Queryable, firstId: number) =>
  db.column<number>(sql`
    select b.id from batches b join batches first using (receiver_id, created_by, created_at)
     where first.id = ${firstId} and b.id >= first.id order by b.id`);

export const reopenBatch = (tx: Transaction, id: number) =>
  tx.run(sql`update batches set finished_at = null where id = ${id} and finished_at is not null`);

export const finishBatchesIfNoneOpen = (tx: Transaction, ids: number[], now: Date) =>
  tx.rows<{ id: number; giverId: number }>(sql`
    update batches b
       set finished_at = ${now}, gate = null, answer_by = null, send_at = coalesce(send_at, ${now})
     where id = any(${ids}::bigint[]) and finished_at is null
       and not exists (select from transfers where batch_id = b.id and closed_at is null)
    returning id, giver_id`);

export const markFirstSend = (tx: Transaction, id: number, now: Date) =>
  tx.run(sql`update batches set first_sent_at = ${now} where id = ${id} and first_sent_at is null`);
