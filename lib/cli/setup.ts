import { Buffer, isUtf8 } from "node:buffer";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Environment, readConfig } from "../config/mod.ts";
import { webUrl } from "../config/variables.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { UnreadableFile, withEntry } from "../mcp_clients/edit.ts";
import {
  type Entry,
  entryFor,
  type Folders,
  type McpClient,
  TOKEN_PLACEHOLDER,
  type Wishes,
} from "../mcp_clients/entry.ts";
import { limitsIn, mergeEntries } from "../mcp_clients/merge.ts";
import { snippetOf } from "../mcp_clients/snippet.ts";
import { MCP_CLIENTS } from "../mcp_clients/table.ts";
import { suggest } from "../text/nearest.ts";
import { quote } from "../text/quote.ts";
import { type Command, type Invocation, requireToken } from "./command.ts";
import { ACCESS_FLAGS } from "./flags.ts";
import { ownCommand } from "./launch.ts";

type KnownClient = McpClient & Required<Pick<McpClient, "setup">>;

const KNOWN = MCP_CLIENTS.filter((client): client is KnownClient => client.setup !== undefined);

/** Many clients pass a server none of the shell's variables, so these go into the entry if they are set now. */
const CARRIED = ["LOCALE", "TIMEZONE", "WORKING_HOURS", "SLA_MINUTES", "DATA_DIR", "KEEP_HISTORY"]
  .map((name) => `TELETYPE_MCP_${name}`);

export function foldersOf(env: Environment, os: Folders["os"] = Deno.build.os): Folders {
  const home = (os === "windows" ? env.USERPROFILE : env.HOME) || homedir();
  const xdgConfig = env.XDG_CONFIG_HOME || join(home, ".config");
  const native: Partial<Record<Folders["os"], string>> = {
    windows: env.APPDATA || join(home, "AppData", "Roaming"),
    darwin: join(home, "Library", "Application Support"),
  };
  const [codexHome, claudeHome] = [env.CODEX_HOME || join(home, ".codex"), env.CLAUDE_CONFIG_DIR || home];
  return { os, home, xdgConfig, appConfig: native[os] ?? xdgConfig, codexHome, claudeHome };
}

function clientNamed(typed: string): KnownClient {
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, "");
  const client = KNOWN.find(({ name, setup }) => [name, setup.id].map(letters).includes(letters(typed)));
  if (client) return client;
  throw new ExplainedError({
    en: `setup knows no client ${quote(typed)}.`,
    ru: `setup не знает клиента ${quote(typed)}.`,
  }, {
    hint: suggest(typed, KNOWN.map(({ setup }) => setup.id)),
  });
}

function fileOf({ name, setup }: KnownClient, { flags, env }: Invocation): string {
  const parts = flags.project ? setup.projectFile : setup.userFile(foldersOf(env));
  if (!parts) {
    throw new ExplainedError({
      en: `${name} is set up for the user, not for a project. Leave out --project.`,
      ru: `${name} настраивается для пользователя, а не для проекта. Уберите --project.`,
    });
  }
  const path = resolve(...parts);
  return existsSync(`${path}c`) ? `${path}c` : path;
}

function wishesOf({ flags, env }: Invocation): Wishes {
  const { token, access } = readConfig(env);
  const url = typeof flags.url === "string" ? webUrl("--url", flags.url.trim(), { path: true }) : undefined;
  if (url?.pathname === "/") url.pathname = "/mcp";
  return {
    server: url?.href ?? [...ownCommand(), ...flags.demo ? ["--demo"] : []],
    token: flags.demo ? null : flags.print ? undefined : token,
    readOnly: access.readOnly,
    toolsets: env.TELETYPE_MCP_TOOLSETS?.trim() ? access.toolsets.join(",") : undefined,
    textOnly: access.textOnly,
    settings: Object.fromEntries(CARRIED.flatMap((name) => env[name]?.trim() ? [[name, env[name].trim()]] : [])),
  };
}

function entryOf(client: McpClient, wishes: Wishes, old: Entry = {}): Entry {
  const limits = limitsIn(old);
  const readOnly = wishes.readOnly || limits.readOnly;
  const entry = entryFor(client, { ...wishes, readOnly, toolsets: wishes.toolsets ?? limits.toolsets });
  if (entry) return mergeEntries(old, entry, client.tokenReference ?? TOKEN_PLACEHOLDER);
  throw new ExplainedError({
    en: `${client.name}'s file cannot name a URL. Leave out --url, or add the server as a connector, with OAuth on.`,
    ru: `В файле ${client.name} нельзя указать URL. Уберите --url или добавьте сервер как коннектор, включив OAuth.`,
  });
}

/** Whole or not at all, through a link if the file is one, and owner-only if it holds the token. */
function save(path: string, text: string, holdsToken: boolean): void {
  const present = existsSync(path);
  const target = present ? realpathSync(path) : path;
  const draft = `${target}.${crypto.randomUUID()}`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, text, { mode: holdsToken ? 0o600 : present ? statSync(target).mode : 0o644 });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

function install(client: KnownClient, path: string, invocation: Invocation): boolean {
  const wishes = wishesOf(invocation);
  try {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    if (!isUtf8(bytes)) throw new UnreadableFile("it is not UTF-8");
    const saved = bytes.toString();
    const edited = withEntry(client, saved, (old) => {
      const entry = entryOf(client, wishes, old);
      if (JSON.stringify(entry).includes(TOKEN_PLACEHOLDER)) requireToken(readConfig(invocation.env));
      return entry;
    });
    if (edited !== saved) save(path, edited, typeof wishes.token === "string" && !client.tokenReference);
    return edited !== saved;
  } catch (error) {
    if (!(error instanceof UnreadableFile || error instanceof Error && "code" in error)) throw error;
    throw new ExplainedError({
      en: `${path} was not changed (${error.message}). Fix it, or add the entry by hand: --print shows it.`,
      ru: `Файл ${path} не изменён (${error.message}). Исправьте его или добавьте запись вручную: её покажет --print.`,
    });
  }
}

export const command: Command = {
  operands: ["[CLIENT]"],
  flags: {
    ...ACCESS_FLAGS,
    url: { value: "URL", help: { en: "Connect to a running server", ru: "Подключить к работающему серверу" } },
    project: { help: { en: "Write this folder's file, not the user's", ru: "Записать в файл этой папки" } },
    print: { help: { en: "Only show the entry", ru: "Только показать запись" } },
  },
  run(invocation) {
    const { operands: [typed], flags, say, out, err } = invocation;
    if (typed === undefined) {
      out(say({ en: "Run `teletype-mcp setup CLIENT` with one of:", ru: "Запустите `teletype-mcp setup CLIENT`:" }));
      for (const { setup } of KNOWN) {
        out(`  ${setup.id.padEnd(15)} ${resolve(...setup.userFile(foldersOf(invocation.env)))}`);
      }
      return Promise.resolve(0);
    }
    const client = clientNamed(typed);
    const path = fileOf(client, invocation);
    if (flags.print) {
      out(snippetOf(client, entryOf(client, wishesOf(invocation))));
      err(say({ en: `This goes in ${path}.`, ru: `Эта запись для файла ${path}.` }));
      return Promise.resolve(0);
    }
    out(say(
      install(client, path, invocation)
        ? { en: `Saved ${path}. Restart ${client.name}.`, ru: `Сохранён ${path}. Перезапустите ${client.name}.` }
        : { en: `${path} is already set up.`, ru: `${path} уже настроен.` },
    ));
    if (client.tokenReference && !client.input && !flags.demo) {
      out(say({
        en: `${client.name} takes the token from TELETYPE_API_TOKEN, so set that where you start it.`,
        ru: `${client.name} берёт токен из TELETYPE_API_TOKEN: задайте переменную там, где его запускаете.`,
      }));
    }
    return Promise.resolve(0);
  },
};
