import { parseArgs } from "node:util";
import type { Environment } from "../config/mod.ts";
import { webUrl } from "../config/variables.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { suggest } from "../text/nearest.ts";
import { quote } from "../text/quote.ts";
import type { Flag, Invocation } from "./command.ts";

export const TRANSPORT_FLAGS: Record<string, Flag> = {
  "stdio": { short: "s", help: { en: "Speak MCP on stdin and stdout", ru: "MCP через stdin и stdout" } },
  "http": { help: { en: "Speak MCP over HTTP (the default)", ru: "MCP по HTTP (по умолчанию)" } },
  "port": { short: "p", value: "N", help: { en: "Port, default 4311", ru: "Порт, по умолчанию 4311" } },
  "host": { value: "H", help: { en: "Address, default 127.0.0.1", ru: "Адрес, по умолчанию 127.0.0.1" } },
};

export const ACCESS_FLAGS: Record<string, Flag> = {
  "read-only": { help: { en: "Remove the tools that write", ru: "Убрать инструменты записи" } },
  "toolsets": { value: "A,B", help: { en: "Serve only these toolsets", ru: "Оставить только эти наборы" } },
  "text-only": { help: { en: "Return results as text alone", ru: "Возвращать только текст" } },
};

/** Every command takes these. */
export const COMMON_FLAGS: Record<string, Flag> = {
  "demo": { help: { en: "Use the built-in fake project", ru: "Работать со встроенным учебным проектом" } },
  "help": { short: "h", help: { en: "Show this help", ru: "Показать эту справку" } },
  "version": { short: "v", help: { en: "Show the version", ru: "Показать версию" } },
};

const VARIABLE_OF: Record<string, string> = {
  "port": "PORT",
  "host": "HOST",
  "read-only": "TELETYPE_MCP_READ_ONLY",
  "toolsets": "TELETYPE_MCP_TOOLSETS",
  "text-only": "TELETYPE_MCP_TEXT_ONLY",
};

export interface Arguments {
  positionals: string[];
  flags: Record<string, string | true>;
  /** What the flags say in place of the environment. */
  overrides: Environment;
  /** The first flag that is unknown or misused. */
  mistake?: ExplainedError;
}

/** The MCP address that `--url` names, with or without its path. */
export function serverUrl({ url }: Invocation["flags"]): string | undefined {
  if (typeof url !== "string") return undefined;
  const address = webUrl("--url", url.trim(), { path: true });
  if (address.pathname === "/") address.pathname = "/mcp";
  return address.href;
}

function mistakeIn(
  typed: string,
  value: string | undefined,
  flag: Flag | undefined,
  known: string[],
): ExplainedError | undefined {
  if (!flag) {
    const hint = suggest(typed, known.map((name) => `--${name}`));
    return new ExplainedError({ en: `There is no flag ${quote(typed)}.`, ru: `Нет флага ${quote(typed)}.` }, { hint });
  }
  if (flag.value && (!value?.trim() || value.startsWith("--"))) {
    return new ExplainedError({ en: `${typed} needs a value.`, ru: `Флагу ${typed} нужно значение.` });
  }
  if (!flag.value && value !== undefined) {
    return new ExplainedError({ en: `${typed} takes no value.`, ru: `Флаг ${typed} пишется без значения.` });
  }
}

export function readFlags(args: string[], known: Record<string, Flag>): Arguments {
  const options = Object.fromEntries(
    Object.entries(known).map(([name, { value, short }]) => [
      name,
      { type: value ? "string" as const : "boolean" as const, ...short && { short } },
    ]),
  );
  // Not strict, so that the mistakes are worded here, in the user's language.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const flags: Arguments["flags"] = {};
  const overrides: Record<string, string> = {};
  let mistake: ExplainedError | undefined;
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value } = token;
    mistake ??= mistakeIn(rawName, value, Object.hasOwn(known, name) ? known[name] : undefined, Object.keys(known));
    flags[name] = value ?? true;
    if (name === "stdio" || name === "http") overrides.TRANSPORT = name;
    else if (Object.hasOwn(VARIABLE_OF, name)) overrides[VARIABLE_OF[name]] = value ?? "true";
  }
  return { positionals, flags, overrides, mistake };
}
