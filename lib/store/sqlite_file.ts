import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { StoreUnavailableError } from "./store.ts";

export const IN_MEMORY = ":memory:";

const BUSY_TIMEOUT_MS = 10_000;

export interface SqliteFormat {
  /** Starts at 1. */
  version: number;
  /** The statements that set up an empty file. */
  schema: string;
}

/** Opens or creates a database that only its owner can read and that several processes can use at once. */
export function openSqliteFile(path: string, format: SqliteFormat): DatabaseSync {
  let database: DatabaseSync | undefined;
  try {
    if (path !== IN_MEMORY) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      createPrivately(path);
    }
    database = new DatabaseSync(path);
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    setUp(database, path, format);
    enableWal(database);
    return database;
  } catch (error) {
    database?.close();
    throw sqliteFailure(path, error);
  }
}

/** Explains an error that SQLite or the file system threw. */
export function sqliteFailure(path: string, error: unknown): StoreUnavailableError {
  if (error instanceof StoreUnavailableError) return error;
  const detail = error instanceof Error ? error.message : String(error);
  return new StoreUnavailableError({
    en: `The data file ${path} cannot be used: ${detail}.`,
    ru: `Не удаётся работать с файлом данных ${path}: ${detail}.`,
  }, {
    cause: error,
    hint: {
      en: "Check the folder's permissions and free space, or name another folder in TELETYPE_MCP_DATA_DIR.",
      ru: "Проверьте права на папку и свободное место или укажите другую папку в TELETYPE_MCP_DATA_DIR.",
    },
  });
}

// SQLite gives its journals the mode of this file. An existing file is never opened here: closing any descriptor of
// it would drop the locks of this process's other connections.
function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if ((error as { code?: string }).code !== "EEXIST") throw error;
  }
}

function setUp(database: DatabaseSync, path: string, { version, schema }: SqliteFormat): void {
  const storedVersion = (): number => Number(database.prepare("PRAGMA user_version").get()?.user_version);
  if (storedVersion() === 0) {
    database.exec("BEGIN IMMEDIATE");
    if (storedVersion() === 0) database.exec(`${schema}; PRAGMA user_version = ${version}`);
    database.exec("COMMIT");
  }
  const found = storedVersion();
  if (found === version) return;
  throw new StoreUnavailableError({
    en: `The data file ${path} has format ${found}, and this version of teletype-mcp reads format ${version}.`,
    ru: `Файл данных ${path} имеет формат ${found}, а эта версия teletype-mcp читает формат ${version}.`,
  }, {
    hint: {
      en: "Update teletype-mcp, or name another folder in TELETYPE_MCP_DATA_DIR. The file was not changed.",
      ru: "Обновите teletype-mcp или укажите другую папку в TELETYPE_MCP_DATA_DIR. Файл не изменён.",
    },
  });
}

// This one statement ignores the busy timeout when two processes run it at the same moment.
function enableWal(database: DatabaseSync): void {
  const deadline = performance.now() + BUSY_TIMEOUT_MS;
  while (true) {
    try {
      return database.exec("PRAGMA journal_mode = WAL");
    } catch (error) {
      if (!String(error).includes("locked") || performance.now() > deadline) throw error;
    }
  }
}
