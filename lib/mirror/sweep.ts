// The unfiltered message list gives a hundred rows a request, where a thread gives a dozen.
import { type Message, type Page, PAGE_SIZE, readPages, timeOf } from "../teletype/mod.ts";
import { BEGINNING, type Database, NEVER, type State } from "./database.ts";
import { findThread, headMatches } from "./dialog_table.ts";
import { saveMessages } from "./message_table.ts";
import { noteFailure, type Run } from "./run.ts";

const PAGES_BETWEEN_CHECKS = 8;

export function restartSweep(state: State): void {
  state.sweep = { round: state.sweep.round + 1, floor: NEVER, top: BEGINNING, done: false };
}

/** Both lists are to be read again from their heads. */
export function startOver(state: State): void {
  state.listing = undefined;
  restartSweep(state);
}

/** The first row that a sweep meets of a dialog is where the thread's unbroken stretch begins. */
function meet(db: Database, round: number, message: Message): number {
  const thread = findThread(db, message.dialogId ?? "")!;
  if (thread.swept === round) return thread.key;
  const at = timeOf(message);
  const isHeld = thread.held_from <= at && (thread.head_id === message.id || at < (thread.head_at ?? BEGINNING));
  if (isHeld) db.run("UPDATE dialogs SET swept = ? WHERE key = ?", round, thread.key);
  else {
    db.run(
      "UPDATE dialogs SET swept = ?, head_id = ?, head_at = ?, held_from = ?, stale = ? WHERE key = ?",
      round,
      message.id,
      at,
      at + 1,
      Number(!headMatches({ ...thread, head_id: message.id, head_at: at })),
      thread.key,
    );
  }
  return thread.key;
}

function finish(db: Database, state: State): void {
  const { round, steadyTotal } = state.sweep;
  state.sweep.done = true;
  db.run(`UPDATE dialogs SET held_from = ${BEGINNING} WHERE swept = ?`, round);
  // A message that this pass did not meet was deleted, or slipped between two pages. Its thread will tell which.
  db.run(
    `UPDATE dialogs SET held_from = ${NEVER}, swept = 0 WHERE key IN (SELECT dialog FROM messages WHERE round < ?)`,
    round,
  );
  state.surplus = Math.min(0, state.messages - (steadyTotal ?? 0));
}

/** Stores a page, and moves the sweep on if the page follows on from where it stands. */
export function absorbPage(run: Run, page: Page<Message>, round: number): void {
  const { db } = run;
  for (const { id } of page.items) run.fresh?.add(id);
  db.write((state) => {
    const { sweep } = state;
    saveMessages(db, state, page.items);
    const leftBefore = (page.total ?? 0) - (page.page - 1) * page.pageSize;
    const left = leftBefore - page.items.length;
    const follows = sweep.left === undefined ? page.page === 1 : leftBefore >= sweep.left || page.page === 1;
    const advances = sweep.left === undefined || left < sweep.left || !page.hasMore;
    if (sweep.done || sweep.round !== round || !follows || !advances) return;
    sweep.steadyTotal = sweep.left === undefined || sweep.steadyTotal === page.total ? page.total : undefined;
    sweep.left = left;
    const met = new Map<string | undefined, number>();
    for (const message of page.items) {
      const dialog = met.get(message.dialogId) ?? meet(db, round, message);
      met.set(message.dialogId, dialog);
      sweep.last = { dialog, at: timeOf(message) };
      sweep.floor = Math.min(sweep.floor, message.createdAt ?? NEVER);
      sweep.top = Math.max(sweep.top, timeOf(message));
    }
    if (!page.hasMore) finish(db, state);
  });
  run.progress();
}

/** Goes on with the sweep until it ends or `worthwhile`, which is told the pages spent so far, says no. */
export async function sweepOn(
  run: Run,
  head: Pick<Page<Message>, "total" | "pageSize">,
  worthwhile: (pagesSpent: number) => boolean,
): Promise<void> {
  let { total = 0, pageSize = PAGE_SIZE } = head;
  let spent = 0;
  let setbacks = 0;
  try {
    while (setbacks < 5) {
      const { left, round, done } = run.db.state.sweep;
      if (done || run.isFull() || !worthwhile(spent)) return;
      const startPage = left === undefined ? 1 : Math.floor(Math.max(0, total - Math.max(left, 1)) / pageSize) + 1;
      setbacks++;
      for await (const page of readPages(run.api, (api, at) => api.listMessages(at), { startPage, reserveMs: 0 })) {
        absorbPage(run, page, round);
        ({ total = 0, pageSize } = page);
        const { sweep } = run.db.state;
        if (sweep.done || run.isFull()) return;
        if (sweep.left !== left) setbacks = 0;
        // The list shrank, or this page was served before the previous one while it grew: rows lie in between.
        if (sweep.round !== round || (sweep.left ?? Infinity) > total - page.page * pageSize) break;
        if (++spent % PAGES_BETWEEN_CHECKS === 0 && !worthwhile(spent)) return;
      }
    }
  } catch (error) {
    noteFailure(run, error);
  }
}
