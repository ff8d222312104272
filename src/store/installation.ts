import sql from 'sql-template-tag';
import { json, type Queryable } from './database.js';

export interface Fault {
  endpoint: string;
  errcode: number | null;
  /** An ISO instant. */
  since: string;
}

export interface Installation {
  corpId: string | null;
  installedAt: Date;
  copiedAt: Date | null;
  pausedAt: Date | null;
  pausedBy: string | null;
  fault: Fault | null;
  watchedAt: Date | null;
}

export const getInstallation = (db: Queryable) =>
  db.one<Installation>(sql`
    select corp_id, installed_at, copied_at, paused_at, paused_by, fault, watched_at from installation`);

export const isPaused = ({ pausedAt, fault }: Installation): boolean => pausedAt !== null || fault !== null;

export const setCorpIfUnset = (db: Queryable, corpId: string, now: Date) =>
  db.run(sql`update installation set corp_id = ${corpId}, installed_at = ${now} where corp_id is null`);

export const markCopied = (db: Queryable, now: Date) =>
  db.run(sql`update installation set copied_at = ${now} where copied_at is null`);

export const markWatched = (db: Queryable, now: Date) =>
  db.run(sql`update installation set watched_at = ${now}`);

export const pauseIfRunning = (db: Queryable, by: string, now: Date) =>
  db.run(sql`update installation set paused_at = ${now}, paused_by = ${by} where paused_at is null`);

export const resumeIfPaused = (db: Queryable) =>
  db.run(sql`update installation set paused_at = null, paused_by = null where paused_at is not null`);

export const setFaultIfNone = (db: Queryable, fault: Fault) =>
  db.run(sql`update installation set fault = ${json(fault)} where fault is null`);

export const clearFaultFrom = (db: Queryable, before: Date) =>
  db.run(sql`update installation set fault = null where (fault->>'since')::timestamptz < ${before}`);
