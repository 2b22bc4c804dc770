import type { Clock } from "../clock.ts";
import { type Store, StoreUnavailableError } from "./store.ts";

export { type Store, StoreUnavailableError, type WriteOptions } from "./store.ts";
export { Records } from "./records.ts";
export { acquireLease, type Lease, LeaseLostError, LockBusyError, withLock } from "./lease.ts";

export interface StoreOptions {
  /** When set, everything is kept in Redis and `path` is not used. */
  redisUrl?: string;
  /** The SQLite file, or `:memory:`. */
  path: string;
  clock: Clock;
}

/** Costs nothing until its first use, and creates no file until the first write. */
export function openStore({ redisUrl, path, clock }: StoreOptions): Store {
  let opened: Promise<Store> | undefined;
  let closed = false;

  async function load(): Promise<Store> {
    if (redisUrl) return await (await import("./redis.ts")).connectRedis(redisUrl);
    return new (await import("./sqlite.ts")).SqliteStore(path, clock);
  }

  async function use<T>(action: (store: Store) => Promise<T>): Promise<T> {
    if (closed) throw new StoreUnavailableError({ en: "The server is shutting down.", ru: "Сервер завершает работу." });
    return await action(await (opened ??= load()));
  }

  return {
    get: (key) => use((store) => store.get(key)),
    set: (key, value, options) => use((store) => store.set(key, value, options)),
    swap: (key, expected, next, options) => use((store) => store.swap(key, expected, next, options)),
    delete: (key) => use((store) => store.delete(key)),
    list: (prefix) => use((store) => store.list(prefix)),
    waitForChange: (key, known, signal) => use((store) => store.waitForChange(key, known, signal)),
    ping: () => use((store) => store.ping()),
    async close(): Promise<void> {
      if (closed) return;
      closed = true;
      await opened?.then((store) => store.close(), () => {});
    },
  };
}
