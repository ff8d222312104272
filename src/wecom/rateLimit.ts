/** `burst` calls at once, and one more saved up with every interval. */
export interface Rate {
  intervalMs: number;
  burst: number;
}

export interface RateLimiter {
  /** Takes one call from the endpoint's allowance and gives 0, or takes none and gives the wait in ms. */
  take(endpoint: string, rate: Rate): Promise<number>;
  /** Allows no call for this long, and no burst straight afterwards. */
  block(endpoint: string, forMs: number): Promise<void>;
}

/**
 * WeCom allows a corp 10,000 calls to an endpoint in a minute and 150,000 in an hour.
 * This gives at most 9,308 in any minute and 145,462 in any hour.
 */
export const CORP_RATE: Rate = { intervalMs: 26, burst: 7000 };

/** For a process that shares its corp with no other. */
export function memoryRateLimit(): RateLimiter {
  const freeAt = new Map<string, number>();
  return {
    take(endpoint, { intervalMs, burst }) {
      const now = Date.now();
      const next = Math.max(freeAt.get(endpoint) ?? -Infinity, now - (burst - 1) * intervalMs);
      if (next > now) return Promise.resolve(next - now);
      freeAt.set(endpoint, next + intervalMs);
      return Promise.resolve(0);
    },
    block(endpoint, forMs) {
      freeAt.set(endpoint, Math.max(freeAt.get(endpoint) ?? 0, Date.now() + forMs));
      return Promise.resolve();
    },
  };
}
