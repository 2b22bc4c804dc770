import { failedWith, type Message, PAGE_SIZE, PARALLEL_REQUESTS, scan, timeOf } from "../teletype/mod.ts";
import { BEGINNING } from "./database.ts";
import { dialogKey, findThread, type Thread } from "./dialog_table.ts";
import { countMessages, pruneThread, saveMessages } from "./message_table.ts";
import { noteFailure, type Run } from "./run.ts";

/** How far back a thread is wanted. */
export interface Depth {
  /** Held without a gap from this time on. */
  since?: number;
  /** Read live from this time on, whatever is held. */
  liveSince?: number;
  /** Given the thread's newest messages, oldest first. */
  enough?: (tail: readonly Message[]) => boolean;
}

/** From when on a thread is held once `rows`, its newest messages, are added to what was held before. */
function joinedFrom(before: Thread | undefined, rows: readonly Message[]): number {
  const from = timeOf(rows.at(-1)!) + 1;
  return before?.head_at != null && from <= before.head_at ? Math.min(before.held_from, from) : from;
}

function saveThread(run: Run, id: string, before: Thread | undefined, rows: Message[], whole: boolean): Thread {
  const { db } = run;
  for (const message of rows) run.fresh?.add(message.id);
  return db.write((state) => {
    const key = dialogKey(db, id);
    saveMessages(db, state, rows);
    pruneThread(db, state, key, whole ? BEGINNING : timeOf(rows.at(-1)!) + 1, rows);
    db.run(
      "UPDATE dialogs SET head_id = ?, head_at = ?, held_from = ?, stale = marker IS NOT ?, swept = 0, read_at = ? WHERE key = ?",
      rows[0]?.id ?? null,
      rows[0] ? timeOf(rows[0]) : null,
      whole ? BEGINNING : joinedFrom(before, rows),
      before?.marker ?? null,
      run.clock.now(),
      key,
    );
    return findThread(db, id)!;
  });
}

/** Reads a thread live from its newest message, and makes the mirror agree with what it read. */
export async function readThread(run: Run, dialogId: string, depth: Depth): Promise<void> {
  const { since = Infinity, liveSince = Infinity, enough } = depth;
  const before = findThread(run.db, dialogId);
  const result = await scan<Message>(run.api, (api, paging) => api.listMessages({ dialogId, ...paging }), {
    reserveMs: 0,
    width: Math.min(since, liveSince) === BEGINNING ? PARALLEL_REQUESTS : 2,
    until(rows): boolean {
      // The next page may have more messages of the oldest second.
      const oldest = timeOf(rows.at(-1)!);
      return joinedFrom(before, rows) <= since && oldest < liveSince &&
        (enough?.(rows.filter((message) => timeOf(message) > oldest).reverse()) ?? true);
    },
  }).catch((error) => {
    if (!failedWith(error, "not_found")) throw error;
  });
  if (result?.stop === "shifting") return void (run.failure ??= result.error);
  const whole = result?.complete ?? true;
  const thread = saveThread(run, dialogId, before, result?.rows ?? [], whole);
  run.progress();
  if (result?.error) throw result.error;
  if (whole || thread.held_from > BEGINNING || result?.total === undefined) return;
  if (countMessages(run.db, thread.key, BEGINNING) !== result.total) {
    await readThread(run, dialogId, { liveSince: BEGINNING });
  }
}

/** Runs `read` for each item, several at a time, until time is up or too many have failed. */
export async function inParallel<T>(run: Run, items: readonly T[], read: (item: T) => Promise<void>): Promise<void> {
  let next = 0;
  let failures = 0;
  const workers = await Promise.allSettled(Array.from({ length: PARALLEL_REQUESTS }, async () => {
    while (next < items.length && failures < PARALLEL_REQUESTS) {
      await read(items[next++]).catch((error) => {
        failures++;
        noteFailure(run, error);
      });
    }
  }));
  // Only now, so that no worker outlives the database.
  for (const worker of workers) if (worker.status === "rejected") throw worker.reason;
}

/** Reads live the messages of one dialog. Where each stands in the thread is known, so its page is asked for directly. */
export async function recheckMessages(run: Run, dialogId: string, messages: readonly Message[]): Promise<void> {
  const key = dialogKey(run.db, dialogId);
  const pages = new Set(
    messages.map((message) => Math.floor(countMessages(run.db, key, timeOf(message) + 1) / PAGE_SIZE)),
  );
  if (pages.size > 1 || !pages.has(0)) {
    const read = await Promise.all([...pages].map((index) => run.api.listMessages({ dialogId, page: index + 1 })));
    for (const { items } of read) {
      run.db.write((state) => saveMessages(run.db, state, items));
      for (const { id } of items) run.fresh?.add(id);
    }
  }
  const unseen = messages.filter(({ id }) => !run.fresh?.has(id));
  if (unseen.length > 0) await readThread(run, dialogId, { liveSince: Math.min(...unseen.map(timeOf)) });
}
