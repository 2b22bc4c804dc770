// The record of sends. It belongs to the project, so it holds across processes, replicas and a change of token.
import * as z from "zod";
import { SECOND } from "../../clock.ts";
import { type Lease, Records, withLock } from "../../store/mod.ts";
import type { InboxContext } from "../context.ts";
import { type Attempt, attemptSchema, REPEAT_WINDOW_MS, samePerson } from "./duplicates.ts";

/** What a call keeps for its own work after waiting for a lock. */
const WORK_MS = 10 * SECOND;
const KEPT = { ttlMs: 2 * REPEAT_WINDOW_MS };

const recordSchema = z.object({ v: z.literal(1), attempts: z.array(attemptSchema) });
/** When each content was last tried, by its key. */
const stirsSchema = z.record(z.string(), z.number());

/** Runs `work` while no other call does under that name in this project. */
export async function locked<T>(context: InboxContext, name: string, work: (lock: Lease) => Promise<T>): Promise<T> {
  const { api, store, clock, signal } = context;
  const key = `lock:${(await api.project()).id}:${name}`;
  return await withLock(store, key, { clock, signal, waitMs: Math.max(0, api.timeLeft() - WORK_MS) }, work);
}

/** The recent attempts to send one content in one channel. */
export class SendRecord {
  readonly #context: InboxContext;
  readonly #records: Records<z.infer<typeof recordSchema>>;
  readonly #stirred: Records<z.infer<typeof stirsSchema>>;
  /** Stands for the dialog of any username in the channel, until Teletype names it. */
  readonly #usernames: string;

  private constructor(context: InboxContext, projectId: string, readonly contentKey: string, channelId?: string) {
    this.#context = context;
    this.#usernames = `@${channelId}`;
    this.#stirred = new Records(context.store, `stirred:${projectId}:`, stirsSchema);
    this.#records = new Records(context.store, `sends:${projectId}:`, recordSchema);
  }

  static async open(context: InboxContext, contentKey: string, channelId?: string): Promise<SendRecord> {
    return new SendRecord(context, (await context.api.project()).id, contentKey, channelId);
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
    return await this.#stirred.get(dialogId) !== undefined;
  }

  /** The attempts to send other content to the dialog, or to a username in its channel that may be the dialog's. */
  async othersIn(dialogId: string): Promise<Attempt[]> {
    const stirs = await Promise.all([dialogId, this.#usernames].map((place) => this.#stirred.get(place)));
    const keys = new Set(stirs.flatMap((times = {}) => Object.keys(times)).filter((key) => key !== this.contentKey));
    const records = await Promise.all([...keys].map((key) => this.#records.get(key)));
    return records.flatMap((record) => this.#current(record?.attempts))
      .filter((attempt) => samePerson(attempt, { dialogId, byUsername: false }) !== "no");
  }

  async #stir({ dialogId, byUsername }: Attempt): Promise<void> {
    if (!dialogId && !byUsername) return;
    const now = this.#context.clock.now();
    await this.#stirred.update(dialogId ?? this.#usernames, (times = {}) => ({
      ...Object.fromEntries(Object.entries(times).filter(([, at]) => at > now - KEPT.ttlMs)),
      [this.contentKey]: now,
    }), KEPT);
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
