import sql from 'sql-template-tag';
import type { Queryable } from './database.js';

// These periods follow PostgreSQL's clock, which all processes share, and not business time.
const span = (ms: number) => sql`(${ms}::float8 * interval '1 millisecond')`;
const MS_PER_SECOND = sql`1000::float8`;

interface TokenEntry {
  token: string | null;
  errcode: number | null;
  validForMs: number;
}

/** The access token of all processes, and the lease that lets one of them renew it. */
export function sharedTokens(db: Queryable) {
  return {
    async lease(credential: string, rejected: string | null, leaseMs: number): Promise<boolean> {
      const taken = await db.run(sql`
        insert into wecom_tokens as held (credential, valid_until)
        values (${credential}, now() + ${span(leaseMs)})
        on conflict (credential) do update
          set token = null, errcode = null, valid_until = excluded.valid_until
          where held.valid_until <= now() or held.token = ${rejected}`);
      return taken === 1;
    },

    read: (credential: string) =>
      db.first<TokenEntry>(sql`
        select token, errcode, extract(epoch from valid_until - now()) * ${MS_PER_SECOND} as valid_for_ms
        from wecom_tokens
        where credential = ${credential} and valid_until > now()`),

    async save(credential: string, { token, errcode, validForMs }: TokenEntry): Promise<void> {
      await db.run(sql`
        update wecom_tokens
        set token = ${token}, errcode = ${errcode}, valid_until = now() + ${span(validForMs)}
        where credential = ${credential} and (${token}::text is not null or token is null)`);
    },
  };
}

/** The corp's allowance of calls to each endpoint. A call that may go costs one statement. */
export function sharedRateLimit(db: Queryable) {
  return {
    async take(endpoint: string, { intervalMs, burst }: { intervalMs: number; burst: number }) {
      const fullySaved = sql`now() - ${span((burst - 1) * intervalMs)}`;
      const taken = await db.run(sql`
        insert into wecom_rate_limits as held (endpoint, free_at)
        values (${endpoint}, ${fullySaved} + ${span(intervalMs)})
        on conflict (endpoint) do update
          set free_at = greatest(held.free_at, ${fullySaved}) + ${span(intervalMs)}
          where held.free_at <= now()`);
      if (taken === 1) return 0;
      const { waitMs } = await db.one<{ waitMs: number }>(sql`
        select greatest(ceil(extract(epoch from free_at - now()) * ${MS_PER_SECOND}), 1) as wait_ms
        from wecom_rate_limits
        where endpoint = ${endpoint}`);
      return waitMs;
    },

    async block(endpoint: string, forMs: number): Promise<void> {
      await db.run(sql`
        insert into wecom_rate_limits as held (endpoint, free_at)
        values (${endpoint}, now() + ${span(forMs)})
        on conflict (endpoint) do update set free_at = greatest(held.free_at, excluded.free_at)`);
    },
  };
}
