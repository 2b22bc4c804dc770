// Teletype's flag does not say who cleared it, a person or a bot. So the marks made through this server are recorded.
import * as z from "zod";
import { DAY } from "../../clock.ts";
import { Records } from "../../store/mod.ts";
import type { Message } from "../../teletype/mod.ts";
import type { InboxContext } from "../context.ts";

const KEPT_MS = 365 * DAY;

const markSchema = z.object({ v: z.literal(1), messageId: z.string() });

async function marks({ api, store }: InboxContext): Promise<Records<z.infer<typeof markSchema>>> {
  return new Records(store, `answered:${(await api.project()).id}:`, markSchema);
}

/** A person has decided that nothing up to `last`, the dialog's newest message, needs a reply. */
export async function rememberAnswered(ctx: InboxContext, dialogId: string, last: Message | undefined): Promise<void> {
  // A reply that is still on its way may yet fail, and the customer would then be waiting unseen.
  if (!last || last.status === "sending") return;
  await (await marks(ctx)).put(dialogId, { v: 1, messageId: last.id }, { ttlMs: KEPT_MS });
}

/** The ids of the messages at which dialogs were last marked as answered. */
export async function markedAnswered(ctx: InboxContext): Promise<Set<string>> {
  return new Set((await (await marks(ctx)).list()).values().map(({ messageId }) => messageId));
}
