import type { Observer } from "../telemetry/observer.ts";
import { TeletypeApi } from "./api.ts";
import type { Budget } from "./budget.ts";
import { Cache } from "./cache.ts";
import { hashToken } from "./tenant.ts";
import { type TeletypeOptions, Transport } from "./transport.ts";

export type { TeletypeApi } from "./api.ts";
export { timeOf } from "./decode_inbox.ts";
export { CACHE_KEYS, PAGE_SIZE } from "./endpoints.ts";
export { failedWith, isRequestFailure, TeletypeError } from "./errors.ts";
export { checkFieldName, isLink } from "./form.ts";
export type * from "./model.ts";
export { readPages, type Scan, scan, scanAll, type ScanOptions } from "./scan.ts";
export { PARALLEL_REQUESTS } from "./scheduler.ts";
export { hashToken } from "./tenant.ts";

interface CallOptions extends Budget {
  observer: Observer;
  /** For a write's plan: its reads go first, join no request in flight and use nothing cached before the call. */
  live?: boolean;
}

/** The process's one client, with the queues and the cache of every project. */
export interface Teletype {
  forCall(token: string, options: CallOptions): TeletypeApi;
  /** What it holds in memory. */
  usage(): { busyTokens: number; cacheEntries: number };
}

export function createTeletype(options: TeletypeOptions): Teletype {
  const transport = new Transport(options);
  const cache = new Cache(options.clock);
  return {
    forCall: (token, { signal, timeLeft, observer, live = false }) =>
      new TeletypeApi(transport, cache, {
        token,
        tokenHash: hashToken(token),
        signal,
        timeLeft,
        observer,
        live,
        scanning: false,
        tally: { requests: 0 },
      }),
    usage: () => ({ busyTokens: transport.busyTokens, cacheEntries: cache.size }),
  };
}
