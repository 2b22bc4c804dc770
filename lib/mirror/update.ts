import { type Dialog, type Message, type Page, PAGE_SIZE, PARALLEL_REQUESTS } from "../teletype/mod.ts";
import { BEGINNING, NEVER } from "./database.ts";
import { recheckDeliveries } from "./deliveries.ts";
import { findThread, heldFrom, lackingThreads, newestDialogIds, saveDialogs, type Thread } from "./dialog_table.ts";
import { listChangesBeside, listOlder } from "./listing.ts";
import { selectMessages } from "./message_table.ts";
import { noteFailure, type Run } from "./run.ts";
import { absorbPage, restartSweep, startOver, sweepOn } from "./sweep.ts";
import { type Depth, inParallel, readThread } from "./threads.ts";

function readThreads(run: Run, ids: readonly string[], depth: Depth): Promise<void> {
  return inParallel(run, ids, (id) => readThread(run, id, depth));
}

/** When the mirror is full, the threads that it has are still kept up to date. */
function readLacking(run: Run, threads: readonly Thread[], depth: Depth): Promise<void> {
  return inParallel(run, threads, async ({ id, head_id, stale, last_at }) => {
    const isNew = stale && (head_id !== null || (last_at ?? NEVER) >= run.db.state.sweep.top);
    if (depth.enough || isNew || !run.isFull()) await readThread(run, id, depth);
  });
}

/** Sweeps while that promises to be cheaper than reading the lacking threads one by one. */
function sweepFor(run: Run, head: Pick<Page<Message>, "total" | "pageSize">, lacking: () => Thread[]): Promise<void> {
  return sweepOn(run, head, (pagesSpent) => {
    const { top, left } = run.db.state.sweep;
    const ahead = lacking().filter(({ last_at }) => left === undefined || (last_at ?? top) <= top).length;
    return ahead > Math.max(PARALLEL_REQUESTS, pagesSpent);
  });
}

/** The head of both lists. It fails as a whole: nothing in the mirror can be trusted without it. */
async function readHeads(run: Run): Promise<{ head: Page<Message>; dialogs: number }> {
  const { round } = run.db.state.sweep;
  const [head, dialogs] = await listChangesBeside(run, run.api.listMessages());
  run.db.write((state) => state.total = head.total);
  absorbPage(run, head, round);
  return { head, dialogs };
}

async function fill(run: Run, since: number): Promise<void> {
  const { db, api } = run;
  const { head, dialogs } = await readHeads(run);
  // Half the time is kept for messages, so that a long dialog list cannot leave the call with nothing to search.
  const kept = Number.isFinite(api.timeLeft()) ? api.timeLeft() / 2 : 0;
  const listing = { ...run };
  await listOlder(listing, dialogs, since, api.with({ timeLeft: () => api.timeLeft() - kept }));
  if (db.state.sweep.done && lackingThreads(db, since).length > Math.max(head.totalPages ?? 0, PARALLEL_REQUESTS)) {
    db.write(restartSweep);
  }
  if (since === BEGINNING) await sweepOn(run, head, () => true);
  else await sweepFor(run, head, () => lackingThreads(db, since));
  if (listing.failure) await listOlder(run, dialogs, since);
  // After a failed sweep, thousands of single threads are no way to go on.
  const lacking = lackingThreads(db, since);
  await readLacking(run, run.failure ? lacking.slice(0, PAGE_SIZE) : lacking, { since });
}

/** How many more messages the mirror has than it should. Known only once it has the whole history. */
export function imbalance({ db }: Run): number {
  const { messages, surplus, total, sweep, listing } = db.state;
  const isWhole = sweep.done && listing?.from === BEGINNING && lackingThreads(db, BEGINNING).length === 0;
  return isWhole && total !== undefined ? messages - surplus - total : 0;
}

/** Brings every message from `since` on into the mirror, as far as the run's budget goes. */
export async function updatePeriod(run: Run, since: number): Promise<void> {
  const { db } = run;
  const before = db.state;
  await fill(run, since);
  await recheckDeliveries(run, "sending", { since });
  const { total, messages } = db.state;
  const unexplained = before.total !== undefined && total !== before.total && messages === before.messages;
  if (run.failure || (imbalance(run) === 0 && !unexplained)) return;
  try {
    // Most likely a recent message was deleted, or one arrived while the threads were being read.
    await readThreads(run, newestDialogIds(db, PARALLEL_REQUESTS), {});
    if (imbalance(run) === 0) return;
    const held = db.state.messages;
    await fill(run, since);
    const extra = imbalance(run);
    if (extra > 0 && db.state.messages === held) db.write((state) => state.surplus += extra);
    if (extra >= 0 || run.failure) return;
    // Messages have appeared that no recent dialog accounts for, as when a channel imports its history.
    db.write(startOver);
    await fill(run, since);
  } catch (error) {
    noteFailure(run, error);
  }
}

/** The stretch of a thread that is held without a gap, oldest first. */
export function heldTail({ db }: Pick<Run, "db">, thread: Thread, notBefore: number = BEGINNING): Message[] {
  const since = Math.max(notBefore, heldFrom(thread, db.state.sweep));
  return [...selectMessages(db, { dialogId: thread.id, since }, "ASC")];
}

/** Brings the newest messages of these dialogs into the mirror. Gives the ids of those that still lack them. */
export async function updateTails(
  run: Run,
  dialogs: readonly Dialog[],
  enough: (tail: readonly Message[]) => boolean,
  inOrder: boolean,
): Promise<string[]> {
  const { db } = run;
  db.write(() => saveDialogs(db, dialogs, run.clock.now()));
  let ids = dialogs.map(({ id }) => id);
  const lacking = (): Thread[] => {
    const threads = ids.map((id) => findThread(db, id)!).filter((thread) =>
      thread.stale || (thread.held_from > BEGINNING && (thread.head_id === null || !enough(heldTail(run, thread))))
    );
    ids = threads.map(({ id }) => id);
    return threads;
  };
  const { left, done } = db.state.sweep;
  if (!inOrder && left === undefined) await sweepFor(run, { pageSize: PAGE_SIZE }, lacking);
  else if (!inOrder && !done && lacking().length > PAGE_SIZE) {
    // To go on where it stands, a sweep needs the list's present length.
    await run.api.listMessages().then((head) => sweepFor(run, head, lacking), (error) => noteFailure(run, error));
  }
  await readLacking(run, lacking(), { enough });
  await recheckDeliveries(run, "sending", { dialogIds: new Set(dialogs.map(({ id }) => id)) });
  return lacking().map(({ id }) => id);
}
