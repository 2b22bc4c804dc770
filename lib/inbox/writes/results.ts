// What the results of all write tools share.
import * as z from "zod";
import { compose, type Prose, type Say } from "../../i18n/prose.ts";
import { dialogStatusSchema, nameOrId, statusOf } from "../dialog_row.ts";
import { spellAddress } from "./address.ts";
import type { Recipient } from "./target.ts";

export const targetSchema = z.object({
  client_id: z.string().optional(),
  client_name: z.string().optional(),
  client_phone: z.string().optional(),
  address: z.string().optional(),
  channel_id: z.string().optional(),
  channel_name: z.string().optional(),
  channel_type: z.string().optional(),
  dialog_id: z.string().optional(),
  assigned_operator: z.string().nullable().optional(),
  status: dialogStatusSchema.optional(),
});

export function targetOf({ client, address, channel, dialog }: Recipient): z.infer<typeof targetSchema> {
  return {
    client_id: client?.id,
    client_name: client?.name,
    client_phone: client?.phone ?? address?.phone,
    address: dialog ? undefined : address && spellAddress(address),
    channel_id: channel?.id ?? dialog?.channel?.id,
    channel_name: channel?.name,
    channel_type: channel?.type,
    ...dialog && {
      dialog_id: dialog.id,
      assigned_operator: nameOrId(dialog.operator),
      status: statusOf(dialog),
    },
  };
}

export const writeResultSchema = z.object({
  dry_run: z.boolean(),
  /** What was done and to whom, in words. It is also the result's text. */
  summary: z.string(),
  hint: z.string().optional(),
});

export function summaryOf({ summary }: { summary: string }): string {
  return summary;
}

/** One under another. A plain string is the same in every language. */
export function lines(...parts: (Prose | string | false | undefined)[]): Prose {
  return compose((say) => parts.map((part) => typeof part === "object" ? say(part) : part).filter(Boolean).join("\n"));
}

export function previewOf(description: Prose, say: Say): z.infer<typeof writeResultSchema> {
  const heading = { en: "Dry run, nothing was changed.", ru: "Пробный запуск, ничего не изменено." };
  return {
    dry_run: true,
    summary: say(lines(heading, description)),
    hint: say({
      en: "If the user agrees, repeat with confirm: true in place of dry_run.",
      ru: "Если пользователь согласен, повторите вызов с confirm: true вместо dry_run.",
    }),
  };
}
