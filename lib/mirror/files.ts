import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ExplainedError } from "../i18n/explained_error.ts";
import { StoreUnavailableError } from "../store/store.ts";
import { sha256 } from "../text/digest.ts";

/** SQLite's words for a file whose content is wrong. Its other failures leave the file as good as it was. */
const DAMAGE = /malformed|not a database|corrupt|no such (table|column|index)|vtable constructor|fts5|file format/i;

function folderIn(dataDir: string): string {
  return join(dataDir, "history");
}

function codeOf(error: unknown): string | undefined {
  return (error as { code?: string }).code;
}

/** A copy belongs to the project, so a new token keeps it. Only Teletype's answer to a token may supply the id. */
export function historyPath(dataDir: string, projectId: string): string {
  return join(folderIn(dataDir), `${sha256(projectId).slice(0, 32)}.sqlite`);
}

/** A folder that cannot be read may hold copies, and must not pass for an empty one. */
export function historyPaths(dataDir: string): string[] {
  const folder = folderIn(dataDir);
  try {
    return readdirSync(folder).filter((name) => name.endsWith(".sqlite")).map((name) => join(folder, name));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    const { message } = error as Error;
    throw new ExplainedError({
      en: `The folder ${folder}, which holds the copies of the history, cannot be read: ${message}.`,
      ru: `Не удаётся прочитать папку ${folder} с копиями истории: ${message}.`,
    }, {
      cause: error,
      hint: {
        en: "Check its owner and permissions, or name another folder in TELETYPE_MCP_DATA_DIR.",
        ru: "Проверьте её владельца и права или укажите другую папку в TELETYPE_MCP_DATA_DIR.",
      },
    });
  }
}

/** A server that may not even enter the data folder works from memory. */
export function hasHistory(dataDir: string): boolean {
  return existsSync(folderIn(dataDir)) && historyPaths(dataDir).length > 0;
}

/** Tells whether there was a copy. */
export function deleteHistory(path: string): boolean {
  const existed = existsSync(path);
  try {
    // The main file goes last: it is what a second attempt looks for, and its journal holds messages too.
    for (const suffix of ["-shm", "-wal", ""]) rmSync(path + suffix, { force: true });
  } catch (error) {
    const { message } = error as Error;
    throw new ExplainedError({
      en: `The copy of the history in ${path} was not removed: ${message}.`,
      ru: `Копия истории в ${path} не удалена: ${message}.`,
    }, {
      cause: error,
      hint: {
        en: "Stop any server or sync that is using it, check the folder's permissions, then try again.",
        ru: "Остановите сервер или sync, которые с ней работают, проверьте права на папку и повторите.",
      },
    });
  }
  return existed;
}

/** Explains a failure of the file. Any other error is given back as it is. */
export function explainFileFailure(path: string, thrown: unknown): unknown {
  const error = thrown instanceof StoreUnavailableError ? thrown.cause : thrown;
  if (!(error instanceof Error)) return thrown;
  if (!(error instanceof SyntaxError) && codeOf(error) !== "ERR_SQLITE_ERROR") return thrown;
  if (!(error instanceof SyntaxError) && !DAMAGE.test(error.message.replaceAll(path, ""))) {
    return new ExplainedError({
      en: `The copy of the history in ${path} cannot be read or written: ${error.message}.`,
      ru: `Не удаётся прочитать или записать копию истории в ${path}: ${error.message}.`,
    }, {
      hint: {
        en:
          "Check the disk's free space and the permissions of the file and its folder, then try again: what was copied is kept. " +
          "`teletype-mcp sync --delete` removes the copy.",
        ru:
          "Проверьте свободное место на диске и права на файл и папку, затем повторите: уже скопированное сохранено. " +
          "Удалить копию: `teletype-mcp sync --delete`.",
      },
    });
  }
  return new ExplainedError({
    en: `The copy of the history in ${path} is damaged.`,
    ru: `Копия истории в ${path} повреждена.`,
  }, {
    cause: error,
    hint: {
      en: "Run `teletype-mcp sync --delete`, then `teletype-mcp sync`. Nothing in Teletype is affected.",
      ru: "Выполните `teletype-mcp sync --delete`, затем `teletype-mcp sync`. Данные в Teletype не затронуты.",
    },
  });
}
