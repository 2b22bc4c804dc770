import { SECOND } from "../../lib/clock.ts";
import type { LoggedRequest } from "./traffic.ts";

export interface RateLimit {
  /** So many requests of one project pass in any window of `perMs`. */
  requests: number;
  perMs: number;
  /** Whether a refusal carries `Retry-After`. Default: no. */
  retryAfter?: boolean;
}

export const PAIR_ENDPOINTS = ["/project/balance", "/project/operators"];
export const PAIR_LIMIT: RateLimit = { requests: 1, perMs: 2 * SECOND };

/** Returns a check that gives the headers of the refusal when a request is over the limit. */
export function createLimiter(limit: RateLimit): (request: LoggedRequest) => Record<string, string> | undefined {
  const passed = new Map<string | null, number[]>();
  return ({ token, at }): Record<string, string> | undefined => {
    const recent = passed.get(token)?.filter((time) => time > at - limit.perMs) ?? [];
    if (recent.length >= limit.requests) {
      return limit.retryAfter ? { "Retry-After": `${Math.ceil((recent[0] + limit.perMs - at) / SECOND)}` } : {};
    }
    passed.set(token, [...recent, at]);
    return undefined;
  };
}
