import { homedir } from "node:os";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import { suggest } from "../text/nearest.ts";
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

/** Named settings, each read strictly. Empty means unset, and a value that breaks its rule throws. */
export class Variables {
  readonly #env: Environment;

  constructor(env: Environment) {
    this.#env = env;
  }

  text(name: string): string | undefined {
    return this.#env[name]?.trim() || undefined;
  }

  list(name: string): string[] {
    return this.text(name)?.split(",").map((item) => item.trim()).filter(Boolean) ?? [];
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
export function localPath(typed: string): string {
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
