import { type Message, type Page, scan, type TeletypeApi } from "../teletype/mod.ts";
import { readSlice, type Slice, type Source, type Wanted } from "./paging.ts";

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
