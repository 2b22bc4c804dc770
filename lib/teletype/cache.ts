import { LRUCache } from "lru-cache";
import type { Clock } from "../clock.ts";
import { checkBudget, within } from "./budget.ts";
import { failedWith } from "./errors.ts";
import { tenantKey } from "./tenant.ts";
import type { Caller } from "./transport.ts";

const MAX_BYTES = 128 * 2 ** 20;
const MAX_ENTRIES = 50_000;

interface Entry {
  value: unknown;
  expiresAt: number;
  /** When its load began, on the cache's own counter. */
  tick: number;
}

/** The entries that a value was made from, each with its tick. */
export type Sources = Map<string, number | undefined>;

interface Load {
  /** Undefined when the result is of use to its own caller alone. */
  shared: Promise<{ value: unknown } | undefined>;
  tick: number;
}

interface LoadOptions<T> {
  ttlMs: number;
  /** Only a load that began after this tick will do. */
  since: number;
  keep?: (value: T) => boolean;
  /** Is told of the entry that was there when the load began. */
  sources?: Sources;
}

/** Roughly the bytes that a value holds. */
function weigh(value: unknown, depth = 0): number {
  if (typeof value === "string") return 16 + 2 * value.length;
  if (typeof value !== "object" || value === null || depth > 8) return 8;
  let size = 32;
  const parts = value instanceof Map || value instanceof Set ? value.values() : Object.values(value);
  for (const part of parts) size += weigh(part, depth + 1);
  return size;
}

/** One cache for all projects, bounded in total. Values are shared between calls, which must not change them. */
export class Cache {
  readonly #clock: Clock;
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: MAX_BYTES,
    sizeCalculation: (entry, slot) => Math.ceil(MAX_BYTES / MAX_ENTRIES) + weigh(slot) + weigh(entry.value),
  });
  readonly #loads = new Map<string, Load>();
  #ticks = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get size(): number {
    return this.#entries.size;
  }

  tick(): number {
    return ++this.#ticks;
  }

  peek(tokenHash: string, key: string): unknown {
    return this.#entry(tenantKey(tokenHash, key))?.value;
  }

  remember(tokenHash: string, key: string, value: unknown, ttlMs: number): void {
    this.#entries.set(tenantKey(tokenHash, key), { value, expiresAt: this.#clock.now() + ttlMs, tick: this.tick() });
  }

  forget(tokenHash: string, key: string): void {
    this.#entries.delete(tenantKey(tokenHash, key));
    this.#loads.delete(tenantKey(tokenHash, key));
  }

  async load<T>(caller: Caller, key: string, load: () => Promise<T>, options: LoadOptions<T>): Promise<T> {
    const slot = tenantKey(caller.tokenHash, key);
    const label = key.split(":", 1)[0];
    options.sources?.set(slot, this.#entry(slot)?.tick);
    while (true) {
      const entry = this.#entry(slot);
      const running = this.#loads.get(slot);
      let found: { value: unknown } | undefined;
      if (entry && entry.tick > options.since) found = entry;
      else if (running && running.tick > options.since) found = await within(caller, running.shared);
      else break;
      if (found) {
        caller.observer.count("cache_hit", label);
        return found.value as T;
      }
    }
    checkBudget(caller);
    caller.observer.count("cache_miss", label);
    return await this.#lead(slot, load, options);
  }

  /** Makes a value once for as long as every entry that it was made from stays as it is. */
  async derive<T>(caller: Caller, key: string, make: (sources: Sources) => Promise<T>): Promise<T> {
    const slot = tenantKey(caller.tokenHash, key);
    const known = this.#entry(slot)?.value as { value: T; sources: Sources } | undefined;
    if (known && this.#areCurrent(known.sources)) {
      caller.observer.count("cache_hit", key.split(":", 1)[0]);
      return known.value;
    }
    const sources: Sources = new Map();
    const value = await make(sources);
    if (sources.size > 0 && this.#areCurrent(sources)) {
      this.remember(caller.tokenHash, key, { value, sources }, Infinity);
    }
    return value;
  }

  #areCurrent(sources: Sources): boolean {
    for (const [slot, tick] of sources) if (tick === undefined || this.#entry(slot)?.tick !== tick) return false;
    return true;
  }

  async #lead<T>(slot: string, load: () => Promise<T>, { ttlMs, keep }: LoadOptions<T>): Promise<T> {
    const { promise: shared, resolve, reject } = Promise.withResolvers<{ value: unknown } | undefined>();
    shared.catch(() => {});
    const mine = { shared, tick: this.tick() };
    this.#loads.set(slot, mine);
    try {
      const value = await load();
      const kept = keep?.(value) ?? true;
      if (kept && this.#loads.get(slot) === mine) {
        this.#entries.set(slot, { value, expiresAt: this.#clock.now() + ttlMs, tick: mine.tick });
      }
      resolve(kept ? { value } : undefined);
      return value;
    } catch (error) {
      // The others still have their own time, and one of them takes over.
      if (failedWith(error, "cancelled", "out_of_time")) resolve(undefined);
      else reject(error);
      throw error;
    } finally {
      if (this.#loads.get(slot) === mine) this.#loads.delete(slot);
    }
  }

  #entry(slot: string): Entry | undefined {
    const entry = this.#entries.get(slot);
    if (!entry || entry.expiresAt > this.#clock.now()) return entry;
    this.#entries.delete(slot);
  }
}
