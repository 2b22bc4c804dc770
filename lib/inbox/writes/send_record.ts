// The record of sends. It belongs to the project, so it holds across processes, replicas and a change of token.
import * as z from "zod";
import { SECOND } from "../../clock.ts";
import { type Lease, Records, withLock } from "../../store/mod.ts";
import type { InboxContext } from "../context.ts";
import { type Attempt, attemptSchema, REPEAT_WINDOW_MS } from "./duplicates.ts";

/** What a call keeps for its own work after waiting for a lock. */
const WORK_MS = 10 * SECOND;
const KEPT = { ttlMs: 2 * REPEAT_WINDOW_MS };

const recordSchema = z.object({ v: z.literal(1), attempts: z.array(attemptSchema) });

/** Runs `work` while no other call does under that name in this project. */
export async function locked<T>(context: InboxContext, name: string, work: (lock: Lease) => Promise<T>): Promise<T> {
  const { api, store, clock, signal } = context;
  const key = `lock:${(await api.project()).id}:${name}`;
  return await withLock(store, key, { clock, signal, waitMs: Math.max(0, api.timeLeft() - WORK_MS) }, work);
}

/** The recent attempts to send one content in one channel. */
export class SendRecord {
  readonly #context: InboxContext;
  readonly #projectId: string;
  readonly #records: Records<z.infer<typeof recordSchema>>;

  private constructor(context: InboxContext, projectId: string, readonly contentKey: string) {
    this.#context = context;
    this.#projectId = projectId;
    this.#records = new Records(context.store, `sends:${projectId}:`, recordSchema);
  }

  static async open(context: InboxContext, contentKey: string): Promise<SendRecord> {
    return new SendRecord(context, (await context.api.project()).id, contentKey);
  }

  /** Newest first. */
  async attempts(): Promise<Attempt[]> {
    return this.#current((await this.#records.get(this.contentKey))?.attempts);
  }

  /** Records the intent, unless a rival has recorded theirs first. */
  async claim(attempt: Attempt, isRival: (other: Attempt) => boolean): Promise<boolean> {
    await this.#stir(attempt);
    return (await this.#change((others) => others.some(isRival) ? others : [attempt, ...others])).includes(attempt);
  }

  async put(attempt: Attempt): Promise<void> {
    // A send to an address learns its dialog only now.
    await this.#stir(attempt);
    await this.#change((others) => [attempt, ...others.filter(({ id }) => id !== attempt.id)]);
  }

  async drop(isVoid: (attempt: Attempt) => boolean): Promise<void> {
    await this.#change((attempts) => attempts.filter((attempt) => !isVoid(attempt)));
  }

  /** Whether anything at all was sent to the dialog lately, so that a thread read without its lock may be stale. */
  async wasStirred(dialogId: string): Promise<boolean> {
    return await this.#context.store.get(this.#stirredKey(dialogId)) !== undefined;
  }

  /** The attempts to send the dialog whatever it was sent last, unless that is this content. */
  async othersIn(dialogId: string): Promise<Attempt[]> {
    const latest = await this.#context.store.get(this.#stirredKey(dialogId)) ?? this.contentKey;
    if (latest === this.contentKey) return [];
    return this.#current((await this.#records.get(latest))?.attempts).filter((each) => each.dialogId === dialogId);
  }

  async #stir({ dialogId }: Attempt): Promise<void> {
    if (dialogId) await this.#context.store.set(this.#stirredKey(dialogId), this.contentKey, KEPT);
  }

  #stirredKey(dialogId: string): string {
    return `stirred:${this.#projectId}:${dialogId}`;
  }

  #current(attempts: Attempt[] | undefined): Attempt[] {
    return attempts?.filter(({ blocksUntil }) => blocksUntil > this.#context.clock.now()) ?? [];
  }

  async #change(change: (attempts: Attempt[]) => Attempt[]): Promise<Attempt[]> {
    const stored = await this.#records.update(
      this.contentKey,
      (record) => ({ v: 1 as const, attempts: change(this.#current(record?.attempts)) }),
      KEPT,
    );
    return stored.attempts;
  }
}
