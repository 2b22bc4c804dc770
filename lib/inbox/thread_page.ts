// What a reader of a thread is shown: a page of messages, or a long message piece by piece. Either can be shortened.
import { ExplainedError } from "../i18n/explained_error.ts";
import { type Prose, sentences } from "../i18n/prose.ts";
import type { ChannelRef, TeletypeApi } from "../teletype/mod.ts";
import { piece, quote, shorten } from "../text/quote.ts";
import { decodeCursor, encodeCursor } from "./cursor.ts";
import { type MessageRow, messageRow } from "./message_row.ts";
import type { Truncation, Wanted } from "./paging.ts";
import { findInThread, readThread } from "./thread.ts";
import type { View } from "./view.ts";

const PIECE_LENGTH = 1000;
const MOST_PIECES = 50;

export const READ_WHOLE: Prose = {
  en: "To read a cut message whole, pass its message_id to read_conversation_thread.",
  ru: "Чтобы прочитать обрезанное сообщение целиком, передайте его message_id в read_conversation_thread.",
};
const REPLY: Prose = {
  en: "When replying, pass the last message_id as after_message_id.",
  ru: "При ответе передайте последний message_id в after_message_id.",
};

export interface ThreadPage {
  /** In messages, or in pieces of one. */
  size: number;
  total?: number;
  channel?: ChannelRef;
  truncated?: Truncation;
  /** The messages run oldest first. */
  keeping(size: number, view: View, appealId: string): { messages: MessageRow[]; next?: string; hint: Prose };
}

/** For when only appeals or members are left to list. */
export const NO_MESSAGES: ThreadPage = {
  size: 0,
  keeping: () => ({ messages: [], hint: { en: "No messages are left.", ru: "Сообщений больше нет." } }),
};

export async function readMessagePage(api: TeletypeApi, dialogId: string, wanted: Wanted): Promise<ThreadPage> {
  const { rows, first, truncated, cursorAfter } = await readThread(api, dialogId, wanted);
  const isNewest = !wanted.cursor && (wanted.page ?? 1) === 1;
  return {
    size: rows.length,
    total: first.total,
    channel: rows[0]?.channel,
    truncated,
    keeping(size, view, appealId): ReturnType<ThreadPage["keeping"]> {
      const messages = rows.slice(0, size).map((message) => messageRow(message, view, appealId)).reverse();
      const next = cursorAfter(size);
      const hint = sentences(
        isNewest && size > 0 && REPLY,
        messages.some((message) => message.full_text_length) && READ_WHOLE,
        next
          ? { en: "There are older messages.", ru: "Есть более ранние сообщения." }
          : { en: "There are no older messages.", ru: "Более ранних сообщений нет." },
      );
      return { messages, next, hint };
    },
  };
}

export async function readWholeMessage(
  api: TeletypeApi,
  dialogId: string,
  messageId: string,
  cursor: string | undefined,
): Promise<ThreadPage> {
  const scope = ["message", messageId];
  const [from = 0] = cursor ? decodeCursor(scope, cursor) : [];
  const message = await findInThread(api, dialogId, messageId);
  if (!message) {
    const id = quote(shorten(messageId, 100));
    throw new ExplainedError({ en: `This dialog has no message ${id}.`, ru: `В этом диалоге нет сообщения ${id}.` });
  }
  const { text, channel } = message;
  return {
    size: Math.max(1, Math.min(MOST_PIECES, Math.ceil((text.length - from) / PIECE_LENGTH))),
    channel,
    keeping(size, view, appealId): ReturnType<ThreadPage["keeping"]> {
      const part = piece(text, from, from + size * PIECE_LENGTH);
      const to = from + part.length;
      const next = to < text.length ? encodeCursor(scope, [to]) : undefined;
      const row = { ...messageRow(message, view, appealId), text: part };
      row.full_text_length = part.length < text.length ? text.length : undefined;
      const hint = next
        ? { en: `Characters ${from + 1} to ${to}.`, ru: `Символы с ${from + 1} по ${to}.` }
        : { en: "The message ends here.", ru: "Это конец сообщения." };
      return { messages: [row], next, hint };
    },
  };
}
