import type { SQLInputValue } from "node:sqlite";
import { type Message, timeOf } from "../teletype/mod.ts";
import type { Database, State } from "./database.ts";
import { dialogKey } from "./dialog_table.ts";
import { type Query, searchableText } from "./query.ts";

export interface MessageSelection {
  dialogId?: string;
  /** Inclusive. */
  since?: number;
  /** Exclusive. */
  until?: number;
  author?: Message["author"];
  status?: Message["status"];
  channelIds?: readonly string[];
  query?: Query;
}

function keysOf(db: Database, { dialogId = "", channel }: Message, json: string): { context: number; dialog: number } {
  const dialog = dialogKey(db, dialogId);
  const context =
    db.get<{ key: number }>("SELECT key FROM contexts WHERE dialog = ? AND json = ?", dialog, json)?.key ??
      db.run("INSERT INTO contexts (dialog, channel_id, json) VALUES (?, ?, ?)", dialog, channel?.id ?? null, json);
  return { context, dialog };
}

/** Adds messages, or brings them up to date. `messages` is in the API's order, newest first within a dialog. */
export function saveMessages(db: Database, state: State, messages: readonly Message[]): void {
  const { round } = state.sweep;
  const unindexed: number[] = [];
  const contexts = new Map<string, { context: number; dialog: number }>();
  for (const message of messages) {
    const { id, dialogId, sessionId, client, operator, channel, isGroupChat, ...own } = message;
    const shared = JSON.stringify({ dialogId, sessionId, client, operator, channel, isGroupChat });
    const keys = contexts.get(shared) ?? keysOf(db, message, shared);
    contexts.set(shared, keys);
    const json = JSON.stringify(own);
    const held = db.get<{ key: number; same: number; round: number }>(
      "SELECT key, json = ? AND context = ? AS same, round FROM messages WHERE id = ?",
      json,
      keys.context,
      id,
    );
    if (held?.same) {
      if (held.round !== round) db.run("UPDATE messages SET round = ? WHERE key = ?", round, held.key);
      continue;
    }
    if (held) db.run("DELETE FROM trigrams WHERE rowid = ?", held.key);
    else state.messages++;
    unindexed.push(db.run(
      `REPLACE INTO messages (key, id, dialog, context, at, rank, author, status, round, search, json)
       VALUES (?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?)`,
      held?.key ?? null,
      id,
      keys.dialog,
      keys.context,
      timeOf(message),
      message.author,
      message.status,
      round,
      searchableText(message),
      json,
    ));
  }
  rankTies(db, messages);
  // One statement for all: the index writes a segment for each.
  db.run(
    "INSERT INTO trigrams (rowid, search) SELECT key, search FROM messages WHERE key IN (SELECT value FROM json_each(?))",
    JSON.stringify(unindexed),
  );
}

/** Times have whole seconds, and a bot answers within one. `rank` keeps the API's order among such messages. */
function rankTies(db: Database, messages: readonly Message[]): void {
  const older = new Map<string | undefined, { at: number; rank: number }>();
  for (const message of messages.toReversed()) {
    const before = older.get(message.dialogId);
    const rank = before?.at === timeOf(message) ? before.rank + 1 : 0;
    older.set(message.dialogId, { at: timeOf(message), rank });
    if (rank > 0) db.run("UPDATE messages SET rank = ?1 WHERE id = ?2 AND rank < ?1", rank, message.id);
  }
}

/** Removes a dialog's messages from `since` on that a live reading of the same stretch did not have. */
export function pruneThread(db: Database, state: State, dialog: number, since: number, live: Message[]): void {
  const ids = new Set(live.map(({ id }) => id));
  const held = db.all<{ key: number; id: string }>(
    "SELECT key, id FROM messages WHERE dialog = ? AND at >= ?",
    dialog,
    since,
  );
  for (const { key } of held.filter(({ id }) => !ids.has(id))) {
    db.run("DELETE FROM messages WHERE key = ?", key);
    db.run("DELETE FROM trigrams WHERE rowid = ?", key);
    state.messages--;
    if (state.surplus > 0) state.surplus--;
  }
}

export function countMessages(db: Database, dialog: number, since: number): number {
  return db.get<{ n: number }>("SELECT count(*) AS n FROM messages WHERE dialog = ? AND at >= ?", dialog, since)!.n;
}

export function lastTimeBefore(db: Database, dialog: number, time: number): number | undefined {
  return db.get<{ at: number }>("SELECT at FROM messages WHERE dialog = ? AND at < ? ORDER BY at DESC", dialog, time)
    ?.at;
}

export interface Activity {
  dialogId: string;
  sessionId: string | null;
  lastAt: number;
}

/** Each appeal with a message in a period, and the time of its last one there. No message is parsed. */
export function selectActivity(db: Database, since: number, until: number): Activity[] {
  return db.all<Activity>(
    `SELECT d.id AS dialogId, c.json ->> 'sessionId' AS sessionId, max(m.at) AS lastAt
     FROM (SELECT context, max(at) AS at FROM messages WHERE at >= ? AND at < ? GROUP BY context) m
     JOIN contexts c ON c.key = m.context JOIN dialogs d ON d.key = c.dialog GROUP BY 1, 2`,
    since,
    until,
  );
}

function trigramsOf(needle: string): string[] {
  const letters = [...needle];
  return letters.slice(2).map((_, at) => `"${letters.slice(at, at + 3).join("").replaceAll('"', '""')}"`);
}

function conditionsOf({ dialogId, since, until, author, status, channelIds, query }: MessageSelection): {
  where: string;
  values: SQLInputValue[];
} {
  const needles = query?.needles ?? [];
  const trigrams = [...new Set(needles.flatMap(trigramsOf))].slice(0, 24).join(" ") || undefined;
  // A plus keeps SQLite off the index on time when the text's index is the better one.
  const at = trigrams ? "+m.at" : "m.at";
  const conditions: [string, SQLInputValue | undefined][] = [
    ["m.key IN (SELECT rowid FROM trigrams(?))", trigrams],
    ...needles.map((needle): [string, string] => ["instr(m.search, ?)", needle]),
    ["m.dialog = (SELECT key FROM dialogs WHERE id = ?)", dialogId],
    [`${at} >= ?`, since],
    [`${at} < ?`, until],
    ["m.author = ?", author],
    [status === "delivered" ? "m.status = ?" : "m.status = ? AND m.status != 'delivered'", status],
    ["c.channel_id IN (SELECT value FROM json_each(?))", channelIds && JSON.stringify(channelIds)],
  ];
  const given = conditions.filter((condition): condition is [string, SQLInputValue] => condition[1] !== undefined);
  return { where: given.map(([sql]) => sql).join(" AND ") || "1", values: given.map(([, value]) => value) };
}

/** In the order of time. Among messages of one dialog and one second, in the order in which they were written. */
export function* selectMessages(db: Database, selection: MessageSelection, order: "ASC" | "DESC"): Generator<Message> {
  const { where, values } = conditionsOf(selection);
  const sql = `SELECT m.id, m.json, c.json AS shared FROM messages m CROSS JOIN contexts c ON c.key = m.context
    WHERE ${where} ORDER BY m.at ${order}, m.rank ${order}, m.key ${order === "ASC" ? "DESC" : "ASC"}`;
  type Row = { id: string; json: string; shared: string };
  const rows = selection.dialogId === undefined ? db.iterate<Row>(sql, ...values) : db.all<Row>(sql, ...values);
  for (const { id, json, shared } of rows) {
    const message: Message = Object.assign(JSON.parse(json), JSON.parse(shared), { id });
    if (!selection.query || selection.query.find(message) !== undefined) yield message;
  }
}
