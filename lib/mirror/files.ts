import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ExplainedError } from "../i18n/explained_error.ts";
import { StoreUnavailableError } from "../store/store.ts";
import { sha256 } from "../text/digest.ts";

function folderIn(dataDir: string): string {
  return join(dataDir, "history");
}

/** A copy belongs to the project, so a new token keeps it. Only Teletype's answer to a token may supply the id. */
export function historyPath(dataDir: string, projectId: string): string {
  return join(folderIn(dataDir), `${sha256(projectId).slice(0, 32)}.sqlite`);
}

export function historyPaths(dataDir: string): string[] {
  const folder = folderIn(dataDir);
  if (!existsSync(folder)) return [];
  return readdirSync(folder).filter((name) => name.endsWith(".sqlite")).map((name) => join(folder, name));
}

/** Tells whether there was a copy. */
export function deleteHistory(path: string): boolean {
  const existed = existsSync(path);
  for (const suffix of ["-wal", "-shm", ""]) rmSync(path + suffix, { force: true });
  return existed;
}

/** Explains a failure of the file. Any other error is given back as it is. */
export function explainFileFailure(path: string, thrown: unknown): unknown {
  const error = thrown instanceof StoreUnavailableError ? thrown.cause : thrown;
  if (!(error instanceof Error)) return thrown;
  if (!(error instanceof SyntaxError) && (error as { code?: string }).code !== "ERR_SQLITE_ERROR") return thrown;
  if (/full|disk I\/O|readonly|unable to open|locked/.test(error.message)) {
    return new ExplainedError({
      en: `The copy of the history in ${path} cannot be written: ${error.message}.`,
      ru: `Не удаётся записать копию истории в ${path}: ${error.message}.`,
    }, {
      hint: {
        en: "Check the disk's free space and the folder's permissions, then try again: what was copied is kept. " +
          "`teletype-mcp sync --delete` removes the copy.",
        ru: "Проверьте свободное место на диске и права на папку, затем повторите: уже скопированное сохранено. " +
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
