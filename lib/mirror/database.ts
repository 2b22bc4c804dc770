import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { IN_MEMORY, openSqliteFile } from "../store/sqlite_file.ts";

/** Times before and after every message. JSON has no infinity. */
export const BEGINNING = Number.MIN_SAFE_INTEGER;
export const NEVER = Number.MAX_SAFE_INTEGER;

/** The progress of one pass over the project's unfiltered message list. */
export interface Sweep {
  /** Rises with each new pass. */
  round: number;
  /** Rows still to read. New messages move the head of the list, so the place is kept from its end. */
  left?: number;
  /** The oldest time met so far. */
  floor: number;
  /** The newest time met so far. */
  top: number;
  /** The last row read. The next page may go on with its dialog. */
  last?: { dialog: number; at: number };
  /** The list's length, as long as every page has agreed on it. */
  steadyTotal?: number;
  done: boolean;
}

export interface State {
  messages: number;
  /** The API's message total when it was last compared. */
  total?: number;
  /** Messages held beyond that total: deleted ones, not yet traced. Negative when the API counts more than it lists. */
  surplus: number;
  /** The dialog list has been read from `newest` back to `from`, with `left` rows to go. */
  listing?: { newest: number; from: number; left: number };
  sweep: Sweep;
  /** When the client list was last read whole. */
  clientsReadAt?: number;
}

const EMPTY: State = { messages: 0, surplus: 0, sweep: { round: 1, floor: NEVER, top: BEGINNING, done: false } };

// A thread is held without a gap from `held_from` up to `head_id`; `stale` says that the dialog has moved on since.
// `contexts` holds the long ids and the names that a session's messages have in common.
// A dialog's row names its client, which is how new and renamed clients get in between two readings of their list.
const SCHEMA = `
  CREATE TABLE state (json TEXT NOT NULL);
  INSERT INTO state VALUES ('${JSON.stringify(EMPTY)}');
  CREATE TABLE dialogs (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, json TEXT, listed_at INTEGER, marker TEXT, last_id TEXT,
    last_at INTEGER, head_id TEXT, head_at INTEGER, held_from INTEGER NOT NULL DEFAULT ${NEVER},
    stale INTEGER NOT NULL DEFAULT 0, swept INTEGER NOT NULL DEFAULT 0, read_at INTEGER
  );
  CREATE INDEX dialogs_by_time ON dialogs (last_at);
  CREATE INDEX dialogs_lacking ON dialogs (last_at) WHERE stale OR held_from > ${BEGINNING};
  CREATE TABLE clients (id TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
  CREATE TRIGGER dialog_client AFTER UPDATE OF json ON dialogs WHEN new.json ->> '$.client.id' NOT NULL BEGIN
    INSERT INTO clients VALUES (new.json ->> '$.client.id', new.json -> '$.client')
    ON CONFLICT (id) DO UPDATE SET json = json_patch(json, excluded.json);
  END;
  CREATE TABLE contexts (key INTEGER PRIMARY KEY, dialog INTEGER NOT NULL, channel_id TEXT, json TEXT NOT NULL);
  CREATE INDEX contexts_by_dialog ON contexts (dialog);
  CREATE TABLE messages (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, dialog INTEGER NOT NULL, context INTEGER NOT NULL,
    at INTEGER NOT NULL, rank INTEGER NOT NULL, author TEXT NOT NULL, status TEXT NOT NULL, round INTEGER NOT NULL,
    search TEXT NOT NULL, json TEXT NOT NULL
  );
  CREATE INDEX messages_by_dialog ON messages (dialog, at);
  CREATE INDEX messages_by_time ON messages (at);
  CREATE INDEX messages_undelivered ON messages (status, at) WHERE status != 'delivered';
  CREATE VIRTUAL TABLE trigrams USING fts5 (
    search, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1'
  )`;

/** One project's SQLite database. Other calls and processes may write between any two transactions. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly onDisk: boolean;

  constructor(path: string = IN_MEMORY) {
    this.onDisk = path !== IN_MEMORY;
    this.#sqlite = openSqliteFile(path, { version: 1, schema: SCHEMA });
    // A power cut may lose the last pages copied, but cannot damage the file.
    this.#sqlite.exec("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 16000");
    // Sorting must not leave customers' messages in a temporary file.
    this.#sqlite.exec("PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16000");
  }

  get state(): State {
    return JSON.parse(this.get<{ json: string }>("SELECT json FROM state")!.json);
  }

  get bytes(): number {
    return this.get<{ n: number }>("SELECT page_count * page_size AS n FROM pragma_page_count, pragma_page_size")!.n;
  }

  /** Runs `change` in one transaction, and stores the state as it leaves it. */
  write<T>(change: (state: State) => T): T {
    this.#sqlite.exec("BEGIN IMMEDIATE");
    try {
      const state = this.state;
      const result = change(state);
      this.run("UPDATE state SET json = ?1 WHERE json != ?1", JSON.stringify(state));
      this.#sqlite.exec("COMMIT");
      return result;
    } catch (error) {
      if (this.#sqlite.isTransaction) this.#sqlite.exec("ROLLBACK");
      throw error;
    }
  }

  get<T>(sql: string, ...values: SQLInputValue[]): T | undefined {
    return this.#prepare(sql).get(...values) as T | undefined;
  }

  all<T>(sql: string, ...values: SQLInputValue[]): T[] {
    return this.#prepare(sql).all(...values) as T[];
  }

  iterate<T>(sql: string, ...values: SQLInputValue[]): Iterable<T> {
    return this.#sqlite.prepare(sql).iterate(...values) as Iterable<T>;
  }

  /** Gives the key of the row that it inserted. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  close(): void {
    this.#sqlite.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#sqlite.prepare(sql));
    return statement;
  }
}
