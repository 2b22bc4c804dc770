import { homedir } from "node:os";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { isTypoOf, suggest } from "../text/nearest.ts";
import { quote, shorten } from "../text/quote.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

const YES = ["true", "1", "yes", "on"];
const NO = ["false", "0", "no", "off"];

/** Never for a secret: the value is shown. */
export function badSetting(name: string, value: string, rule: Prose): ExplainedError {
  const typed = quote(shorten(value, 100));
  return new ExplainedError({
    en: `${name} cannot be ${typed}. ${rule.en}`,
    ru: `Недопустимое значение ${name}: ${typed}. ${rule.ru}`,
  });
}

/** `docker --env-file` and Windows's `set` leave the quotes in a value. */
export function unquoted(typed: string): string {
  return typed.trim().replace(/^(["'])([^"']*)\1$/, "$2").trim();
}

const ownPart = (name: string): string => name.toLowerCase().replace(/^teletype_(mcp_)?|_/g, "");

/** Named settings, each read strictly. Empty means unset, and a value that breaks its rule throws. */
export class Variables {
  readonly #env: Environment;
  readonly #ours: string[];

  constructor(env: Environment) {
    this.#env = env;
    this.#ours = Object.keys(env).filter((name) => /^teletype_/i.test(name));
  }

  text(name: string): string | undefined {
    const value = unquoted(this.#env[name] ?? "");
    if (value) return value;
    // Ignored, TELETYPE_MCP_READONLY would leave the writes on.
    const typo = name.startsWith("TELETYPE_MCP_") &&
      this.#ours.find((typed) => typed !== name && isTypoOf(ownPart(typed), ownPart(name)) && this.#env[typed]);
    if (!typo) return undefined;
    throw new ExplainedError({
      en: `There is no setting ${quote(typo)}. Did you mean ${name}?`,
      ru: `Нет настройки ${quote(typo)}. Возможно, имелась в виду ${name}?`,
    });
  }

  list(name: string): string[] {
    return this.text(name)?.split(",").map(unquoted).filter(Boolean) ?? [];
  }

  flag(name: string): boolean {
    const value = this.text(name);
    if (value === undefined || NO.includes(value.toLowerCase())) return false;
    if (YES.includes(value.toLowerCase())) return true;
    throw badSetting(name, value, { en: "Write true or false.", ru: "Укажите true или false." });
  }

  integer(name: string, fallback: number, { min = 1, max = 2 ** 31 - 1 }: { min?: number; max?: number } = {}): number {
    const value = this.text(name);
    if (value === undefined) return fallback;
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw badSetting(name, value, {
      en: `Write a whole number from ${min} to ${max}.`,
      ru: `Укажите целое число от ${min} до ${max}.`,
    });
  }

  choice<T extends string>(name: string, known: readonly T[]): T | undefined {
    const value = this.text(name);
    return value === undefined ? undefined : oneOf(name, value, known);
  }

  choices<T extends string>(name: string, known: readonly T[]): T[] {
    return [...new Set(this.list(name).map((value) => oneOf(name, value, known)))];
  }

  /** Requires `other` once `name` is in use. */
  needed(other: string, name: string): string {
    const value = this.text(other);
    if (value !== undefined) return value;
    throw new ExplainedError({ en: `${name} needs ${other}.`, ru: `Для ${name} нужно задать ${other}.` });
  }
}

function oneOf<T extends string>(name: string, value: string, known: readonly T[]): T {
  const match = known.find((candidate) => candidate === value.toLowerCase());
  if (match) return match;
  throw badSetting(name, value, suggest(value, known));
}

/** A desktop client passes variables with no shell in between, so nothing else expands a leading `~`. */
export function localPath(name: string, typed: string): string {
  if (/^\$\w|\$\{|%\w+%/.test(typed)) {
    throw badSetting(name, typed, {
      en: "Nothing has filled in the variable in it. Write the whole path, or begin it with ~.",
      ru: "Переменная в нём не подставлена. Укажите путь целиком или начните его с ~.",
    });
  }
  return typed.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** An http(s) URL without credentials, query or fragment. The value is not echoed, as it may hold a secret. */
export function webUrl(name: string, value: string, { path }: { path: boolean }): URL {
  const url = URL.parse(value);
  const plain = url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search && !url.hash;
  if (plain && (path || url.pathname === "/")) return url;
  const noPath = path ? { en: "", ru: "" } : { en: "path, ", ru: "пути, " };
  throw new ExplainedError({
    en: `${name} must be an http or https URL without ${noPath.en}credentials, query or fragment.`,
    ru: `В ${name} нужен адрес http или https без ${noPath.ru}логина, параметров и фрагмента.`,
  });
}
