import type { Request } from 'express';
import { RateLimiterMemory } from 'rate-limiter-flexible';

/** A count per client address and minute. It is kept in memory, so that a flood costs the database nothing. */
export function perMinute(allowed: number) {
  const limiter = new RateLimiterMemory({ points: allowed, duration: 60 });
  const addressOf = (request: Request) => request.ip ?? '';
  return {
    /** Counts the request, and tells whether it is one too many. */
    exceededBy: async (request: Request) =>
      (await limiter.penalty(addressOf(request))).consumedPoints > allowed,
    refund: (request: Request) => limiter.reward(addressOf(request)),
  };
}
