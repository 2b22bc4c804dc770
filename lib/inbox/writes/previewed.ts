// A user agrees to a dry run minutes after it was made, and the customer may have written meanwhile.
import { HOUR } from "../../clock.ts";
import { Records } from "../../store/mod.ts";
import { fingerprint } from "../../text/digest.ts";
import { quote } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { preview } from "../dialog_row.ts";
import type { Head } from "./head.ts";
import { refusal } from "./refusal.ts";
import { customerSince, pickedAt, pickedSchema } from "./watch.ts";

const KEPT = { ttlMs: HOUR };

interface Write {
  dialogId: string;
  head: Head;
  /** JSON that is equal for a dry run and its real call. */
  change: unknown;
  isDryRun?: boolean;
  /** The real call names the newest message that it has read, and has been checked against that. */
  isUpToDate?: boolean;
}

/** A dry run notes where the thread stands. The next real call of that change is refused if the customer has moved it on. */
export async function holdToPreview({ api, store }: InboxContext, write: Write): Promise<void> {
  const { dialogId, head, change, isDryRun, isUpToDate } = write;
  const records = new Records(store, `previewed:${(await api.project()).id}:`, pickedSchema);
  const name = fingerprint([dialogId, change]);
  if (isDryRun) return await records.put(name, pickedAt(dialogId, head), KEPT);
  const picked = await records.take(name);
  const message = picked && customerSince(picked, head.messages);
  if (!message || isUpToDate) return;
  const words = quote(preview(message.text));
  throw refusal({
    en: `the customer has written since the dry run: ${words}.`,
    ru: `после пробного запуска написал клиент: ${words}.`,
  }, {
    en: "Read the thread and tell the user. Repeat the call only if it is still wanted.",
    ru: "Прочитайте переписку и сообщите пользователю. Повторите вызов, только если он ещё нужен.",
  });
}
