import { type Clock, SECOND } from "../clock.ts";
import type { ClientRef, Dialog, Message, TeletypeApi } from "../teletype/mod.ts";
import { copyClients, currentClients, type HeldClients, replaceClients } from "./client_table.ts";
import { type Coverage, FULL, type Gap, gapAfter, UNLISTED } from "./coverage.ts";
import { BEGINNING, type Database, NEVER } from "./database.ts";
import { recheckDeliveries } from "./deliveries.ts";
import { dialogOfAppeal, findThread, heldFrom, lackingThreads, readDialog } from "./dialog_table.ts";
import {
  type Activity,
  lastTimeBefore,
  type MessageSelection,
  selectActivity,
  selectMessages,
} from "./message_table.ts";
import type { Run } from "./run.ts";
import { startOver } from "./sweep.ts";
import { inParallel, recheckMessages } from "./threads.ts";
import { heldTail, imbalance, updatePeriod, updateTails } from "./update.ts";

export interface UpdateOptions {
  /** The most that the update may take. 25 seconds by default. */
  budgetMs?: number;
  /** How much of the call's time to leave for what comes after. 8 seconds by default. */
  reserveMs?: number;
  /** Messages held, and messages in the project. */
  onProgress?: (done: number, total: number | undefined) => void;
}

/** One project's copy, as one call sees it. Update it first, then read it. */
export class Mirror {
  readonly #db: Database;
  readonly #api: TeletypeApi;
  readonly #clock: Clock;
  readonly #maxBytes: number;
  readonly #fresh: Set<string> | undefined;
  readonly #trusted = new Set<string>();

  constructor(db: Database, api: TeletypeApi, clock: Clock, maxBytes: number) {
    this.#db = db;
    this.#api = api;
    this.#clock = clock;
    this.#maxBytes = maxBytes;
    this.#fresh = Number.isFinite(api.timeLeft()) ? new Set() : undefined;
  }

  /** Brings in every message from `since` on, or the whole history, newest first, and the dialogs that they are in. */
  async update({ since = BEGINNING, skipFailed = false, ...options }: UpdateOptions & {
    since?: number;
    /** The answer does not depend on whether failed messages have been resent, which saves a request for each. */
    skipFailed?: boolean;
  } = {}): Promise<Coverage> {
    const verifiedAt = this.#clock.now();
    const run = this.#run(options);
    await updatePeriod(run, since);
    if (!skipFailed && !run.failure) await recheckDeliveries(run, "failed", { since });
    const { sweep, listing, surplus } = this.#db.state;
    let from = listing?.from ?? NEVER;
    for (const thread of lackingThreads(this.#db, since)) {
      const after = (thread.last_at ?? thread.head_at ?? NEVER - 1) + 1;
      from = Math.max(from, thread.stale ? after : Math.min(after, heldFrom(thread, sweep)));
    }
    if (from > since || run.failure || (since === BEGINNING && !sweep.done)) {
      const completeFrom = from > since && from <= verifiedAt ? from : undefined;
      return { ...this.#coverage(verifiedAt, run.isFull() ? FULL : gapAfter(run.failure)), completeFrom };
    }
    return this.#coverage(verifiedAt, surplus < 0 || imbalance(run) < 0 ? UNLISTED : undefined);
  }

  /**
   * Brings in the newest messages of dialogs whose rows this call has just read live, in the order given. A thread that
   * has not changed costs no request. `enough` is asked about a thread's tail, oldest first, and false reads further back.
   */
  async updateTails(
    dialogs: readonly Dialog[],
    { enough = (tail) => tail.length > 0, inOrder = false, ...options }: UpdateOptions & {
      enough?: (tail: readonly Message[]) => boolean;
      /** Strictly one thread after another, though the list of all messages would bring many of them for less. */
      inOrder?: boolean;
    } = {},
  ): Promise<Coverage & { missingDialogIds: string[] }> {
    const verifiedAt = this.#clock.now();
    const run = this.#run(options);
    const missingDialogIds = await updateTails(run, dialogs, enough, inOrder);
    const gap = missingDialogIds.length > 0 ? gapAfter(run.failure) : undefined;
    return { ...this.#coverage(verifiedAt, gap), missingDialogIds };
  }

  /** Finds out whether these failed messages have been resent. */
  async updateFailed(messages: readonly Message[], options: UpdateOptions): Promise<Gap | undefined> {
    if (messages.length === 0) return undefined;
    const run = this.#run(options);
    await recheckDeliveries(run, "failed", { messageIds: new Set(messages.map(({ id }) => id)) });
    return run.failure && gapAfter(run.failure);
  }

  /** How many failed or still sending messages the updates so far have left as they were read minutes ago. */
  staleDeliveries(): number {
    return this.#trusted.difference(this.#fresh ?? new Set()).size;
  }

  /** Every client, unless the list has to be read again. A client with no new messages may have been renamed since. */
  clients(): Promise<HeldClients | undefined> {
    return currentClients(this.#run({}));
  }

  copyClients(): Promise<void> {
    return copyClients(this.#run({ budgetMs: Infinity }));
  }

  /** Takes the whole list, just read. */
  replaceClients(clients: readonly ClientRef[]): void {
    replaceClients(this.#run({}), clients);
  }

  /** Makes the next update of the whole history read everything again, and so find old edits and deletions. */
  distrust(): void {
    this.#db.write(startOver);
  }

  /** Reads these messages live, unless this call already has. Edited ones are updated and deleted ones removed. */
  async check(messages: readonly Message[]): Promise<Gap | undefined> {
    const run = this.#run({ reserveMs: SECOND });
    const byDialog = Map.groupBy(messages.filter((message) => !this.isChecked(message)), ({ dialogId }) => dialogId);
    await inParallel(
      run,
      [...byDialog],
      async ([id, group]) => id === undefined ? undefined : await recheckMessages(run, id, group),
    );
    return run.failure && gapAfter(run.failure);
  }

  isChecked({ id, dialogId }: Message): boolean {
    return dialogId === undefined || (this.#fresh?.has(id) ?? false);
  }

  /** As last listed: a dialog that was closed or reassigned with no new message may still show its earlier state. */
  dialog(id: string): Dialog | undefined {
    return readDialog(this.#db, id);
  }

  /** Known once any message of the appeal is held. */
  dialogOfAppeal(appealId: string): string | undefined {
    return dialogOfAppeal(this.#db, appealId);
  }

  /**
   * A dialog's newest messages with no gap between them, oldest first, and whether they go back to its first. With
   * `since`, they go back no further than the last one before that time.
   */
  thread(dialogId: string, since?: number): { messages: Message[]; whole: boolean } {
    const thread = findThread(this.#db, dialogId);
    if (!thread) return { messages: [], whole: false };
    const edge = since === undefined ? undefined : lastTimeBefore(this.#db, thread.key, since);
    const messages = heldTail({ db: this.#db }, thread, edge);
    return { messages, whole: thread.held_from === BEGINNING && edge === undefined };
  }

  /** Whether `thread` goes back to the dialog's first message, or to one before `time`. */
  reachesBefore(dialogId: string, time: number): boolean {
    const thread = findThread(this.#db, dialogId);
    if (!thread || thread.held_from === BEGINNING) return thread !== undefined;
    return (lastTimeBefore(this.#db, thread.key, time) ?? -Infinity) >= heldFrom(thread, this.#db.state.sweep);
  }

  activity(since: number, until: number): Activity[] {
    return selectActivity(this.#db, since, until);
  }

  /** Oldest first. Read lazily, so finish with it before the next `await`. */
  messages(selection: MessageSelection = {}): Generator<Message> {
    return selectMessages(this.#db, selection, "ASC");
  }

  /** Newest first. Read lazily, so finish with it before the next `await`. */
  newestMessages(selection: MessageSelection = {}): Generator<Message> {
    return selectMessages(this.#db, selection, "DESC");
  }

  #run({ budgetMs = 25 * SECOND, reserveMs = 8 * SECOND, onProgress }: UpdateOptions): Run {
    const db = this.#db;
    const deadline = this.#clock.now() + budgetMs;
    const timeLeft = (): number => Math.min(this.#api.timeLeft() - reserveMs, deadline - this.#clock.now());
    return {
      db,
      api: this.#api.with({ timeLeft, scanning: true }),
      clock: this.#clock,
      fresh: this.#fresh,
      trusted: this.#trusted,
      isFull: () => !db.onDisk && db.bytes >= this.#maxBytes,
      progress(): void {
        if (!onProgress) return;
        const { messages, total, sweep } = db.state;
        const swept = sweep.round > 1 && !sweep.done && total !== undefined;
        onProgress(swept ? total - (sweep.left ?? total) : messages, total);
      },
    };
  }

  #coverage(verifiedAt: number, gap: Gap | undefined): Coverage {
    const { messages, total, surplus } = this.#db.state;
    const storage = this.#db.onDisk ? "disk" : "memory";
    return { complete: !gap, verifiedAt, storage, messages, total, untracedDeletions: Math.max(0, surplus), gap };
  }
}
