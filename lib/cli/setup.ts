import { Buffer, isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { readConfig } from "../config/mod.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { UnreadableFile, withEntry } from "../mcp_clients/edit.ts";
import {
  type Entry,
  entryFor,
  type McpClient,
  referenceTo,
  TOKEN_PLACEHOLDER,
  TOKEN_VARIABLE,
  type Wishes,
} from "../mcp_clients/entry.ts";
import { mergeEntries, wishesIn } from "../mcp_clients/merge.ts";
import { snippetOf } from "../mcp_clients/snippet.ts";
import { MCP_CLIENTS } from "../mcp_clients/table.ts";
import { suggest } from "../text/nearest.ts";
import { quote } from "../text/quote.ts";
import { type Command, type Invocation, requireToken } from "./command.ts";
import { ACCESS_FLAGS, serverUrl } from "./flags.ts";
import { ownCommand } from "./launch.ts";
import { filesOf, save } from "./setup/files.ts";
import { rivalEntries } from "./setup/rivals.ts";
import { settingsIn } from "./setup/settings.ts";
import { definitions } from "./table.ts";

type KnownClient = McpClient & Required<Pick<McpClient, "setup">>;

const KNOWN = MCP_CLIENTS.filter((client): client is KnownClient => client.setup !== undefined);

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

function fileOf(client: KnownClient, { flags, env }: Invocation): string {
  const path = filesOf(client.setup, env)[flags.project ? "project" : "user"];
  if (path) return path;
  throw new ExplainedError({
    en: `${client.name} is set up for the user, not for a project. Leave out --project.`,
    ru: `${client.name} настраивается для пользователя, а не для проекта. Уберите --project.`,
  });
}

function wishesOf({ flags, env }: Invocation): Wishes {
  const { token, access } = readConfig(env);
  const { settings, secrets } = settingsIn(env);
  const masked = Object.fromEntries(Object.keys(secrets).map((name) => [name, `YOUR_${name}`]));
  return {
    server: serverUrl(flags) ?? [...ownCommand(), ...flags.demo ? ["--demo"] : []],
    token: flags.demo ? null : flags.print ? undefined : token,
    readOnly: access.readOnly,
    toolsets: env.TELETYPE_MCP_TOOLSETS?.trim() ? access.toolsets.join(",") : undefined,
    textOnly: access.textOnly,
    settings,
    secrets: flags.demo ? {} : flags.print ? masked : secrets,
  };
}

function secretNames({ server, token, secrets = {} }: Wishes): string[] {
  return [...token === null ? [] : [TOKEN_VARIABLE], ...Array.isArray(server) ? Object.keys(secrets) : []];
}

function entryOf(client: McpClient, wishes: Wishes, old: Entry = {}): Entry {
  const earlier = wishesIn(old);
  const entry = entryFor(client, {
    ...wishes,
    pastedToken: earlier.pastedToken,
    readOnly: wishes.readOnly || earlier.readOnly,
    textOnly: wishes.textOnly || earlier.textOnly,
    toolsets: wishes.toolsets ?? earlier.toolsets,
  });
  const standIns = secretNames(wishes).map((name) => referenceTo(name, client) ?? TOKEN_PLACEHOLDER);
  if (entry) return mergeEntries(old, entry, standIns);
  throw new ExplainedError({
    en: `${client.name}'s file cannot name a URL. Leave out --url, or add the server as a connector, with OAuth on.`,
    ru: `В файле ${client.name} нельзя указать URL. Уберите --url или добавьте сервер как коннектор, включив OAuth.`,
  });
}

function install(
  client: KnownClient,
  path: string,
  wishes: Wishes,
  { env }: Invocation,
): { changed: boolean; entry: Entry } {
  let entry: Entry = {};
  try {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    if (!isUtf8(bytes)) throw new UnreadableFile("it is not UTF-8");
    const saved = bytes.toString();
    const edited = withEntry(client, saved, (old) => {
      entry = entryOf(client, wishes, old);
      if (JSON.stringify(entry).includes(TOKEN_PLACEHOLDER)) requireToken(readConfig(env));
      return entry;
    });
    if (edited !== saved) save(path, edited, wishes.token !== null && !client.tokenReference);
    return { changed: edited !== saved, entry };
  } catch (error) {
    if (!(error instanceof UnreadableFile || error instanceof Error && "code" in error)) throw error;
    throw new ExplainedError({
      en: `${path} was not changed (${error.message}). Fix it, or add the entry by hand: --print shows it.`,
      ru: `Файл ${path} не изменён (${error.message}). Исправьте его или добавьте запись вручную: её покажет --print.`,
    });
  }
}

/** What the user has yet to do, and what was done unasked. */
function notesOn(client: McpClient, wishes: Wishes, entry: Entry): Prose[] {
  const notes: Prose[] = [];
  const carried = Object.keys({ ...wishes.settings, ...wishes.secrets }).join(", ");
  if (carried) {
    notes.push(
      Array.isArray(wishes.server)
        ? {
          en: `The entry has these settings from your shell: ${carried}.`,
          ru: `В запись перенесены настройки: ${carried}.`,
        }
        : {
          en: `The server at --url has its own settings, so these have no effect: ${carried}.`,
          ru: `У сервера по адресу --url свои настройки, поэтому эти не действуют: ${carried}.`,
        },
    );
  }
  const inherited = secretNames(wishes).filter((name) => {
    const reference = referenceTo(name, client);
    // A key of the same name is followed by a colon.
    return reference?.includes(name) && JSON.stringify(entry).replaceAll(`"${name}":`, "").includes(reference);
  }).join(", ");
  if (inherited) {
    notes.push({
      en: `${client.name} reads these from its environment, so set them where you start it: ${inherited}.`,
      ru: `${client.name} берёт эти переменные из окружения, задайте их там, где его запускаете: ${inherited}.`,
    });
  }
  return notes;
}

export const command: Command = {
  operands: ["[CLIENT]"],
  flags: {
    ...ACCESS_FLAGS,
    url: { value: "URL", help: { en: "Connect to a running server", ru: "Подключить к работающему серверу" } },
    project: { help: { en: "Write this folder's file, not the user's", ru: "Записать в файл этой папки" } },
    print: { help: { en: "Only show the entry", ru: "Только показать запись" } },
  },
  run(invocation): Promise<number> {
    const { operands: [typed], flags, say, out, err } = invocation;
    if (typed === undefined) {
      out(say({ en: "Run `teletype-mcp setup CLIENT` with one of:", ru: "Запустите `teletype-mcp setup CLIENT`:" }));
      const offered = KNOWN.filter(({ setup }) => !flags.project || setup.projectFile);
      out(definitions(offered.map((client) => [client.setup.id, fileOf(client, invocation)])));
      return Promise.resolve(0);
    }
    const client = clientNamed(typed);
    const path = fileOf(client, invocation);
    const wishes = wishesOf(invocation);
    if (flags.print) {
      out(snippetOf(client, entryOf(client, wishes)));
      err(say({ en: `This goes in ${path}.`, ru: `Эта запись для файла ${path}.` }));
      return Promise.resolve(0);
    }
    const { changed, entry } = install(client, path, wishes, invocation);
    out(say(
      changed
        ? { en: `Saved ${path}. Restart ${client.name}.`, ru: `Сохранён ${path}. Перезапустите ${client.name}.` }
        : { en: `${path} is already set up.`, ru: `${path} уже настроен.` },
    ));
    const { user, project } = filesOf(client.setup, invocation.env);
    const rivals = rivalEntries(client, user, flags.project ? undefined : project);
    for (const note of [...notesOn(client, wishes, entry), ...rivals]) out(say(note));
    return Promise.resolve(0);
  },
};
