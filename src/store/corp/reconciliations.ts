import sql, { empty, raw } from 'sql-template-tag';
import { workflowIds } from '../../domain/workflows.js';
import type { Queryable, Transaction } from '../database.js';

export const RECONCILIATION_STATUSES = ['running', 'completed', 'failed'] as const;
export const STAGES = ['directory', 'listing', 'checking', 'done'] as const;
export type Stage = (typeof STAGES)[number];

/** `unread`: it did all else, but WeCom kept failing for some members, customers or groups. */
export const FAILURES = ['unread', 'timed_out', 'cancelled', 'error'] as const;
export type Failure = (typeof FAILURES)[number];

export interface Progress {
  members: number;
  membersRead: number;
  relations: number;
  groups: number;
  differences: number;
  unread: number;
}

export interface Reconciliation extends Progress {
  id: number;
  firstCopy: boolean;
  status: (typeof RECONCILIATION_STATUSES)[number];
  stage: Stage;
  workflowId: string | null;
  startedBy: string;
  startedAt: Date;
  deadline: Date;
  finishedAt: Date | null;
  failure: Failure | null;
}

const COLUMNS = raw(`
  id, first_copy, status, stage, workflow_id, started_by, started_at, deadline, finished_at, failure,
  members, members_read, relations, groups, differences, unread`);

export const findReconciliation = (db: Queryable, id: number) =>
  db.first<Reconciliation>(sql`select ${COLUMNS} from reconciliations where id = ${id}`);

export const findFirstCopy = (db: Queryable) =>
  db.first<Reconciliation>(
    sql`select ${COLUMNS} from reconciliations where first_copy order by id desc limit 1`,
  );

export const findRunningReconciliation = (db: Queryable) =>
  db.first<Reconciliation>(sql`select ${COLUMNS} from reconciliations where status = 'running'`);

/** The newest first. */
export const listReconciliations = (db: Queryable, before: number | null, limit: number) =>
  db.rows<Reconciliation>(sql`
    select ${COLUMNS} from reconciliations ${before === null ? empty : sql`where id < ${before}`}
     order by id desc limit ${limit}`);

/** With the workflow that should be running each. One that the schedule started has the schedule's own id. */
export async function runningReconciliationIds(db: Queryable): Promise<{ id: number; workflowId: string }[]> {
  const run = await findRunningReconciliation(db);
  return run ? [{ id: run.id, workflowId: run.workflowId ?? workflowIds.reconciliation(run.id) }] : [];
}

/** The lock under which a run is started or ended. Returns whether the first copy is still to be made. */
export async function lockReconciliations(tx: Transaction): Promise<boolean> {
  const { uncopied } = await tx.one<{ uncopied: boolean }>(
    sql`select copied_at is null as uncopied from installation for no key update`,
  );
  return uncopied;
}

export const insertReconciliation = (
  tx: Transaction,
  run: Pick<Reconciliation, 'firstCopy' | 'startedBy' | 'startedAt' | 'deadline'>,
) =>
  tx.one<Reconciliation>(sql`
    insert into reconciliations (first_copy, started_by, started_at, deadline)
    values (${run.firstCopy}, ${run.startedBy}, ${run.startedAt}, ${run.deadline}) returning ${COLUMNS}`);

/** Goes on from the checkpoint, and tries again what had been given up. */
export async function resumeReconciliation(tx: Transaction, id: number, deadline: Date) {
  await tx.run(sql`update reconciliation_lists set failures = 0 where reconciliation_id = ${id}`);
  await tx.run(sql`update reconciliation_checks set failures = 0 where reconciliation_id = ${id}`);
  return tx.one<Reconciliation>(sql`
    update reconciliations
       set status = 'running', finished_at = null, failure = null, workflow_id = null, deadline = ${deadline},
           stage = case when stage = 'directory' then stage else 'listing' end
     where id = ${id} returning ${COLUMNS}`);
}

export const setWorkflowId = (db: Queryable, id: number, workflowId: string) =>
  db.run(sql`update reconciliations set workflow_id = ${workflowId} where id = ${id}`);

export const advanceStage = (db: Queryable, id: number, from: Stage, to: Stage) =>
  db.run(
    sql`update reconciliations set stage = ${to} where id = ${id} and stage = ${from} and status = 'running'`,
  );

/** Parallel readers share the row, so write it last in a transaction. */
export const addProgress = (db: Queryable, id: number, made: Partial<Progress>) =>
  db.run(sql`
    update reconciliations
       set members = members + ${made.members ?? 0}, members_read = members_read + ${made.membersRead ?? 0},
           relations = relations + ${made.relations ?? 0}, groups = groups + ${made.groups ?? 0},
           differences = differences + ${made.differences ?? 0}, unread = unread + ${made.unread ?? 0}
     where id = ${id}`);

/** Only a first copy that failed keeps its checkpoint, since only that is ever resumed. */
export async function endIfRunning(tx: Transaction, id: number, failure: Failure | null, now: Date) {
  const ended = await tx.first<{ firstCopy: boolean }>(sql`
    update reconciliations
       set status = ${failure ? 'failed' : 'completed'}, failure = ${failure}, finished_at = ${now},
           stage = case when ${failure === null} then 'done' else stage end
     where id = ${id} and status = 'running' returning first_copy`);
  if (ended && !ended.firstCopy) {
    await tx.run(sql`delete from reconciliation_lists where reconciliation_id = ${id}`);
    await tx.run(sql`delete from reconciliation_checks where reconciliation_id = ${id}`);
  }
  return ended !== undefined;
}

/** Autovacuum would get to them only after the first departures have been planned on empty statistics. */
export const analyzeCopy = (db: Queryable) => db.run(sql`analyze members, customers, relations, groups`);
