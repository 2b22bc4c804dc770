import type * as z from "zod";
import { type Store, StoreUnavailableError, type WriteOptions } from "./store.ts";

/** JSON records of one kind. A record's key is the prefix followed by its id. */
export class Records<T> {
  readonly #store: Store;
  readonly #prefix: string;
  readonly #schema: z.ZodType<T>;

  /** @param prefix Ends with a separator, as in `runs:${projectId}:`. */
  constructor(store: Store, prefix: string, schema: z.ZodType<T>) {
    this.#store = store;
    this.#prefix = prefix;
    this.#schema = schema;
  }

  async get(id: string): Promise<T | undefined> {
    return this.#decodeIfAny(await this.#store.get(this.#prefix + id));
  }

  put(id: string, record: T, options?: WriteOptions): Promise<void> {
    return this.#store.set(this.#prefix + id, JSON.stringify(record), options);
  }

  /** Tells whether the id was free. */
  create(id: string, record: T, options?: WriteOptions): Promise<boolean> {
    return this.#store.swap(this.#prefix + id, undefined, JSON.stringify(record), options);
  }

  /**
   * Atomically stores and returns what `change` makes of the record; `undefined` deletes it. `change` runs again if
   * another writer came first. An unchanged record is not written; a changed one gets the lifetime given here.
   */
  async update<Next extends T | undefined>(
    id: string,
    change: (current: T | undefined) => Next,
    options?: WriteOptions,
  ): Promise<Next> {
    const key = this.#prefix + id;
    while (true) {
      const stored = await this.#store.get(key);
      const next = change(this.#decodeIfAny(stored));
      const encoded = next === undefined ? undefined : JSON.stringify(next);
      if (encoded === stored || await this.#store.swap(key, stored, encoded, options)) return next;
    }
  }

  /** Deletes the record and returns it. Of several callers, only one gets it. */
  async take(id: string): Promise<T | undefined> {
    let taken: T | undefined;
    await this.update(id, (current) => void (taken = current));
    return taken;
  }

  delete(id: string): Promise<void> {
    return this.#store.delete(this.#prefix + id);
  }

  /** The records by id, in the order of their ids. */
  async list(idPrefix: string = ""): Promise<Map<string, T>> {
    const entries = await this.#store.list(this.#prefix + idPrefix);
    return new Map([...entries].map(([key, stored]) => [key.slice(this.#prefix.length), this.#decode(stored)]));
  }

  /** Resolves with the record, or its absence, as soon as that satisfies `isReady`. */
  async waitFor(id: string, isReady: (record: T | undefined) => boolean, signal: AbortSignal): Promise<T | undefined> {
    let stored = await this.#store.get(this.#prefix + id);
    while (true) {
      const record = this.#decodeIfAny(stored);
      if (isReady(record)) return record;
      stored = await this.#store.waitForChange(this.#prefix + id, stored, signal);
    }
  }

  #decodeIfAny(stored: string | undefined): T | undefined {
    return stored === undefined ? undefined : this.#decode(stored);
  }

  // An unreadable record must not pass for an absent one: it may be the only proof that a message was sent.
  #decode(stored: string): T {
    try {
      return this.#schema.parse(JSON.parse(stored));
    } catch {
      const kind = this.#prefix.split(":")[0];
      throw new StoreUnavailableError({
        en: `A stored record (${kind}) is damaged or was written by another version of teletype-mcp.`,
        ru: `Сохранённая запись (${kind}) повреждена или создана другой версией teletype-mcp.`,
      }, {
        hint: {
          en: "Run the same version in every process that shares this data.",
          ru: "Во всех процессах с общими данными должна работать одна и та же версия.",
        },
      });
    }
  }
}
