import type { Dialog } from "../teletype/mod.ts";
import { BEGINNING, type Database, NEVER, type Sweep } from "./database.ts";

export interface Thread {
  key: number;
  id: string;
  marker: string | null;
  last_id: string | null;
  last_at: number | null;
  head_id: string | null;
  head_at: number | null;
  held_from: number;
  stale: number;
  swept: number;
}

const THREAD = "key, id, marker, last_id, last_at, head_id, head_at, held_from, stale, swept";

export function findThread(db: Database, id: string): Thread | undefined {
  return db.get<Thread>(`SELECT ${THREAD} FROM dialogs WHERE id = ?`, id);
}

/** A message may come before its dialog's row does. */
export function dialogKey(db: Database, id: string): number {
  return db.get<Thread>("SELECT key FROM dialogs WHERE id = ?", id)?.key ??
    db.run("INSERT INTO dialogs (id) VALUES (?)", id);
}

/** Whether the newest message held is the one that the dialog's row calls its last. */
export function headMatches(thread: Pick<Thread, "last_id" | "last_at" | "head_id" | "head_at">): boolean {
  if (thread.last_id !== null) return thread.head_id === thread.last_id;
  return (thread.head_at ?? BEGINNING) >= (thread.last_at ?? BEGINNING);
}

/** Stores rows of the dialog list that were asked for at `listedAt`, and marks the threads that have changed. */
export function saveDialogs(db: Database, dialogs: readonly Dialog[], listedAt: number): void {
  for (const dialog of dialogs) {
    const key = dialogKey(db, dialog.id);
    const thread = findThread(db, dialog.id)!;
    const last = { last_id: dialog.lastMessage?.id ?? null, last_at: dialog.lastMessageAt ?? null };
    const { text, status } = dialog.lastMessage ?? {};
    const marker = JSON.stringify([last.last_id, last.last_at, text?.slice(0, 500), status]);
    const stale = thread.marker === null ? !headMatches({ ...thread, ...last }) : thread.marker !== marker;
    db.run(
      `UPDATE dialogs SET json = ?1, listed_at = ?2, marker = ?3, last_id = ?4, last_at = ?5, stale = stale OR ?6
       WHERE key = ?7 AND json IS NOT ?1 AND (json IS NULL OR listed_at <= ?2 OR last_at < ?5)`,
      JSON.stringify(dialog),
      listedAt,
      marker,
      last.last_id,
      last.last_at,
      Number(stale),
      key,
    );
  }
}

/**
 * From when on a thread has no gap. The message list is either one timeline or grouped by dialog. Either way, once a
 * sweep has met a dialog and gone past it, it has seen all of its messages that are newer than the oldest row read.
 */
export function heldFrom(thread: Thread, sweep: Sweep): number {
  if (thread.swept !== sweep.round || sweep.done) return thread.held_from;
  return Math.min(thread.held_from, (thread.key === sweep.last?.dialog ? sweep.last.at : sweep.floor) + 1);
}

/** The threads that may have messages from `since` on which are not held, newest first. */
export function lackingThreads(db: Database, since: number): Thread[] {
  const { sweep } = db.state;
  return db.all<Thread>(
    `SELECT ${THREAD} FROM dialogs INDEXED BY dialogs_lacking
     WHERE (stale OR held_from > ${BEGINNING}) AND id != '' AND coalesce(last_at, head_at, ${NEVER}) >= ?
     ORDER BY last_at DESC`,
    since,
  ).filter((thread) => {
    const isEmpty = sweep.done && thread.last_at === null && thread.last_id === null && thread.head_id === null;
    return thread.stale || (heldFrom(thread, sweep) > since && !isEmpty);
  });
}

export function newestDialogIds(db: Database, count: number): string[] {
  return db.all<Thread>("SELECT id FROM dialogs WHERE last_at NOT NULL ORDER BY last_at DESC LIMIT ?", count)
    .map(({ id }) => id);
}

export function readDialog(db: Database, id: string): Dialog | undefined {
  return JSON.parse(db.get<{ json: string | null }>("SELECT json FROM dialogs WHERE id = ?", id)?.json ?? "null") ??
    undefined;
}

export function dialogOfAppeal(db: Database, appealId: string): string | undefined {
  return db.get<{ id: string }>(
    `SELECT id FROM dialogs WHERE id != '' AND key IN (SELECT dialog FROM contexts WHERE json ->> 'sessionId' = ?)`,
    appealId,
  )?.id;
}
