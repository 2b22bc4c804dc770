import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { type DialogDetails, failedWith, type Message, type Page, scan, type TeletypeApi } from "../teletype/mod.ts";
import { quote, shorten } from "../text/quote.ts";
import { readSlice, type Slice, type Source, type Wanted } from "./paging.ts";

export const FIND_IT: Prose = {
  en: "find_conversations gives a dialog_id. The appealId in a link is a different id: " +
    "read_conversation_thread takes the whole link.",
  ru: "dialog_id можно получить через find_conversations. appealId в ссылке — другой идентификатор: " +
    "read_conversation_thread принимает ссылку целиком.",
};

export async function readDetails(api: TeletypeApi, dialogId: string): Promise<DialogDetails> {
  try {
    return await api.getDialog(dialogId);
  } catch (error) {
    if (!failedWith(error, "not_found")) throw error;
    const id = quote(shorten(dialogId, 100));
    throw new ExplainedError({ en: `No dialog has the id ${id}.`, ru: `Нет диалога с id ${id}.` }, { hint: FIND_IT });
  }
}

function messagesOf(dialogId: string): Source<Message, Page<Message>> {
  return {
    scope: ["thread", dialogId],
    read: (api, paging) => api.listMessages({ dialogId, ...paging }),
    timeOf: (message) => message.createdAt,
  };
}

/** A dialog's messages, newest first. Up to 300 take one round trip. */
export function readThread(api: TeletypeApi, dialogId: string, wanted: Wanted): Promise<Slice<Message>> {
  return readSlice(api, messagesOf(dialogId), wanted);
}

/** No endpoint gives a single message, so the thread is read back until it turns up. */
export async function findInThread(
  api: TeletypeApi,
  dialogId: string,
  messageId: string,
): Promise<Message | undefined> {
  const isIt = ({ id }: Message): boolean => id === messageId;
  const { read } = messagesOf(dialogId);
  const { rows, error } = await scan<Message>(api, read, { until: (_rows, latest) => latest.some(isIt) });
  const message = rows.find(isIt);
  if (!message && error) throw error;
  return message;
}
