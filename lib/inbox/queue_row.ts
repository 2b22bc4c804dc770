import * as z from "zod";
import { MINUTE } from "../clock.ts";
import type { Prose, Say } from "../i18n/prose.ts";
import type { Message } from "../teletype/mod.ts";
import { columns } from "../text/lines.ts";
import { quote, shorten } from "../text/quote.ts";
import { dialogLine, dialogRow, dialogRowSchema, label } from "./dialog_row.ts";
import { fileName, MOST_ATTACHMENTS, withNotes } from "./message_row.ts";
import { WAIT_REASONS, type Waiting } from "./queue.ts";
import type { Tags } from "./queue_tags.ts";
import type { View } from "./view.ts";
import { duration } from "./waiting/duration.ts";

/** The question is in the first messages and the latest news in the last. Nudges lie between. */
const SHOWN = { first: 3, last: 2 };
const TEXT_LENGTH = { concise: 600, detailed: 3000 };
const MOST_TAGS = 30;

export const waitFieldsSchema = z.object({
  waiting_since: z.string(),
  waiting_minutes: z.number(),
  /** The thread was not read, so the wait may be longer. */
  waiting_at_least: z.boolean().optional(),
  sla_breached: z.boolean(),
});

export const queueRowSchema = dialogRowSchema.extend(waitFieldsSchema.shape).extend({
  waiting_reason: z.enum(WAIT_REASONS),
  /** Absent when they could not be read. */
  client_tags: z.array(z.string()).optional(),
  /** Present when only the first are listed. */
  client_tags_total: z.number().optional(),
  /** Present when the tags were not read within the last minute. */
  client_tags_age_minutes: z.number().optional(),
  unanswered_count: z.number(),
  unanswered_messages: z.array(z.object({
    text: z.string(),
    created_at: z.string().optional(),
    attachments: z.array(z.string()).optional(),
    /** For a message with files or a cut text. */
    message_id: z.string().optional(),
  })),
});

export type QueueRow = z.output<typeof queueRowSchema>;

/** Enough to check that no reply is due, and to close the dialog. */
export const thanksRowSchema = queueRowSchema.pick({
  client_name: true,
  channel: true,
  last_message_preview: true,
  waiting_since: true,
  waiting_minutes: true,
  dialog_id: true,
  link_to_dialog: true,
});

export function waitFields(
  { since, waitedMs, exact, breached }: Waiting,
  view: View,
): z.output<typeof waitFieldsSchema> {
  return {
    waiting_since: view.time(since)!,
    waiting_minutes: Math.floor(waitedMs / MINUTE),
    waiting_at_least: exact ? undefined : true,
    sla_breached: breached,
  };
}

function unansweredMessage(message: Message, view: View, detailed: boolean): QueueRow["unanswered_messages"][number] {
  const text = shorten(message.text, TEXT_LENGTH[detailed ? "detailed" : "concise"]);
  const files = message.attachments.slice(0, MOST_ATTACHMENTS).map(fileName);
  return {
    text,
    created_at: view.time(message.createdAt),
    attachments: files.length > 0 ? files : undefined,
    message_id: detailed || files.length > 0 || text !== message.text ? message.id : undefined,
  };
}

export function queueRow(waiting: Waiting, view: View, detailed: boolean, tags?: Tags): QueueRow {
  const { dialog, messages, reason } = waiting;
  const shown = messages.filter((_, index) => index < SHOWN.first || index >= messages.length - SHOWN.last);
  return {
    ...dialogRow(dialog, view),
    ...waitFields(waiting, view),
    waiting_reason: reason,
    client_tags: tags?.names?.slice(0, MOST_TAGS),
    client_tags_total: tags?.names && tags.names.length > MOST_TAGS ? tags.names.length : undefined,
    client_tags_age_minutes: tags?.ageMinutes,
    unanswered_count: messages.length,
    unanswered_messages: shown.map((message) => unansweredMessage(message, view, detailed)),
  };
}

const REASONS: Record<QueueRow["waiting_reason"], Prose | undefined> = {
  unanswered: undefined,
  auto_reply_only: { en: "got only an auto-reply", ru: "был только автоответ" },
  reply_failed: { en: "our reply was NOT DELIVERED", ru: "наш ответ НЕ ДОСТАВЛЕН" },
  marked_unanswered: { en: "we wrote last, still flagged", ru: "последними писали мы, отметка не снята" },
};

export function thanksLine(row: z.output<typeof thanksRowSchema>, say: Say): string {
  const { client_name, channel, waiting_minutes, last_message_preview, dialog_id, link_to_dialog } = row;
  const parts = [
    quote(client_name),
    label(channel),
    duration(waiting_minutes * MINUTE, say),
    quote(last_message_preview),
  ];
  return `- ${columns(...parts, `dialog_id ${dialog_id}`, link_to_dialog)}`;
}

function tagsColumn(row: QueueRow, say: Say): string {
  const { client_tags: tags = [], client_tags_total: total, client_tags_age_minutes: age } = row;
  const names = tags.map(label).join(", ") + (total ? ` (+${total - tags.length}: lookup_client_profile)` : "");
  if (age === undefined) return names && `${say({ en: "tags", ru: "теги" })}: ${names}`;
  return say({ en: `tags ${age} min ago: ${names || "none"}`, ru: `теги ${age} мин назад: ${names || "нет"}` });
}

/** The dialog's line, and under it what the customer wrote. */
export function queueLines(row: QueueRow, say: Say, detailed: boolean): string[] {
  const { unanswered_messages: messages } = row;
  const reason = REASONS[row.waiting_reason];
  const middle = [
    (row.waiting_at_least ? "≥" : "") + duration(row.waiting_minutes * MINUTE, say) +
    (row.sla_breached ? say({ en: " LATE", ru: " ПРОСРОЧЕН" }) : ""),
    reason ? say(reason) : "",
    tagsColumn(row, say),
  ];
  const said = messages.map(({ text, attachments = [], message_id }) => {
    const notes = attachments.map((name) => `${say({ en: "file", ru: "файл" })} ${quote(name)}`);
    if (message_id) notes.push(`message_id ${message_id}`);
    return withNotes(`  ${quote(text)}`, notes);
  });
  const skipped = row.unanswered_count - messages.length;
  if (skipped > 0) said.splice(SHOWN.first, 0, say({ en: `  (${skipped} more)`, ru: `  (ещё ${skipped})` }));
  if (said.length === 0) {
    said.push(`  ${say({ en: "last message", ru: "последнее сообщение" })}: ${quote(row.last_message_preview)}`);
  }
  return [dialogLine(row, say, { detailed, middle }), ...said];
}
