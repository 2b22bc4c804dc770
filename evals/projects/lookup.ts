import type { FakeChannel, FakeClient, FakeDialog, FakeOperator, FakeProject } from "./types.ts";

interface Row {
  id: string;
}

const indexes = new WeakMap<readonly Row[], { rows: Map<string, Row>; length: number; last?: Row }>();

/** Finds a row in constant time. The index lives outside the project and follows rows that are added or removed. */
export function byId<T extends Row>(rows: readonly T[], id: string | null | undefined): T | undefined {
  let index = indexes.get(rows);
  if (!index || rows[index.length - 1] !== index.last) indexes.set(rows, index = { rows: new Map(), length: 0 });
  while (index.length < rows.length) {
    index.last = rows[index.length++];
    index.rows.set(index.last.id, index.last);
  }
  return index.rows.get(id ?? "") as T | undefined;
}

const views = new WeakMap<FakeProject, Map<string, unknown>>();

/** Up to this size, lists are worked out anew for each request, so a test may assign to any field. */
const SMALL_PROJECT = { dialogs: 2000, messages: 20_000 };

/** A sorted or filtered list of a big project, kept until the next `touch`. */
export function view<T>(project: FakeProject, key: string, compute: () => T): T {
  if (project.dialogs.length <= SMALL_PROJECT.dialogs && project.messages.length <= SMALL_PROJECT.messages) {
    return compute();
  }
  const known = views.get(project) ?? new Map<string, unknown>();
  views.set(project, known);
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as T;
}

/** Call it after assigning to a field of a project with over 2,000 dialogs or 20,000 messages. The helpers do. */
export function touch(project: FakeProject): void {
  views.delete(project);
}

export function lastActivity(dialog: FakeDialog): number {
  return dialog.messages.at(-1)?.at ?? dialog.sessions[0].openedAt;
}

/** The order of `/dialogs`: latest message first, and among equals the later dialog. */
export function latestFirst(dialogs: readonly FakeDialog[]): FakeDialog[] {
  return dialogs.map((dialog) => ({ dialog, at: lastActivity(dialog) })).reverse()
    .sort((a, b) => b.at - a.at).map(({ dialog }) => dialog);
}

export function dialogsByClient(project: FakeProject): Map<string, FakeDialog[]> {
  return view(project, "dialogs by client", () => Map.groupBy(project.dialogs, (dialog) => dialog.clientId));
}

/** The client's dialogs, the one with the latest message first. */
export function dialogsOf(project: FakeProject, client: Row): FakeDialog[] {
  return latestFirst(dialogsByClient(project).get(client.id) ?? []);
}

export function clientOf(project: FakeProject, dialog: FakeDialog): FakeClient {
  return byId(project.clients, dialog.clientId)!;
}

export function channelOf(project: FakeProject, dialog: FakeDialog): FakeChannel {
  return byId(project.channels, dialog.channelId)!;
}

function found<T>(row: T | undefined, what: string): T {
  if (!row) throw new RangeError(`The fake project has no ${what}`);
  return row;
}

/** The first client, channel, tag, category, group or template of exactly that name. */
export function named<T extends { name: string | null }>(rows: readonly T[], name: string): T {
  return found(rows.find((row) => row.name === name), `row named "${name}"`);
}

export function operatorNamed(project: FakeProject, name: string): FakeOperator {
  return found(project.operators.find((row) => `${row.firstName} ${row.lastName}` === name), `operator "${name}"`);
}

export function channelOfType(project: FakeProject, type: string): FakeChannel {
  return found(project.channels.find((channel) => channel.type === type), `channel of type "${type}"`);
}
