import { type Clock, SECOND } from "../../clock.ts";

/** Agents send calls in bursts, and a short wait serves them better than a refusal. */
const WAIT_MS = 2 * SECOND;
const MAX_WAITERS = 1024;

export interface SlotLimits {
  total: number;
  perToken: number;
}

interface Waiter {
  token: string;
  admit(slot: Slot): void;
}

/** One request's place under both limits. */
export class Slot {
  /** Reasons not to count: each wait for a person, and the release, which is never taken back. */
  #absences = 0;

  constructor(private readonly occupy: () => void, private readonly vacate: () => void) {
    occupy();
  }

  /** Safe to call more than once. */
  release(): void {
    this.#leave();
  }

  /**
   * Lets others use the slot while `work` waits for a person. It is taken back even if that passes the limit for a
   * moment: an answer that the person has given must not be lost to a queue.
   */
  async whileWaiting<T>(work: () => Promise<T>): Promise<T> {
    this.#leave();
    try {
      return await work();
    } finally {
      if (--this.#absences === 0) this.occupy();
    }
  }

  #leave(): void {
    if (this.#absences++ === 0) this.vacate();
  }
}

/** Bounds how many things run at once, in total and for each token. */
export class Slots {
  readonly #byToken = new Map<string, number>();
  readonly #waiters = new Set<Waiter>();
  #total = 0;

  constructor(private readonly limits: SlotLimits, private readonly clock: Clock) {}

  get usage(): { held: number; waiting: number; tokens: number } {
    return { held: this.#total, waiting: this.#waiters.size, tokens: this.#byToken.size };
  }

  /** A slot, if one is free now. */
  tryTake(token: string): Slot | undefined {
    if (this.#total >= this.limits.total || this.#heldBy(token) >= this.limits.perToken) return undefined;
    return new Slot(() => this.#count(token, 1), () => {
      this.#count(token, -1);
      this.#admitNext();
    });
  }

  /** A slot, first come first served; nothing if none came free in time or the signal aborted. */
  async take(token: string, signal: AbortSignal): Promise<Slot | undefined> {
    return this.tryTake(token) ?? (this.#waiters.size < MAX_WAITERS ? await this.#queue(token, signal) : undefined);
  }

  async #queue(token: string, signal: AbortSignal): Promise<Slot | undefined> {
    const admitted = new AbortController();
    let granted: Slot | undefined;
    const waiter: Waiter = {
      token,
      admit(slot): void {
        granted = slot;
        admitted.abort();
      },
    };
    this.#waiters.add(waiter);
    await this.clock.sleep(WAIT_MS, AbortSignal.any([signal, admitted.signal])).catch(() => {});
    this.#waiters.delete(waiter);
    return granted;
  }

  #heldBy(token: string): number {
    return this.#byToken.get(token) ?? 0;
  }

  #count(token: string, change: number): void {
    const held = this.#heldBy(token) + change;
    this.#total += change;
    if (held === 0) this.#byToken.delete(token);
    else this.#byToken.set(token, held);
  }

  /** A waiter whose own token is full does not hold up the others. */
  #admitNext(): void {
    for (const waiter of this.#waiters) {
      const slot = this.tryTake(waiter.token);
      if (!slot) continue;
      this.#waiters.delete(waiter);
      return waiter.admit(slot);
    }
  }
}
