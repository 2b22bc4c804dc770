import process from "node:process";
import type { Clock } from "../clock.ts";
import type { Config } from "../config/mod.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { type Prose, sentences } from "../i18n/prose.ts";
import { UNLISTED } from "../mirror/coverage.ts";
import { deleteHistory, historyPath, historyPaths } from "../mirror/files.ts";
import { createMirrors, type Mirrors } from "../mirror/mod.ts";
import { type TeletypeApi, TeletypeError } from "../teletype/mod.ts";
import { type Command, type Invocation, requireToken } from "./command.ts";

const BAR_WIDTH = 30;
const GOES_ON: Prose = {
  en: "What was copied is kept: run `teletype-mcp sync` again to go on.",
  ru: "Скопированное сохранено: чтобы продолжить, снова выполните `teletype-mcp sync`.",
};

/** One line that redraws itself on a terminal, and a line for each tenth anywhere else. */
function progressBar({ err }: Invocation): { draw(done: number, total?: number): void; end(): void } {
  const redraws = process.stderr.isTTY;
  let shown = -1;
  return {
    draw(done, total): void {
      if (!total) return;
      const share = Math.min(1, done / total);
      const step = Math.floor(share * (redraws ? 1000 : 10));
      if (step === shown) return;
      shown = step;
      const bar = "#".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
      const line = `[${bar}] ${Math.floor(share * 100)}% ${Math.min(done, total)}/${total}`;
      if (redraws) process.stderr.write(`\r${line}\x1b[K`);
      else err(line);
    },
    end: () => void (redraws && shown >= 0 && process.stderr.write("\n")),
  };
}

async function copy(invocation: Invocation, mirrors: Mirrors, api: TeletypeApi): Promise<number> {
  const { flags, say, out, err, interrupted } = invocation;
  const bar = progressBar(invocation);
  const result = await mirrors.sync(api, { full: flags.full === true, onProgress: bar.draw }).catch((error) => {
    if (!interrupted.aborted) throw error;
  }).finally(bar.end);
  if (!result) {
    err(`${say({ en: "Stopped.", ru: "Остановлено." })} ${say(GOES_ON)}`);
    return 130;
  }
  const { messages, total, path, gap, untracedDeletions: deleted } = result;
  if (gap) {
    const count = {
      en: `Copied ${messages} of ${total} messages.`,
      ru: `Скопировано сообщений: ${messages} из ${total}.`,
    };
    err(say(sentences(count, gap.cause, gap === UNLISTED ? gap.hint : GOES_ON)));
    return 1;
  }
  out(say({
    en: `The copy is up to date: ${messages} messages in ${path}`,
    ru: `Копия актуальна, сообщений: ${messages}. Файл: ${path}`,
  }));
  if (deleted > 0) {
    out(say({
      en: `Of them, deleted in Teletype since: ${deleted}. \`teletype-mcp sync --full\` removes those.`,
      ru: `Из них уже удалено в Teletype: ${deleted}. Их уберёт \`teletype-mcp sync --full\`.`,
    }));
  }
  return 0;
}

/** Shows the command at work. The demo project is made anew at each start, so its copy cannot be kept. */
async function copyDemo(invocation: Invocation, clock: Clock, api: TeletypeApi): Promise<number> {
  const dataDir = await Deno.makeTempDir();
  try {
    return await copy(invocation, createMirrors({ clock, dataDir }), api);
  } finally {
    await Deno.remove(dataDir, { recursive: true });
    invocation.out(invocation.say({ en: "The demo's copy is not kept.", ru: "Копия демо-проекта не сохраняется." }));
  }
}

async function ownCopy(dataDir: string, api: TeletypeApi): Promise<string> {
  try {
    return historyPath(dataDir, (await api.project()).id);
  } catch (error) {
    if (!(error instanceof TeletypeError)) throw error;
    const cause = {
      en: "It is not known which copy is this project's.",
      ru: "Неизвестно, какая копия относится к проекту.",
    };
    throw new ExplainedError(sentences(error.prose, cause), {
      hint: {
        en: "`teletype-mcp sync --delete --all` removes every project's copy, and needs no token.",
        ru: "`teletype-mcp sync --delete --all` удалит копии всех проектов; токен для этого не нужен.",
      },
    });
  }
}

async function remove({ flags, say, out }: Invocation, config: Config, connect: () => TeletypeApi): Promise<number> {
  const { dataDir, keepHistory } = config;
  const all = dataDir === undefined ? [] : historyPaths(dataDir);
  const chosen = flags.all || all.length === 0 ? all : [await ownCopy(dataDir!, connect())];
  const removed = chosen.filter(deleteHistory);
  for (const path of removed) out(say({ en: `Removed ${path}`, ru: `Удалён файл ${path}` }));
  if (removed.length === 0) out(say({ en: "There is no copy to remove.", ru: "Удалять нечего: копии нет." }));
  if (keepHistory) {
    out(say({
      en: "TELETYPE_MCP_KEEP_HISTORY is on, so the server will make a new copy.",
      ru: "Включён TELETYPE_MCP_KEEP_HISTORY, поэтому сервер создаст копию заново.",
    }));
  }
  return 0;
}

export const command: Command = {
  flags: {
    full: {
      help: {
        en: "Read everything again, to find old edits and deletions",
        ru: "Перечитать всё, чтобы учесть давние правки и удаления",
      },
    },
    delete: { help: { en: "Remove this project's copy", ru: "Удалить копию этого проекта" } },
    all: { help: { en: "With --delete: every project's copy", ru: "Вместе с --delete: копии всех проектов" } },
  },
  async run(invocation): Promise<number> {
    const { flags } = invocation;
    if (flags.delete ? flags.full : flags.all) {
      throw new ExplainedError({
        en: "--all goes only with --delete, and --full only without it.",
        ru: "--all указывается только вместе с --delete, а --full — только без него.",
      });
    }
    const { config, teletype, mirrors, observer, clock } = (await invocation.openApp()).runtime;
    const connect = (): TeletypeApi =>
      teletype.forCall(requireToken(config), { signal: invocation.interrupted, timeLeft: () => Infinity, observer });
    if (flags.delete) return await remove(invocation, config, connect);
    return await (flags.demo ? copyDemo(invocation, clock, connect()) : copy(invocation, mirrors, connect()));
  },
};
