import { existsSync } from "node:fs";
import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { type Clock, MINUTE } from "../clock.ts";
import { IN_MEMORY, openSqliteFile, sqliteFailure } from "./sqlite_file.ts";
import type { Store, WriteOptions } from "./store.ts";
import { Watchers } from "./watchers.ts";

const FORMAT = {
  version: 1,
  schema: `CREATE TABLE entries (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires_at REAL NOT NULL);
    CREATE INDEX entries_by_expiry ON entries (expires_at)`,
};
const NEVER = Number.MAX_SAFE_INTEGER;
const SWEEP_EVERY_MS = MINUTE;
// SQLite cannot tell one process of another's write.
const LOOK_EVERY_MS = 20;

export class SqliteStore implements Store {
  readonly #path: string;
  readonly #clock: Clock;
  readonly #statements = new Map<string, StatementSync>();
  readonly #watchers = new Watchers((key) => this.get(key), LOOK_EVERY_MS);
  #database: DatabaseSync | undefined;
  #sweptAt = -Infinity;

  constructor(path: string, clock: Clock) {
    this.#path = path;
    this.#clock = clock;
  }

  async get(key: string): Promise<string | undefined> {
    return (await this.#select("key = ?", key))[0]?.[1];
  }

  async list(prefix: string): Promise<Map<string, string>> {
    return new Map(await this.#select("key >= ? AND key < ?", prefix, `${prefix}\u{10FFFF}`));
  }

  async set(key: string, value: string, options?: WriteOptions): Promise<void> {
    await this.#write("REPLACE INTO entries VALUES (?, ?, ?)", key, value, this.#expiry(options));
  }

  async delete(key: string): Promise<void> {
    if (this.#exists()) await this.#write("DELETE FROM entries WHERE key = ?", key);
  }

  async swap(
    key: string,
    expected: string | undefined,
    next: string | undefined,
    options?: WriteOptions,
  ): Promise<boolean> {
    const now = this.#clock.now();
    if (expected === undefined) {
      if (next === undefined) return await this.get(key) === undefined;
      const insert = `INSERT INTO entries VALUES (?1, ?2, ?3)
        ON CONFLICT (key) DO UPDATE SET value = ?2, expires_at = ?3 WHERE expires_at <= ?4`;
      return await this.#write(insert, key, next, this.#expiry(options), now);
    }
    if (!this.#exists()) return false;
    const matches = "WHERE key = ?1 AND value = ?2 AND expires_at > ?3";
    if (next === undefined) return await this.#write(`DELETE FROM entries ${matches}`, key, expected, now);
    const update = `UPDATE entries SET value = ?4, expires_at = ?5 ${matches}`;
    return await this.#write(update, key, expected, now, next, this.#expiry(options));
  }

  waitForChange(key: string, known: string | undefined, signal: AbortSignal): Promise<string | undefined> {
    return this.#watchers.wait(key, known, signal);
  }

  async ping(): Promise<void> {
    await this.get("");
  }

  close(): Promise<void> {
    this.#statements.clear();
    this.#database?.close();
    return Promise.resolve();
  }

  #exists(): boolean {
    return this.#database !== undefined || (this.#path !== IN_MEMORY && existsSync(this.#path));
  }

  #expiry({ ttlMs }: WriteOptions = {}): number {
    return ttlMs === undefined ? NEVER : this.#clock.now() + Math.max(1, ttlMs);
  }

  #select(condition: string, ...values: string[]): Promise<[string, string][]> {
    return this.#attempt(() => {
      if (!this.#exists()) return [];
      return this.#statement(`SELECT key, value FROM entries WHERE ${condition} AND expires_at > ? ORDER BY key`)
        .all(...values, this.#clock.now()).map((row): [string, string] => [String(row.key), String(row.value)]);
    });
  }

  /** Tells whether a row changed. */
  #write(sql: string, key: string, ...values: SQLInputValue[]): Promise<boolean> {
    return this.#attempt(() => {
      this.#sweep();
      const changed = this.#statement(sql).run(key, ...values).changes > 0;
      if (changed) this.#watchers.notify(key);
      return changed;
    });
  }

  #sweep(): void {
    const now = this.#clock.now();
    if (now - this.#sweptAt < SWEEP_EVERY_MS) return;
    this.#statement("DELETE FROM entries WHERE expires_at <= ?").run(now);
    this.#sweptAt = now;
  }

  #statement(sql: string): StatementSync {
    const database = this.#database ??= openSqliteFile(this.#path, FORMAT);
    return this.#statements.getOrInsertComputed(sql, () => database.prepare(sql));
  }

  #attempt<T>(action: () => T): Promise<T> {
    try {
      return Promise.resolve(action());
    } catch (error) {
      return Promise.reject(sqliteFailure(this.#path, error));
    }
  }
}
