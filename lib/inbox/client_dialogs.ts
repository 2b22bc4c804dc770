import { type Dialog, type DialogDetails, type Message, scan, type TeletypeApi } from "../teletype/mod.ts";
import type { Truncation } from "./paging.ts";

const MOST_PAGES = 200;

export interface ClientThread {
  dialogId: string;
  /** Newest first. */
  messages: Message[];
}

export interface ClientThreads {
  /** The latest first. */
  threads: ClientThread[];
  truncated?: Truncation;
}

/** A client's dialogs however old. No endpoint lists them, so they are told from the client's messages. */
export async function readClientThreads(
  api: TeletypeApi,
  clientId: string,
  channelId?: string,
): Promise<ClientThreads> {
  const [{ rows, complete, total, error }, latest] = await Promise.all([
    scan<Message>(api, (api, paging) => api.listMessages({ clientId, channelId, ...paging }), { maxPages: MOST_PAGES }),
    // The only way to a dialog that has no messages yet.
    api.getLatestDialog(clientId, { channelId }),
  ]);
  const byDialog = Map.groupBy(rows, (message) => message.dialogId);
  const threads = [...byDialog].flatMap(([dialogId, messages]) => dialogId ? [{ dialogId, messages }] : []);
  threads.sort((a, b) => (b.messages[0].createdAt ?? 0) - (a.messages[0].createdAt ?? 0));
  if (latest && !byDialog.has(latest.id)) threads.unshift({ dialogId: latest.id, messages: [] });
  return { threads, truncated: complete ? undefined : { searched: rows.length, total, error } };
}

/** The row that the dialog list would have for it. */
export async function dialogOfThread(api: TeletypeApi, { dialogId, messages: [last] }: ClientThread): Promise<Dialog> {
  const [details, channels] = await Promise.all([api.getDialog(dialogId), last?.channel ? [] : api.channels()]);
  const channel: DialogDetails["channel"] = last?.channel ?? channels.find(({ id }) => id === details.channel?.id);
  return {
    ...details,
    channel: channel ?? details.channel,
    lastMessage: last,
    lastMessageAt: last?.createdAt,
    isGroupChat: last?.isGroupChat ?? false,
  };
}
