// Teletype gives tags one client at a time.
import { HOUR, MINUTE } from "../clock.ts";
import { CACHE_KEYS, isRequestFailure, PARALLEL_REQUESTS } from "../teletype/mod.ts";
import type { InboxContext } from "./context.ts";

const FRESH_MS = MINUTE;
const KEPT_MS = HOUR;
/** Tags that are known are renewed only as far as two round trips have room, the oldest first. */
const MOST_READ = 2 * PARALLEL_REQUESTS;

interface Known {
  names: string[] | undefined;
  readAt: number;
}

export interface Tags {
  names: string[] | undefined;
  /** Set when they are too old to be called current. */
  ageMinutes?: number;
}

/** By client id. No names where they cannot be read: the queue is of use without them. */
export async function readTags(
  { api, clock }: Pick<InboxContext, "api" | "clock">,
  clientIds: readonly string[],
): Promise<Map<string, Tags>> {
  const began = clock.now();
  const readAt = (id: string): number => api.peek<Known>(CACHE_KEYS.clientTags(id))?.readAt ?? 0;
  const oldestFirst = [...new Set(clientIds)].sort((a, b) => readAt(a) - readAt(b));
  const read = async (id: string, index: number): Promise<[string, Tags]> => {
    const load = async (): Promise<Known> => ({
      names: (await api.getClient(id)).tags?.map(({ name }) => name),
      readAt: clock.now(),
    });
    const fresh = index < MOST_READ && readAt(id) > 0 && readAt(id) < began - FRESH_MS;
    try {
      const known = await api.cached(CACHE_KEYS.clientTags(id), KEPT_MS, load, { fresh });
      const age = began - known.readAt;
      return [id, { names: known.names, ageMinutes: age > FRESH_MS ? Math.floor(age / MINUTE) : undefined }];
    } catch (error) {
      if (!isRequestFailure(error)) throw error;
      return [id, { names: undefined }];
    }
  };
  return new Map(await Promise.all(oldestFirst.map(read)));
}
