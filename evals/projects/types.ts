/** A whole Teletype project as plain data. Times are epoch milliseconds, in whole seconds as on the wire. */
export interface FakeProject {
  id: string;
  token: string;
  name: string;
  domain: string;
  ownerId: string;
  createdAt: number;
  /** The moment the project was generated for. */
  now: number;
  /** In hundredths of a rouble, like `promisedPayment` and `dailyPayment`. */
  balance: number;
  promisedPayment: number;
  dailyPayment: number;
  tariff: { active: boolean; paid: boolean };
  webhook: { url: string | null; events: string[]; errors: number };
  channels: FakeChannel[];
  operators: FakeOperator[];
  tags: FakeLabel[];
  categories: FakeLabel[];
  groups: FakeGroup[];
  folders: FakeLabel[];
  templates: FakeTemplate[];
  wabaTemplates: FakeWabaTemplate[];
  clients: FakeClient[];
  dialogs: FakeDialog[];
  /** Oldest first. The same objects as in each dialog's `messages`. */
  messages: FakeMessage[];
  /** The attachments that the fake serves itself. */
  files: FakeAttachment[];
  /** What the next id is derived from. */
  idSource: { salt: number; issued: number };
}

export interface FakeChannel {
  id: string;
  name: string;
  type: string;
  active: boolean;
}

export interface FakeOperator {
  id: string;
  firstName: string;
  lastName: string;
  email: string;
  /** 20 available, 30 busy, 40 hidden, 50 blocked. */
  status: number;
  timezone: string;
  language: string;
  roles: string[];
}

/** A tag, a category or a template folder. */
export interface FakeLabel {
  id: string;
  name: string;
}

export interface FakeGroup {
  id: string;
  name: string;
  operatorIds: string[];
  supervisorIds: string[];
  channels: { channelId: string; canViewOtherDialogs: boolean }[];
}

interface FakeTemplate {
  id: string;
  name: string;
  text: string;
  folderId: string | null;
}

interface FakeWabaTemplate {
  id: string;
  /** With `{{1}}`, `{{2}}` for the text variables. */
  text: string;
}

export interface FakeNote {
  id: string;
  text: string;
  operatorId: string | null;
  at: number;
}

export interface FakeClient {
  id: string;
  name: string | null;
  /** As stored, in any spelling. */
  phone: string | null;
  email: string | null;
  /** Without the `@`. The API finds a client by it, but never shows it. */
  username: string | null;
  banned: boolean;
  tagIds: string[];
  notes: FakeNote[];
  customFields: Record<string, string>;
  payload: Record<string, unknown>;
}

export interface FakeSession {
  id: string;
  openedAt: number;
  closedAt: number | null;
  operatorId: string | null;
  categoryId: string | null;
  rate: number | null;
}

/** `open`, `operatorId` and `categoryId` repeat what the last session says. */
export interface FakeDialog {
  id: string;
  clientId: string;
  channelId: string;
  open: boolean;
  unanswered: boolean;
  operatorId: string | null;
  categoryId: string | null;
  /** Customer messages that nobody has marked as seen. */
  unread: number;
  /** The clients of a group chat; empty for an ordinary dialog. */
  memberIds: string[];
  /** Oldest first, never empty. */
  sessions: FakeSession[];
  /** Oldest first. */
  messages: FakeMessage[];
}

export type DeliveryStatus = "sending" | "failed" | "delivered";

export interface FakeMessage {
  id: string;
  dialogId: string;
  sessionId: string;
  /** From 1 within the dialog. A deleted message leaves a gap. */
  position: number;
  at: number;
  /** The wire only tells the customer from the rest. `api` is a message sent through the fake. */
  author: "customer" | "operator" | "bot" | "api";
  /** Who wrote a customer message. */
  clientId: string | null;
  operatorId: string | null;
  text: string;
  status: DeliveryStatus;
  attachments: readonly FakeAttachment[];
  repliedToId: string | null;
}

export interface FakeAttachment {
  id: string;
  name: string;
  contentType: string;
  bytes: Uint8Array<ArrayBuffer>;
  /** Set when the file lies elsewhere; the fake then does not serve it. */
  url: string | null;
}
