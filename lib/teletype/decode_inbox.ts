import type {
  Attachment,
  ChannelRef,
  Client,
  ClientRef,
  ClientTag,
  Dialog,
  DialogDetails,
  DialogLink,
  GroupChatMember,
  LastMessage,
  Message,
  MessageStatus,
  Note,
  Page,
  Paging,
  Raw,
  Ref,
  Session,
} from "./model.ts";
import { array, boolean, number, object, required, rows, string, time } from "./wire.ts";

const MESSAGE_STATUSES: Record<number, MessageStatus> = { 10: "sending", 20: "failed", 30: "delivered" };
const OPEN = 10;

export function decodePage<T>(data: unknown, asked: Required<Paging>, decode: (row: Raw) => T): Page<T> {
  const body = object(data) ?? {};
  const found = rows(required(body.items === null ? [] : body.items ?? array(data)), decode);
  const pageSize = number(body.pageSize) || asked.pageSize;
  const total = number(body.totalItems);
  const totalPages = number(body.totalPages) ?? (total === undefined ? undefined : Math.ceil(total / pageSize));
  // Past the end, a server may repeat its last page.
  const items = asked.page > Math.max(1, totalPages ?? Infinity) ? [] : found;
  const hasMore = items.length > 0 && (totalPages === undefined ? items.length >= pageSize : asked.page < totalPages);
  return { items, page: asked.page, pageSize, total, totalPages, hasMore };
}

function operatorRef(value: unknown, flatId?: unknown): Ref | undefined {
  const row = object(value);
  const id = string(row?.id) ?? string(flatId);
  if (id === undefined) return undefined;
  const first = string(row?.name) ?? string(row?.firstName);
  const last = string(row?.last_name) ?? string(row?.lastName);
  return { id, name: first && last && !first.endsWith(last) ? `${first} ${last}` : first ?? last };
}

function clientRef(owner: Raw): ClientRef | undefined {
  const row = object(owner.client);
  const id = string(row?.id) ?? string(owner.clientId);
  if (id === undefined) return undefined;
  const name = string(row?.name) ?? string(owner.clientName);
  return { id, name, phone: string(row?.phone), email: string(row?.email) };
}

function channelRef(owner: Raw): ChannelRef | undefined {
  const row = object(owner.channel);
  const id = string(row?.id) ?? string(owner.channelId);
  if (id === undefined) return undefined;
  return { id, name: string(row?.name), type: string(row?.type) ?? string(row?.channelType) };
}

export function categoryName(row: Raw): string | undefined {
  return string(row.category) ?? string(row.name) ?? string(row.title);
}

function decodeAttachment(value: unknown): Attachment {
  const row = object(value) ?? { url: value };
  return {
    id: string(row.id),
    url: string(row.url) ?? string(row.path),
    type: string(row.type) ?? string(row.kind),
    name: string(row.filename) ?? string(row.file) ?? string(row.name),
    size: number(row.size),
    raw: row,
  };
}

export function decodeMessage(row: Raw): Message {
  const operator = operatorRef(row.operator, row.operatorId);
  const client = clientRef(row);
  const statusCode = number(row.status);
  return {
    id: required(string(row.id)),
    dialogId: string(row.dialogId),
    sessionId: string(row.sessionId),
    text: string(row.text) ?? "",
    attachments: array(row.attachments)?.map(decodeAttachment) ?? [],
    author: boolean(row.isItClient) ?? !operator ? "client" : "operator",
    operator,
    client,
    channel: channelRef(row),
    status: MESSAGE_STATUSES[statusCode ?? 0] ?? "unknown",
    statusCode,
    isGroupChat: boolean(row.isGroupChat) ?? false,
    createdAt: time(row.createdAt) ?? time(row.created_at) ?? time(row.sentAt),
    position: number(row.position),
    repliedToId: string(object(row.repliedMessage)?.id ?? row.repliedMessageId ?? row.replied_message_id),
  };
}

/** For ordering: a message with no time counts as the oldest. */
export function timeOf(message: Message): number {
  return message.createdAt ?? 0;
}

function isOpen(row: Raw): boolean {
  return boolean(row.isOpen) ?? (number(row.status) === OPEN || row.status === "open" || row.statusName === "open");
}

export function decodeDialogDetails(row: Raw, id: string): DialogDetails {
  const sessionId = string(row.lastSessionId) ?? string(row.sessionId);
  return {
    id,
    sessionId,
    appealId: sessionId ?? string(row.appealExternalId) ?? id,
    isOpen: isOpen(row),
    isUnanswered: boolean(row.isUnanswered) ?? boolean(row.unanswered) ?? false,
    client: clientRef(row),
    operator: operatorRef(row.operator, row.assignedOperatorId),
    channel: channelRef(row),
    categoryId: string(row.lastCategoryId) ?? string(row.categoryId) ?? string(object(row.category)?.id),
  };
}

function decodeLastMessage(dialog: Raw): LastMessage | undefined {
  const row = object(dialog.lastMessage);
  const text = string(row?.text) ?? string(dialog.lastMessageText);
  if (!row && text === undefined) return undefined;
  const fromClient = boolean(row?.isItClient);
  const author = fromClient === undefined ? undefined : fromClient ? "client" : "operator";
  const status = MESSAGE_STATUSES[number(row?.status) ?? 0];
  return { id: string(row?.id), text: text ?? "", author, status, createdAt: time(row?.createdAt) };
}

export function decodeDialog(row: Raw): Dialog {
  const lastMessage = decodeLastMessage(row);
  return Object.assign(decodeDialogDetails(row, required(string(row.id))), {
    lastMessage,
    lastMessageAt: time(row.lastMessageAt) ?? lastMessage?.createdAt ?? time(row.updatedAt),
    createdAt: time(row.createdAt),
    isGroupChat: boolean(row.isGroupChat) ?? false,
  });
}

export function decodeDialogLink(data: unknown): DialogLink | undefined {
  const row = object(data);
  const id = string(row?.id);
  return id === undefined ? undefined : { id, url: string(row?.url) };
}

export function decodeSession(row: Raw): Session {
  const open = isOpen(row);
  const category = object(row.appealCategory);
  const categoryId = string(category?.id);
  return {
    id: required(string(row.id)),
    isOpen: open,
    operator: operatorRef(row.operator),
    category: category && categoryId ? { id: categoryId, name: categoryName(category) } : undefined,
    createdAt: time(row.createdAt) ?? time(row.openedAt),
    closedAt: open ? undefined : time(row.closedAt) ?? time(row.updatedAt),
    rate: number(row.rate),
    raw: row,
  };
}

export function decodeGroupChatMember(row: Raw): GroupChatMember {
  return { ...required(clientRef({ client: row })), raw: row };
}

function decodeClientTag(value: unknown): ClientTag[] {
  const row = object(value);
  const name = string(row?.tag) ?? string(row?.name) ?? string(value);
  return name === undefined ? [] : [{ id: string(row?.id), name }];
}

export function decodeClient(row: Raw): Client {
  return {
    id: required(string(row.id)),
    name: string(row.name),
    phone: string(row.phone),
    email: string(row.email),
    tags: array(row.tags)?.flatMap(decodeClientTag),
    url: string(row.url),
    banned: boolean(row.banned),
    lastMessageAt: time(row.lastMessageAt),
  };
}

export function decodeNote(row: Raw): Note {
  return {
    id: string(row.id),
    text: string(row.text) ?? "",
    operatorName: string(object(row.operator)?.name),
    createdAt: time(row.created_at) ?? time(row.createdAt),
  };
}

export function decodeCustomFields(data: unknown): Raw {
  return object(data) ?? { ...required(array(data ?? [])) } as Raw;
}
