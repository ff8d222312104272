import pg from 'pg';
import type { Sql } from 'sql-template-tag';
import type { WakeTarget } from '../domain/workflows.js';

/** Runs statements. Column names come back in camelCase, and `bigint` as numbers. */
export interface Queryable {
  rows<Row>(statement: Sql): Promise<Row[]>;
  /** The first row, if there is one. */
  first<Row>(statement: Sql): Promise<Row | undefined>;
  /** The row of a statement that always gives one. */
  one<Row>(statement: Sql): Promise<Row>;
  /** The first column of every row. */
  column<Value>(statement: Sql): Promise<Value[]>;
  /** How many rows were touched. */
  run(statement: Sql): Promise<number>;
}

export interface OutboxWriter extends Queryable {
  /** Has the relay of this process look at the outbox as soon as what was written is committed. */
  wroteOutbox(target: WakeTarget): void;
}

export interface Transaction extends OutboxWriter {
  /** Runs after the body and before the commit: the place for the lock that must be taken last. */
  beforeCommit(step: () => Promise<void>): void;
}

export interface Database extends OutboxWriter {
  /** The body may run again after a deadlock, so it must do nothing but SQL and computing. */
  transaction<Result>(body: (tx: Transaction) => Promise<Result>): Promise<Result>;
  /** A consistent view that cannot write. */
  snapshot<Result>(body: (db: Queryable) => Promise<Result>): Promise<Result>;
  onOutboxWritten(listener: (target: WakeTarget) => void): void;
  pool: pg.Pool;
  close(): Promise<void>;
}

const DEADLOCK = '40P01';
const MAX_DEADLOCKS = 5;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function queryable(client: pg.Pool | pg.PoolClient): Queryable {
  const query = ({ text, values }: Sql) => client.query<unknown[]>({ text, values, rowMode: 'array' });
  async function rows<Row>(statement: Sql): Promise<Row[]> {
    const result = await query(statement);
    const names = result.fields.map((field) => camelCase(field.name));
    return result.rows.map((values) => {
      const row: Record<string, unknown> = {};
      names.forEach((name, index) => (row[name] = values[index]));
      return row as Row;
    });
  }
  return {
    rows,
    first: async <Row>(statement: Sql) => (await rows<Row>(statement))[0],
    async one<Row>(statement: Sql) {
      const [row] = await rows<Row>(statement);
      if (row === undefined) throw new Error(`No row came from: ${statement.text}`);
      return row;
    },
    column: async <Value>(statement: Sql) => (await query(statement)).rows.map(([value]) => value as Value),
    run: async (statement) => (await query(statement)).rowCount ?? 0,
  };
}

export function openDatabase(options: {
  url: string;
  maxConnections?: number;
  onError: (error: Error) => void;
}): Database {
  const pool = new pg.Pool({
    connectionString: options.url,
    max: options.maxConnections ?? 20,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    // Statements on large sets look costly enough to be compiled, which takes longer than running them.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it, whatever its types say
    onConnect: (client) => client.query('set jit = off'),
    types,
  });
  // Without these listeners a restart of PostgreSQL would end the process.
  pool.on('connect', (client) => client.on('error', options.onError));
  pool.on('error', () => undefined);
  const outboxListeners: ((target: WakeTarget) => void)[] = [];

  const wroteOutbox = (target: WakeTarget) => outboxListeners.forEach((listener) => listener(target));

  async function within<Result>(begin: string, body: (db: Queryable) => Promise<Result>): Promise<Result> {
    const client = await pool.connect();
    let broken = false;
    try {
      await client.query(begin);
      const result = await body(queryable(client));
      await client.query('commit');
      return result;
    } catch (error) {
      await client.query('rollback').catch(() => (broken = true));
      throw error;
    } finally {
      client.release(broken);
    }
  }

  async function transaction<Result>(
    body: (tx: Transaction) => Promise<Result>,
    deadlocks = 0,
  ): Promise<Result> {
    const lastSteps: (() => Promise<void>)[] = [];
    const woken = new Set<WakeTarget>();
    try {
      const result = await within('begin', async (db) => {
        const value = await body({
          ...db,
          beforeCommit: (step) => lastSteps.push(step),
          wroteOutbox: (target) => woken.add(target),
        });
        for (const step of lastSteps) await step();
        return value;
      });
      for (const target of woken) wroteOutbox(target);
      return result;
    } catch (error) {
      const mayRunAgain =
        error instanceof pg.DatabaseError && error.code === DEADLOCK && deadlocks < MAX_DEADLOCKS;
      if (!mayRunAgain) throw error;
      return transaction(body, deadlocks + 1);
    }
  }

  return {
    ...queryable(pool),
    transaction: (body) => transaction(body),
    snapshot: (body) => within('begin isolation level repeatable read read only', body),
    wroteOutbox,
    onOutboxWritten: (listener) => outboxListeners.push(listener),
    pool,
    close: () => pool.end(),
  };
}

/** `pg` would turn an array into a PostgreSQL array, so JSON parameters go as text. */
export const json = (value: unknown): string => JSON.stringify(value);
