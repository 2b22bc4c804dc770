/** Those who wait for a key to change. A notice wakes them at once; a periodic look covers what no notice announces. */
export class Watchers {
  readonly #notices = new Map<string, Set<() => void>>();
  readonly #read: (key: string) => Promise<string | undefined>;
  readonly #lookEveryMs: number;

  constructor(read: (key: string) => Promise<string | undefined>, lookEveryMs: number) {
    this.#read = read;
    this.#lookEveryMs = lookEveryMs;
  }

  notify(key: string): void {
    for (const wake of this.#notices.get(key) ?? []) wake();
  }

  async wait(key: string, known: string | undefined, signal: AbortSignal): Promise<string | undefined> {
    let woken = Promise.withResolvers<void>();
    const wake = (): void => woken.resolve();
    const waiting = this.#notices.getOrInsert(key, new Set()).add(wake);
    const timer = setInterval(wake, this.#lookEveryMs);
    signal.addEventListener("abort", wake);
    try {
      while (true) {
        signal.throwIfAborted();
        const value = await this.#read(key);
        if (value !== known) return value;
        await woken.promise;
        woken = Promise.withResolvers();
      }
    } finally {
      clearInterval(timer);
      signal.removeEventListener("abort", wake);
      waiting.delete(wake);
      if (waiting.size === 0) this.#notices.delete(key);
    }
  }
}
