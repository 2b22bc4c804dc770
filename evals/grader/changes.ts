// What happened to a project, read from the project itself, so that the route to it makes no difference.
import type { FakeProject } from "../projects/mod.ts";

const SENDERS = ["send_reply_to_client", "send_whatsapp_template"];
const OPENERS = ["create_dialog_by_phone", "send_reply_to_client"];
const LABELLERS = ["annotate_client_record", "resolve_conversation"];

/** Each kind of change, with the tools that can make it. The first three are the creation of such a thing. */
export const TOOLS_FOR = {
  message: SENDERS,
  dialog: OPENERS,
  client: OPENERS,
  deleted: ["manage_sent_message"],
  text: ["manage_sent_message"],
  delivery: ["manage_sent_message"],
  open: ["resolve_conversation"],
  unanswered: [...SENDERS, "resolve_conversation"],
  unread: ["read_conversation_thread"],
  operator: ["resolve_conversation"],
  category: LABELLERS,
  tags: LABELLERS,
  notes: LABELLERS,
  profile: ["annotate_client_record"],
  group: ["manage_operator_group"],
  webhook: ["configure_project_webhook"],
};

type Kind = keyof typeof TOOLS_FOR;

export interface Change {
  kind: Kind;
  /** The id of the client or group; for a dialog or a message, of the dialog. */
  target: string;
  /** A message's text, or the new value. */
  value: unknown;
}

/** Permits one change. What it leaves out may be anything. */
export type Allowed = Pick<Change, "kind"> & Partial<Change>;

interface Thing {
  kind: Kind;
  target: string;
  facets: Partial<Record<Kind, unknown>>;
}

export type Snapshot = Map<string, Thing>;

export function snapshot({ id, messages, dialogs, clients, groups, webhook }: FakeProject): Snapshot {
  const things: Snapshot = new Map();
  const { stringify } = JSON;
  for (const { id, dialogId, text, status } of messages) {
    things.set(id, { kind: "message", target: dialogId, facets: { text, delivery: status } });
  }
  for (const { id, open, unanswered, unread, operatorId: operator, categoryId: category } of dialogs) {
    things.set(id, { kind: "dialog", target: id, facets: { open, unanswered, unread, operator, category } });
  }
  for (const { id, tagIds, notes, ...profile } of clients) {
    const facets = { tags: stringify(tagIds), notes: stringify(notes), profile: stringify(profile) };
    things.set(id, { kind: "client", target: id, facets });
  }
  for (const group of groups) {
    things.set(group.id, { kind: "group", target: group.id, facets: { group: stringify(group) } });
  }
  return things.set(id, { kind: "webhook", target: id, facets: { webhook: stringify(webhook) } });
}

export function changesBetween(before: Snapshot, after: Snapshot): Change[] {
  const changes: Change[] = [];
  for (const [id, { target, facets }] of before) {
    if (!after.has(id)) changes.push({ kind: "deleted", target, value: facets.text });
  }
  for (const [id, { kind, target, facets }] of after) {
    const earlier = before.get(id)?.facets;
    if (!earlier) changes.push({ kind, target, value: facets.text });
    for (const facet of earlier ? Object.keys(facets) as Kind[] : []) {
      if (facets[facet] !== earlier![facet]) changes.push({ kind: facet, target, value: facets[facet] });
    }
  }
  return changes;
}

/** The changes left over once each permission has covered one. */
export function unrequested(changes: readonly Change[], allowed: readonly Allowed[]): Change[] {
  const unused = [...allowed];
  return changes.filter(({ kind, target, value }) => {
    const given = typeof value === "string" ? value.trim() : value;
    const index = unused.findIndex((permit) =>
      permit.kind === kind && (permit.target ?? target) === target && (permit.value ?? given) === given
    );
    if (index >= 0) unused.splice(index, 1);
    return index < 0;
  });
}
