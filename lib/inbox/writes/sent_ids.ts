import * as z from "zod";
import { DAY } from "../../clock.ts";
import { Records } from "../../store/mod.ts";
import type { InboxContext } from "../context.ts";

const KEPT_MS = 90 * DAY;

const originSchema = z.object({ v: z.literal(1), dialogId: z.string().optional(), contentKey: z.string().optional() });

/** Where a message went, and under which key the record of sends holds it, unless it was changed since. */
type Origin = z.infer<typeof originSchema>;

async function sentIds({ api, store }: InboxContext): Promise<Records<Origin>> {
  return new Records(store, `sent:${(await api.project()).id}:`, originSchema);
}

export async function rememberSent(context: InboxContext, messageIds: string[], origin: Origin): Promise<void> {
  const records = await sentIds(context);
  await Promise.all(messageIds.map((id) => records.put(id, origin, { ttlMs: KEPT_MS })));
}

export async function originOf(context: InboxContext, messageId: string): Promise<Origin | undefined> {
  return await (await sentIds(context)).get(messageId);
}

/** The ids of the messages sent through this server in the last 90 days. */
export async function sentThroughServer(context: InboxContext): Promise<Set<string>> {
  return new Set((await (await sentIds(context)).list()).keys());
}
