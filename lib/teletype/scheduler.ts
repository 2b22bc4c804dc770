import { type Clock, MINUTE, SECOND } from "../clock.ts";
import { failedWith, TeletypeError } from "./errors.ts";

export const PARALLEL_REQUESTS = 8;
const PAIR_GAP_MS = 2 * SECOND;
const LONGEST_PAUSE_MS = MINUTE;
const SLOW_FOR_MS = 10 * SECOND;
/** The API is assumed to count requests by the second, as they arrive, which is a little after they leave. */
const LIMIT_WINDOW_MS = 1.25 * SECOND;

/** In order of priority. A write's plan reads in the `write` lane and scans in `write_scan`. */
const LANES = ["write", "read", "write_scan", "scan"] as const;
export type Lane = typeof LANES[number];

export interface Turn {
  lane: Lane;
  /** The balance and the operators share a limit of one request in two seconds. */
  paired: boolean;
  /** Takes the request out of the queue. */
  signal: AbortSignal;
}

interface Waiter extends Turn {
  start(): void;
}

/** One token's queue of requests. */
export class Scheduler {
  readonly #clock: Clock;
  readonly #waiting: Record<Lane, Set<Waiter>> = {
    write: new Set(),
    read: new Set(),
    write_scan: new Set(),
    scan: new Set(),
  };
  readonly #running: Record<Lane, number> = { write: 0, read: 0, write_scan: 0, scan: 0 };
  #width = PARALLEL_REQUESTS;
  #pausedUntil = -Infinity;
  #strikes = 0;
  #pairFreeAt = -Infinity;
  #lastScanAt = -Infinity;
  #lastWriteAt = -Infinity;
  #alarm?: { at: number; stop: AbortController };

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** How long a rate limit still holds every request back. */
  get pauseLeft(): number {
    return Math.max(0, this.#pausedUntil - this.#clock.now());
  }

  /** Nothing runs, waits or needs remembering. */
  get idle(): boolean {
    return LANES.every((lane) => this.#running[lane] + this.#waiting[lane].size === 0) &&
      this.#clock.now() >= Math.max(this.#pairFreeAt, this.#pausedUntil + SLOW_FOR_MS);
  }

  async run<T>(turn: Turn, send: () => Promise<T>): Promise<T> {
    await this.#wait(turn);
    let gap = PAIR_GAP_MS;
    try {
      const result = await send();
      this.#width = Math.min(PARALLEL_REQUESTS, this.#width + 1 / this.#width);
      if (this.pauseLeft === 0) this.#strikes = 0;
      return result;
    } catch (error) {
      if (failedWith(error, "rate_limited")) {
        const asked = Math.min(error.details.retryAfterMs ?? 0, LONGEST_PAUSE_MS);
        if (turn.paired) gap = Math.max(gap, asked);
        else this.#slowDown(asked);
      } else if (failedWith(error, "unauthorized")) gap = 0;
      throw error;
    } finally {
      if (turn.paired) this.#pairFreeAt = this.#clock.now() + gap;
      if (turn.lane === "write") this.#lastWriteAt = this.#clock.now();
      this.#running[turn.lane]--;
      this.#dispatch();
    }
  }

  #wait(turn: Turn): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting[turn.lane].delete(waiter);
        reject(new TeletypeError("cancelled"));
        this.#dispatch();
      };
      const waiter: Waiter = {
        ...turn,
        start(): void {
          turn.signal.removeEventListener("abort", leave);
          resolve();
        },
      };
      turn.signal.addEventListener("abort", leave, { once: true });
      this.#waiting[turn.lane].add(waiter);
      this.#dispatch();
    });
  }

  #slowDown(askedMs: number): void {
    // Requests that were sent together are refused together, and count as one refusal.
    if (this.pauseLeft === 0) {
      this.#width = Math.max(1, this.#width / 2);
      this.#strikes++;
    }
    const pause = askedMs || Math.min(this.#strikes, 3) * SECOND;
    this.#pausedUntil = Math.max(this.#pausedUntil, this.#clock.now() + pause);
  }

  #hasRoom(lane: Lane): boolean {
    const { write, read, write_scan, scan } = this.#running;
    const width = Math.floor(this.#width);
    // A write does not wait for the slots that scans hold, and scans leave it the rate limit while it runs.
    if (lane === "write") return write + read < width;
    return write + read + write_scan + scan < width && (lane !== "scan" || write + this.#waiting.write.size === 0);
  }

  /**
   * A changing request is not repeated after a refusal. So while the API is limiting, a write starts on an allowance
   * that no scan has used, and scans stay out until its last step is done.
   */
  #keptApartUntil(lane: Lane, now: number): number {
    if (now >= this.#pausedUntil + SLOW_FOR_MS) return -Infinity;
    if (lane === "write") return this.#lastScanAt + LIMIT_WINDOW_MS;
    return lane === "scan" ? this.#lastWriteAt + LIMIT_WINDOW_MS / 2 : -Infinity;
  }

  #dispatch(): void {
    const now = this.#clock.now();
    let next = Infinity;
    for (const lane of LANES) {
      for (const waiter of this.#waiting[lane]) {
        if (!this.#hasRoom(lane)) break;
        const notBefore = Math.max(
          this.#pausedUntil,
          waiter.paired ? this.#pairFreeAt : -Infinity,
          this.#keptApartUntil(lane, now),
        );
        if (notBefore > now) {
          next = Math.min(next, notBefore);
          continue;
        }
        if (waiter.paired) this.#pairFreeAt = Infinity;
        this.#waiting[lane].delete(waiter);
        if (lane === "scan") this.#lastScanAt = now;
        this.#running[lane]++;
        waiter.start();
      }
    }
    this.#wakeAt(next, now);
  }

  #wakeAt(at: number, now: number): void {
    if (this.#alarm?.at === at) return;
    this.#alarm?.stop.abort();
    this.#alarm = undefined;
    if (at === Infinity) return;
    const alarm = this.#alarm = { at, stop: new AbortController() };
    this.#clock.sleep(at - now, alarm.stop.signal).then(() => {
      if (this.#alarm === alarm) this.#alarm = undefined;
      this.#dispatch();
    }, () => {});
  }
}
