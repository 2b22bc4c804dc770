import * as z from "zod";
import type { Dialog, Ref } from "../teletype/mod.ts";
import { stripInvisible } from "../text/invisible.ts";
import { columns } from "../text/lines.ts";
import { quote, shorten } from "../text/quote.ts";
import type { Say } from "../i18n/prose.ts";
import { clientName } from "./clients.ts";
import { timeOfDay } from "./time.ts";
import type { View } from "./view.ts";

const PREVIEW_LENGTH = 120;

export const dialogStatusSchema = z.enum(["open", "closed"]);

export const dialogRowSchema = z.object({
  link_to_dialog: z.string().optional(),
  client_name: z.string(),
  channel: z.string(),
  channel_type: z.string().optional(),
  last_message_preview: z.string(),
  last_message_author: z.enum(["client", "operator"]).optional(),
  last_message_at: z.string().optional(),
  assigned_operator: z.string().nullable(),
  is_unanswered: z.boolean(),
  status: dialogStatusSchema,
  dialog_id: z.string(),
  appeal_id: z.string(),
  client_id: z.string().optional(),
});

export type DialogRow = z.infer<typeof dialogRowSchema>;

export function statusOf({ isOpen }: { isOpen: boolean }): DialogRow["status"] {
  return isOpen ? "open" : "closed";
}

export function statusWord(status: DialogRow["status"], isUnanswered: boolean | undefined, say: Say): string {
  if (status === "closed") return say({ en: "closed", ru: "закрыт" });
  return say(isUnanswered ? { en: "unanswered", ru: "без ответа" } : { en: "open", ru: "открыт" });
}

/** Null stands for nobody. */
export function nameOrId(ref: Ref | undefined): string | null {
  return ref?.name ?? ref?.id ?? null;
}

export function assigneeLabel(name: string | null, say: Say): string {
  return name === null ? say({ en: "unassigned", ru: "не назначен" }) : label(name);
}

export function preview(text: string, length: number = PREVIEW_LENGTH): string {
  return shorten(stripInvisible(text).replace(/\s+/g, " ").trim(), length);
}

export function dialogRow(dialog: Dialog, view: View): DialogRow {
  const { client, channel, operator, lastMessage } = dialog;
  return {
    link_to_dialog: view.dialogLink(dialog.appealId),
    client_name: clientName(client),
    channel: channel?.name ?? channel?.type ?? channel?.id ?? "",
    channel_type: channel?.type,
    last_message_preview: preview(lastMessage?.text ?? ""),
    last_message_author: lastMessage?.author,
    last_message_at: view.time(dialog.lastMessageAt),
    assigned_operator: nameOrId(operator),
    is_unanswered: dialog.isOpen && dialog.isUnanswered,
    status: statusOf(dialog),
    dialog_id: dialog.id,
    appeal_id: dialog.appealId,
    client_id: client?.id,
  };
}

export interface DialogLineOptions {
  detailed?: boolean;
  /** Stands in place of the status, the time and the last message. */
  middle?: string[];
  /** Follows the status. */
  note?: string;
}

/** `- "client" | channel | operator | status | time | "last message" | dialog id | link`. `linesByDay` adds the date. */
export function dialogLine(row: DialogRow, say: Say, { detailed, middle, note }: DialogLineOptions = {}): string {
  const reply = row.last_message_author === "operator" ? say({ en: "we: ", ru: "мы: " }) : "";
  const parts = [
    quote(row.client_name),
    label(row.channel),
    assigneeLabel(row.assigned_operator, say),
    ...middle ?? [
      statusWord(row.status, row.is_unanswered, say),
      note,
      timeOfDay(row.last_message_at),
      reply + quote(row.last_message_preview),
    ],
    `dialog_id ${row.dialog_id}`,
    detailed && row.client_id && `client_id ${row.client_id}`,
    row.link_to_dialog,
  ];
  return `- ${columns(...parts)}`;
}

/** A name that the team chose. It goes bare while it is only words, which saves tokens on every row. */
export function label(name: string): string {
  return /^[\p{L}\p{N} ._-]*$/u.test(name) ? name : quote(name);
}
