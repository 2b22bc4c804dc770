// What the rest of the server knows of Teletype. Times are milliseconds since the epoch and money is in kopecks.
// Whatever the API left out, or sent as null or as an empty string, is undefined.

/** An object as the API sent it, for the few results that pass one through. */
export type Raw = Readonly<Record<string, unknown>>;

export interface Page<T> {
  items: T[];
  /** From 1. */
  page: number;
  /** The size that the API applied. */
  pageSize: number;
  total?: number;
  totalPages?: number;
  hasMore: boolean;
}

export interface DialogPage extends Page<Dialog> {
  /** In the whole project, whatever the filters. */
  totalUnanswered?: number;
}

export interface Ref {
  id: string;
  name?: string;
}

export interface ClientRef extends Ref {
  phone?: string;
  email?: string;
}

export interface ChannelRef extends Ref {
  type?: string;
}

export interface Attachment {
  id?: string;
  url?: string;
  /** `image`, `audio`, `video`, or anything else for a plain file. */
  type?: string;
  name?: string;
  size?: number;
  raw: Raw;
}

export type MessageStatus = "sending" | "failed" | "delivered" | "unknown";

export interface Message {
  id: string;
  dialogId?: string;
  sessionId?: string;
  /** Readable text, also for HTML mail. Empty when there are only attachments. */
  text: string;
  attachments: Attachment[];
  /** Everything outgoing is `operator`, also when no operator is named. */
  author: "client" | "operator";
  operator?: Ref;
  /** Absent on outgoing messages. */
  client?: ClientRef;
  channel?: ChannelRef;
  status: MessageStatus;
  statusCode?: number;
  isGroupChat: boolean;
  createdAt?: number;
  /** For links into the panel. */
  position?: number;
  repliedToId?: string;
}

export interface DialogDetails {
  id: string;
  /** The latest session, which the panel calls an appeal. */
  sessionId?: string;
  /** What a panel link names: the latest session, else the older public id, else the dialog. */
  appealId: string;
  isOpen: boolean;
  isUnanswered: boolean;
  client?: ClientRef;
  operator?: Ref;
  /** The details of a dialog give the id alone. */
  channel?: ChannelRef;
  categoryId?: string;
}

/** The part of a message that a row of the dialog list is known to carry. */
export interface LastMessage {
  id?: string;
  text: string;
  author?: Message["author"];
  status?: MessageStatus;
  createdAt?: number;
}

/** A row of the dialog list. */
export interface Dialog extends DialogDetails {
  lastMessage?: LastMessage;
  lastMessageAt?: number;
  createdAt?: number;
  isGroupChat: boolean;
}

export interface DialogLink {
  id: string;
  url?: string;
}

export interface Session {
  id: string;
  isOpen: boolean;
  operator?: Ref;
  category?: Ref;
  createdAt?: number;
  closedAt?: number;
  /** On a scale that the API does not state. */
  rate?: number;
  raw: Raw;
}

export interface GroupChatMember extends ClientRef {
  raw: Raw;
}

export interface ClientTag {
  id?: string;
  name: string;
}

export interface Client extends ClientRef {
  /** Undefined means unknown: list rows usually have no tags, while the details do. */
  tags?: ClientTag[];
  /** The client's page in the panel. */
  url?: string;
  banned?: boolean;
  lastMessageAt?: number;
}

export interface Note {
  id?: string;
  text: string;
  operatorName?: string;
  createdAt?: number;
}

export interface Channel extends ChannelRef {
  name: string;
  active: boolean;
  state?: string;
}

/** A row of the channel list, which may not say whether the channel is active. */
export type ChannelRow = Omit<Channel, "active"> & { active?: boolean };

export interface Tag {
  id: string;
  name: string;
  color?: string;
  description?: string;
}

export interface Category {
  id: string;
  name: string;
  description?: string;
}

export type OperatorStatus =
  | "awaiting_confirmation"
  | "profile_setup"
  | "available"
  | "busy"
  | "hidden"
  | "blocked"
  | "frozen"
  | "unknown";

export interface Operator {
  id: string;
  /** First name and surname. */
  name: string;
  firstName?: string;
  lastName?: string;
  email?: string;
  status: OperatorStatus;
  statusCode?: number;
  timezone?: string;
  roles: string[];
}

/** Rows of the group list may come without members and channels. */
export interface Group {
  id: string;
  name: string;
  description?: string;
  color?: string;
  operatorIds?: string[];
  supervisorIds?: string[];
  channels?: { channelId: string; canViewOtherDialogs?: boolean }[];
}

/** A quick reply. */
export interface Template {
  id?: string;
  name: string;
  /** A second name, which some templates have. */
  key?: string;
  text: string;
  /** The name of its directory. */
  directory?: string;
  forChannel?: string;
  type?: string;
}

export interface TemplateDirectory {
  id: string;
  name: string;
  description?: string;
  projectId?: string;
}

export interface Project {
  id: string;
  name?: string;
  /** The panel's subdomain. */
  domain?: string;
  url?: string;
  ownerId?: string;
  createdAt?: number;
}

export interface Balance {
  balance?: number;
  promisedPayment?: number;
  /** A calendar day as the API wrote it, such as `2026-10-15`. */
  paidUntilDate?: string;
  promoDaysLeft?: number;
}

export interface Tariff {
  active?: boolean;
  paid?: boolean;
  dailyPayment?: number;
  promoDaysLeft?: number;
}

export interface ApiStatus {
  webhookUrl?: string;
  /** Undefined when the API did not say, which is not the same as none. */
  activeWebhooks?: string[];
  webhookErrorsCount?: number;
}

export interface Paging {
  page?: number;
  /** At most 100, which is also the default. */
  pageSize?: number;
}

export interface MessageFilter {
  dialogId?: string;
  clientId?: string;
  channelId?: string;
  /** False by default. */
  onlyActive?: boolean;
}

export interface DialogFilter {
  /** `all` by default. */
  status?: "open" | "closed" | "all";
  channelId?: string;
  channelType?: string;
  /** The client must have them all. */
  tagIds?: string[];
}

export interface MessageContent {
  text?: string;
  file?: File;
  /** An attachment that Teletype downloads itself. */
  url?: string;
  repliedMessageId?: string;
}

export interface Address {
  phone?: string;
  email?: string;
  username?: string;
}

export interface ClientChanges {
  name?: string;
  phone?: string;
  email?: string;
  additionalPayload?: Raw;
  /** Overwrite the stored payload instead of merging into it. */
  replacePayload?: boolean;
}

export interface WhatsappTemplate {
  dialogId: string;
  templateId: string;
  params?: Raw;
  options?: Raw;
}
