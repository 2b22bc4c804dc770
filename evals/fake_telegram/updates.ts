import { type Clock, DAY, SECOND } from "../../lib/clock.ts";
import { Refusal } from "./refusal.ts";

const KEEP_MS = { message: DAY, callback_query: 150 * SECOND };
const EVICTED = "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running";

type Kind = keyof typeof KEEP_MS;

export interface PollRequest {
  offset?: number;
  limit?: number;
  timeout?: number;
  allowed_updates?: string[];
}

/** A bot's updates, with Telegram's rules for offsets, retention and rival polls. */
export class UpdateQueue {
  /** Lower it to spread a burst over several polls. */
  mostPerPoll = 100;
  /** How many polls a later one has ended with 409. */
  conflicts = 0;
  readonly #clock: Clock;
  #queue: { id: number; kind: Kind; body: unknown; expiresAt: number }[] = [];
  #nextId = 700_001;
  #allowed: string[] = [];
  #waiting: AbortController | undefined;
  #lastPoll = { offset: NaN, at: -Infinity };
  #lastConflictAt = -Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get unconfirmed(): number {
    return this.#queue.length;
  }

  get isPolled(): boolean {
    return this.#waiting !== undefined;
  }

  push(kind: Kind, body: unknown): void {
    if (this.#allowed.length > 0 && !this.#allowed.includes(kind)) return;
    this.#queue.push({ id: this.#nextId++, kind, body, expiresAt: this.#clock.now() + KEEP_MS[kind] });
    this.#waiting?.abort();
  }

  /** Ends the waiting poll with an error. */
  interrupt(refusal: Refusal): void {
    this.#waiting?.abort(refusal);
  }

  async poll(request: PollRequest, signal: AbortSignal): Promise<unknown[]> {
    const { offset = 0, allowed_updates = this.#allowed } = request;
    const now = this.#clock.now();
    const repeatedAfter = offset === this.#lastPoll.offset ? now - this.#lastPoll.at : Infinity;
    const timeout = Math.min(50, Math.max(request.timeout ?? 0, repeatedAfter < 3 * SECOND ? 3 : 0));
    const limit = repeatedAfter < SECOND / 2 ? 1 : Math.max(1, Math.min(request.limit ?? 100, this.mostPerPoll));
    this.#lastPoll = { offset, at: now };
    this.#allowed = allowed_updates;
    const kept = this.#queue.filter(({ id, expiresAt }) => id >= offset && expiresAt > now);
    this.#queue = offset < 0 ? kept.slice(offset) : kept;
    if (this.#queue.length === 0 && timeout > 0) await this.#wait(timeout * SECOND, signal);
    return this.#queue.slice(0, limit).map(({ id, kind, body }) => ({ update_id: id, [kind]: body }));
  }

  async #wait(ms: number, signal: AbortSignal): Promise<void> {
    this.interrupt(new Refusal(409, EVICTED));
    const waiting = this.#waiting = new AbortController();
    await this.#clock.sleep(ms, AbortSignal.any([waiting.signal, signal])).catch(() => {});
    if (this.#waiting === waiting) this.#waiting = undefined;
    signal.throwIfAborted();
    const { reason } = waiting.signal;
    if (!(reason instanceof Refusal)) return;
    if (reason.message === EVICTED) {
      this.conflicts++;
      const isRepeat = this.#clock.now() - this.#lastConflictAt < 3 * SECOND;
      this.#lastConflictAt = this.#clock.now();
      if (isRepeat) await this.#clock.sleep(3 * SECOND, signal);
    }
    throw reason;
  }
}
