import { SECOND } from "../../lib/clock.ts";
import { byId, lastActivity, touch } from "./lookup.ts";
import { newId } from "./random.ts";
import type {
  DeliveryStatus,
  FakeAttachment,
  FakeClient,
  FakeDialog,
  FakeMessage,
  FakeNote,
  FakeProject,
  FakeSession,
} from "./types.ts";

type Row = { id: string };

export interface NewAttachment {
  name: string;
  contentType: string;
  content?: string | Uint8Array<ArrayBuffer>;
  /** An address outside the fake, in place of `content`. */
  url?: string;
}

export interface MessageOptions {
  /** By default the present: the clock of the fake that serves the project, else `project.now`. */
  at?: number;
  attachments?: NewAttachment[];
  replyTo?: Row;
}

export interface ReplyOptions extends MessageOptions {
  author?: "operator" | "bot" | "api";
  /** By default the dialog's operator, else the owner; for a bot, nobody. */
  operator?: Row | null;
  status?: DeliveryStatus;
  /** A reply typed in the panel clears the flag, which is the default. */
  clearsUnanswered?: boolean;
}

export interface DialogOptions {
  /** By default a new client. */
  client?: Row;
  /** By default the first channel, which is Telegram. */
  channel?: Row;
  operator?: Row | null;
  category?: Row | null;
  /** Makes it a group chat of the client and these others. */
  members?: Row[];
  at?: number;
}

const clocks = new WeakMap<FakeProject, () => number>();
const unsorted = new WeakSet<FakeProject>();
const NO_ATTACHMENTS: readonly FakeAttachment[] = Object.freeze([]);

/** Makes `now` the default time of whatever happens in the project. */
export function followClock(project: FakeProject, now: () => number): void {
  clocks.set(project, now);
}

export function wholeSeconds(time: number): number {
  return Math.floor(time / SECOND) * SECOND;
}

/** An event with no time of its own never lands before what has already happened in its dialog. */
function timeOf(project: FakeProject, at: number | undefined, dialog?: FakeDialog): number {
  if (at !== undefined) return wholeSeconds(at);
  const latest = dialog ? Math.max(lastActivity(dialog), lastSession(dialog).closedAt ?? 0) : 0;
  return wholeSeconds(Math.max(clocks.get(project)?.() ?? project.now, latest));
}

export function lastSession(dialog: FakeDialog): FakeSession {
  return dialog.sessions[dialog.sessions.length - 1];
}

/** Sorts `project.messages` once, after `build`, which makes adding many back-dated messages fast. */
export function inBulk(project: FakeProject, build: () => void): void {
  unsorted.add(project);
  try {
    build();
  } finally {
    unsorted.delete(project);
    project.messages.sort((a, b) => a.at - b.at);
  }
}

/** `/clients` lists the client only once it has a dialog. */
export function addClient(project: FakeProject, fields: Partial<FakeClient> = {}): FakeClient {
  const client: FakeClient = {
    id: newId(project),
    name: `Guest ${project.clients.length + 1}`,
    phone: null,
    email: null,
    username: null,
    banned: false,
    tagIds: [],
    notes: [],
    customFields: {},
    payload: {},
    ...fields,
  };
  project.clients.push(client);
  touch(project);
  return client;
}

export function addNote(
  project: FakeProject,
  client: FakeClient,
  text: string,
  { at, operator }: { at?: number; operator?: Row } = {},
): FakeNote {
  const note = { id: newId(project), text, operatorId: operator?.id ?? project.ownerId, at: timeOf(project, at) };
  client.notes.push(note);
  return note;
}

/** An open dialog with no messages yet. */
export function addDialog(project: FakeProject, options: DialogOptions = {}): FakeDialog {
  const { client = addClient(project), channel = project.channels[0], operator, category, members, at } = options;
  const dialog: FakeDialog = {
    id: newId(project),
    clientId: client.id,
    channelId: channel.id,
    open: true,
    unanswered: false,
    operatorId: null,
    categoryId: null,
    unread: 0,
    memberIds: members ? [client, ...members].map((member) => member.id) : [],
    sessions: [],
    messages: [],
  };
  openSession(project, dialog, timeOf(project, at));
  assign(project, dialog, { operator, category });
  project.dialogs.push(dialog);
  return dialog;
}

/** A new appeal in a closed dialog. It starts with no operator and no category. */
export function openSession(project: FakeProject, dialog: FakeDialog, at?: number): void {
  const openedAt = timeOf(project, at, dialog);
  dialog.sessions.push({
    id: newId(project),
    openedAt,
    closedAt: null,
    operatorId: null,
    categoryId: null,
    rate: null,
  });
  dialog.open = true;
  assign(project, dialog, { operator: null, category: null });
}

/** Sets the operator, the category or both, on the dialog and on its last session. */
export function assign(
  project: FakeProject,
  dialog: FakeDialog,
  { operator, category }: Pick<DialogOptions, "operator" | "category">,
): void {
  const session = lastSession(dialog);
  if (operator !== undefined) dialog.operatorId = session.operatorId = operator?.id ?? null;
  if (category !== undefined) dialog.categoryId = session.categoryId = category?.id ?? null;
  touch(project);
}

export function closeDialog(
  project: FakeProject,
  dialog: FakeDialog,
  { at, rate }: { at?: number; rate?: number | null } = {},
): void {
  const session = lastSession(dialog);
  session.closedAt ??= timeOf(project, at, dialog);
  session.openedAt = Math.min(session.openedAt, session.closedAt);
  session.rate = rate ?? session.rate;
  dialog.open = dialog.unanswered = false;
  touch(project);
}

function attach(project: FakeProject, { name, contentType, content = "", url }: NewAttachment): FakeAttachment {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const attachment = { id: newId(project), name, contentType, bytes, url: url ?? null };
  if (!url) project.files.push(attachment);
  return attachment;
}

/** The session that a message of that time belongs to; after the last one was closed, a new one. */
function sessionAt(project: FakeProject, dialog: FakeDialog, at: number): FakeSession {
  if (at >= (lastSession(dialog).closedAt ?? Infinity)) openSession(project, dialog, at);
  const session = dialog.sessions.findLast((each) => each.openedAt <= at) ?? dialog.sessions[0];
  session.openedAt = Math.min(session.openedAt, at);
  return session;
}

function insertByTime(messages: FakeMessage[], message: FakeMessage): number {
  const index = messages.findLastIndex((other) => other.at <= message.at) + 1;
  if (index === messages.length) messages.push(message);
  else messages.splice(index, 0, message);
  return index;
}

function addMessage(
  project: FakeProject,
  dialog: FakeDialog,
  content: Pick<FakeMessage, "author" | "clientId" | "operatorId" | "text" | "status">,
  options: MessageOptions,
): FakeMessage {
  const at = timeOf(project, options.at, dialog);
  const message: FakeMessage = {
    id: newId(project),
    dialogId: dialog.id,
    sessionId: sessionAt(project, dialog, at).id,
    position: 0,
    at,
    author: content.author,
    clientId: content.clientId,
    operatorId: content.operatorId,
    text: content.text,
    status: content.status,
    attachments: options.attachments?.map((attachment) => attach(project, attachment)) ?? NO_ATTACHMENTS,
    repliedToId: options.replyTo?.id ?? null,
  };
  const { messages } = dialog;
  for (let index = insertByTime(messages, message); index < messages.length; index++) {
    messages[index].position = Math.max(messages[index].position, (messages[index - 1]?.position ?? 0) + 1);
  }
  if (unsorted.has(project)) project.messages.push(message);
  else insertByTime(project.messages, message);
  touch(project);
  return message;
}

/** Reopens a closed dialog and sets the unanswered flag, unless it is dated before the dialog's last message. */
export function customerWrites(
  project: FakeProject,
  dialog: FakeDialog,
  text: string,
  options: MessageOptions & { /** Another member of a group chat. */ from?: Row } = {},
): FakeMessage {
  const clientId = options.from?.id ?? dialog.clientId;
  const content = { author: "customer", clientId, operatorId: null, text, status: "delivered" } as const;
  const message = addMessage(project, dialog, content, options);
  if (dialog.open && dialog.messages.at(-1) === message) {
    dialog.unanswered = true;
    dialog.unread++;
  }
  return message;
}

/** Give `at`: a reply in the same second as the customer's message looks like an auto-reply. */
export function operatorWrites(
  project: FakeProject,
  dialog: FakeDialog,
  text: string,
  options: ReplyOptions = {},
): FakeMessage {
  const { author = "operator", operator, status = "delivered", clearsUnanswered = true } = options;
  const usual = author === "bot" ? null : dialog.operatorId ?? project.ownerId;
  const operatorId = operator === undefined ? usual : operator?.id ?? null;
  const message = addMessage(project, dialog, { author, clientId: null, operatorId, text, status }, options);
  if (dialog.messages.at(-1) === message) {
    if (clearsUnanswered) dialog.unanswered = false;
    if (author === "operator") dialog.unread = 0;
  }
  return message;
}

export function editMessage(project: FakeProject, message: FakeMessage, text: string): void {
  message.text = text;
  touch(project);
}

export function setDeliveryStatus(project: FakeProject, message: FakeMessage, status: DeliveryStatus): void {
  message.status = status;
  touch(project);
}

export function deleteMessage(project: FakeProject, message: FakeMessage): void {
  for (const messages of [project.messages, byId(project.dialogs, message.dialogId)!.messages]) {
    const index = messages.lastIndexOf(message);
    if (index >= 0) messages.splice(index, 1);
  }
  touch(project);
}

/** What was sent through the API, oldest first. */
export function sentMessages(project: FakeProject): FakeMessage[] {
  return project.messages.filter((message) => message.author === "api");
}
