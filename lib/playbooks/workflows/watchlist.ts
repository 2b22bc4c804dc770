// Ids that recent runs found at fault. Teletype keeps no history of a status, so only these show how a fault went away.
import * as z from "zod";
import type { InboxContext } from "../../inbox/context.ts";
import { Records } from "../../store/mod.ts";

const watchlistSchema = z.object({ format: z.literal(1), seenAt: z.record(z.string(), z.number()) });

/** Adds the ids to the named list, and gives all that it holds. Each stays for `ttlMs` after it was last added. */
export async function watch(
  { api, store, clock }: InboxContext,
  name: string,
  ids: readonly string[],
  ttlMs: number,
): Promise<Set<string>> {
  const lists = new Records(store, `playbook_watch:${(await api.project()).id}:`, watchlistSchema);
  const now = clock.now();
  const { seenAt } = await lists.update(name, (old) => {
    const kept = Object.entries(old?.seenAt ?? {}).filter(([, at]) => at > now - ttlMs);
    return { format: 1 as const, seenAt: Object.fromEntries([...kept, ...ids.map((id) => [id, now])]) };
  }, { ttlMs });
  return new Set(Object.keys(seenAt));
}
