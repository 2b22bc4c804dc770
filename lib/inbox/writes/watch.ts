// Teletype has no conditional write, so whatever would bury a customer's new message looks at the thread just before.
import * as z from "zod";
import { ExplainedError } from "../../i18n/explained_error.ts";
import type { Prose } from "../../i18n/prose.ts";
import type { Message, TeletypeApi } from "../../teletype/mod.ts";
import { quote } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { preview } from "../dialog_row.ts";
import { type Head, isFresh, readHead } from "./head.ts";
import type { Step } from "./steps.ts";

export const pickedSchema = z.object({
  id: z.string(),
  /** The dialog's last message when it was chosen. */
  lastId: z.string().optional(),
  lastAt: z.number().optional(),
});

export type Picked = z.infer<typeof pickedSchema>;

export function pickedAt(id: string, { messages: [last] }: Head): Picked {
  return { id, lastId: last?.id, lastAt: last?.createdAt };
}

/** The customer's newest message since then. `thread` is newest first, and a message without a time counts as new. */
export function customerSince({ lastId, lastAt = -Infinity }: Picked, thread: Message[]): Message | undefined {
  const edge = thread.findIndex(({ id }) => id === lastId);
  const newer = edge >= 0 ? thread.slice(0, edge) : thread.filter(({ createdAt = Infinity }) => createdAt > lastAt);
  return newer.find(({ author }) => author === "client");
}

export function justWrote({ text }: Message): Prose {
  const words = quote(preview(text));
  return {
    en: `The customer has just written: ${words}. Read the thread before marking or closing the dialog.`,
    ru: `Клиент только что написал: ${words}. Прочитайте переписку, прежде чем отмечать или закрывать диалог.`,
  };
}

export class CustomerWroteError extends ExplainedError {
  override name = "CustomerWroteError";
}

/** Makes a step fail if the customer has written since the dialog was picked. */
export type Guard = (step: Step) => Step;

export function watch({ clock }: Pick<InboxContext, "clock">, picked: Picked, head?: Head): Guard {
  let latest = Promise.resolve(head);
  const read = (api: TeletypeApi): Promise<Head> => readHead({ api, clock }, picked.id);
  return (step) => ({
    ...step,
    // If this read fails, the step makes its own.
    prepare: (api) => void (latest = read(api).catch(() => undefined)),
    async run(api) {
      const known = await latest;
      const message = customerSince(picked, (known && isFresh(known, clock) ? known : await read(api)).messages);
      if (message) throw new CustomerWroteError(justWrote(message));
      return await step.run(api);
    },
  });
}
