import { HOUR } from "../../lib/clock.ts";
import { byId, channelOf, clientOf, lastActivity } from "../projects/lookup.ts";
import { lastSession } from "../projects/scenario.ts";
import type { FakeAttachment, FakeClient, FakeDialog, FakeMessage, FakeSession } from "../projects/types.ts";
import type { Call } from "./call.ts";
import { fileUrl } from "./files.ts";

const STATUS_CODES = { sending: 10, failed: 20, delivered: 30 };

/** `usual` is the form in which the real API most likely gives this field. */
export function date({ wire }: Call, time: number | null | undefined, usual: "object" | "string"): unknown {
  if (time === null || time === undefined || wire.dates === "null") return null;
  const isObject = (usual === "object") !== (wire.dates === "swapped");
  const wallClock = (offset: number): string => new Date(time + offset).toISOString().slice(0, 19);
  if (wire.dates === "no_offset") {
    const local = wallClock(isObject ? 3 * HOUR : 0).replace("T", " ");
    return isObject ? { date: `${local}.000000`, timezone: "Europe/Moscow" } : local;
  }
  const text = wallClock(0) + (wire.dates === "compact_offset" ? "+0000" : "+00:00");
  return isObject ? { date: text, timezone: "UTC" } : text;
}

/** Keys that only a gateway's documentation shows, which may have camel-cased them. */
export function gatewayKeys({ wire }: Call, fields: object): object {
  if (wire.gatewayKeys === "camel") return fields;
  const snake = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [snake(key), value]));
}

export function panelUrl({ project }: Call, path = ""): string {
  return `https://${project.domain}.teletype.app${path}`;
}

export function dialogLink(call: Call, dialog: FakeDialog): object {
  return { id: dialog.id, url: panelUrl(call, `/conversations/all/all?appealId=${lastSession(dialog).id}`) };
}

/** Outside the team list an operator has only an initial for a surname. */
export function operatorStub({ project }: Call, id: string | null): object | null {
  const operator = byId(project.operators, id);
  if (!operator) return null;
  const initial = operator.lastName && ` ${operator.lastName[0]}.`;
  return { id, name: operator.firstName + initial, avatar: null };
}

export function clientStub({ id, name, phone }: FakeClient): object {
  return { id, name, avatar: null, phone };
}

function channelStub({ project }: Call, dialog: FakeDialog): object {
  const { id, name, type } = channelOf(project, dialog);
  return { id, name, type };
}

function statusFields(open: boolean): object {
  return open ? { status: 10, statusName: "open" } : { status: 20, statusName: "close" };
}

function attachmentRow(call: Call, attachment: FakeAttachment): object {
  const [kind] = attachment.contentType.split("/");
  return {
    id: attachment.id,
    url: attachment.url ?? fileUrl(call.origin, attachment),
    type: ["image", "audio", "video"].includes(kind) ? kind : "file",
    ...call.wire.attachmentName !== "absent" && { [call.wire.attachmentName]: attachment.name },
  };
}

export function messageRow(call: Call, message: FakeMessage): object {
  const dialog = byId(call.project.dialogs, message.dialogId)!;
  const client = byId(call.project.clients, message.clientId);
  const { repliedToId } = message;
  const quoted = repliedToId ? dialog.messages.findLast(({ id }) => id === repliedToId) : undefined;
  const isLatest = message.position > dialog.messages[dialog.messages.length - 1].position - dialog.unread;
  return {
    id: message.id,
    dialogId: dialog.id,
    sessionId: message.sessionId,
    position: call.wire.position === "present" ? message.position : undefined,
    text: message.text,
    attachments: message.attachments.map((attachment) => attachmentRow(call, attachment)),
    operator: operatorStub(call, message.operatorId),
    client: client ? clientStub(client) : null,
    status: STATUS_CODES[message.status],
    type: 10,
    channel: channelStub(call, dialog),
    provider: 10,
    isItClient: message.author === "customer",
    seen: message.author === "customer" ? !isLatest : message.status === "delivered" && message.author !== "api",
    createdAt: date(call, message.at, "object"),
    sentAt: null,
    isGroupChat: dialog.memberIds.length > 0,
    repliedMessage: quoted ? { id: quoted.id, text: quoted.text } : null,
  };
}

function lastMessageOf(call: Call, dialog: FakeDialog): object | null {
  const last = dialog.messages.at(-1);
  if (!last) return null;
  if (call.wire.lastMessage === "whole") return messageRow(call, last);
  return { id: last.id, text: last.text, isItClient: last.author === "customer" };
}

export function dialogRow(call: Call, dialog: FakeDialog): object {
  const client = clientOf(call.project, dialog);
  return {
    id: dialog.id,
    lastSessionId: lastSession(dialog).id,
    ...statusFields(dialog.open),
    isUnanswered: dialog.unanswered,
    seen: dialog.unread === 0,
    countNewMessages: dialog.unread,
    isGroupChat: dialog.memberIds.length > 0,
    lastCategoryId: dialog.categoryId,
    operator: operatorStub(call, dialog.operatorId) ?? undefined,
    client: { ...clientStub(client), tags: call.wire.clientTags === "rows" ? tagsOf(call, client) : undefined },
    channel: channelStub(call, dialog),
    lastMessage: lastMessageOf(call, dialog),
    createdAt: date(call, dialog.sessions[0].openedAt, "object"),
    lastMessageAt: date(call, dialog.messages.at(-1)?.at, "object"),
  };
}

export function dialogDetails(call: Call, dialog: FakeDialog): object {
  const client = clientOf(call.project, dialog);
  return {
    sessionId: lastSession(dialog).id,
    isOpen: dialog.open,
    isUnanswered: dialog.unanswered,
    channelId: dialog.channelId,
    categoryId: dialog.categoryId,
    operator: operatorStub(call, dialog.operatorId),
    client: { ...clientStub(client), email: client.email },
  };
}

function sessionBasics(call: Call, { id, closedAt, operatorId, rate }: FakeSession): object {
  return { id, ...statusFields(closedAt === null), operator: operatorStub(call, operatorId), rate };
}

export function sessionRow(call: Call, dialog: FakeDialog, session: FakeSession): object {
  const category = byId(call.project.categories, session.categoryId);
  const nameKey = { category: "name", name: "category", title: "title" }[call.wire.categoryName];
  return {
    ...sessionBasics(call, session),
    createdAt: date(call, session.openedAt, "string"),
    updatedAt: date(call, session.closedAt ?? Math.max(session.openedAt, lastActivity(dialog)), "string"),
    appealCategory: category ? { id: category.id, [nameKey]: category.name } : null,
  };
}

export function sessionView(call: Call, session: FakeSession): object {
  return {
    ...sessionBasics(call, session),
    openedAt: date(call, session.openedAt, "string"),
    closedAt: date(call, session.closedAt, "string"),
  };
}

export function tagsOf({ project, wire }: Call, client: FakeClient): unknown[] | undefined {
  if (wire.clientTags === "absent") return undefined;
  return client.tagIds.flatMap((id) => byId(project.tags, id) ?? []).map(({ id, name }) => {
    if (wire.clientTags === "strings") return name;
    return wire.clientTags === "names" ? { name } : { id, tag: name };
  });
}

export function clientRow(call: Call, client: FakeClient, dialogs: FakeDialog[]): object {
  const times = dialogs.flatMap(({ messages }) => messages.length ? [messages[0].at, messages.at(-1)!.at] : []);
  const rates = dialogs.flatMap(({ sessions }) => sessions.flatMap(({ rate }) => rate ?? []));
  return {
    ...clientStub(client),
    email: client.email,
    avatarOriginal: null,
    color: null,
    animal: null,
    isOnline: false,
    banned: client.banned,
    phoneIsLocked: false,
    emailIsLocked: false,
    averageRate: rates.reduce((sum, rate) => sum + rate, 0) / (rates.length || 1),
    lastOnlineAt: null,
    firstMessageAt: date(call, times.length ? Math.min(...times) : null, "string"),
    lastMessageAt: date(call, times.length ? Math.max(...times) : null, "string"),
    tags: call.wire.clientTags === "rows" ? tagsOf(call, client) : undefined,
  };
}
