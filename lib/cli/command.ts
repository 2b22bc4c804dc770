import type { App, AppOptions } from "../app/mod.ts";
import type { Config, Environment } from "../config/mod.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Locale, Prose, Say } from "../i18n/prose.ts";

export interface Flag {
  /** The value's name in the help. A flag without one is a switch. */
  value?: string;
  short?: string;
  help: Prose;
}

export interface Terminal {
  /** A line of the command's result, on stdout. */
  out(line: string): void;
  /** A line of progress or diagnosis, on stderr. */
  err(line: string): void;
}

export interface Invocation extends Terminal {
  /** What follows the command's name. */
  operands: string[];
  /** A switch that was given is `true`. */
  flags: Readonly<Record<string, string | true | undefined>>;
  /** The environment with the flags laid over it. */
  env: Environment;
  say: Say;
  /** Aborts on Ctrl-C or SIGTERM. Reading it takes over those signals, so the command must then stop by itself. */
  readonly interrupted: AbortSignal;
  /** The server on the configured project, or on the fake one with `--demo`. It is closed when the command ends. */
  openApp(options?: Partial<AppOptions>): Promise<App>;
}

/** Each command's file exports one, as `command`. */
export interface Command {
  /** Its operands, as the help shows them. */
  operands?: string[];
  flags?: Record<string, Flag>;
  /** The help for one operand, in place of the command's. */
  explain?(operand: string, locale: Locale): string;
  /** Resolves to the exit code. An `ExplainedError` is printed, and exits with 1. */
  run(invocation: Invocation): Promise<number>;
}

export function requireToken({ token }: Config): string {
  if (token !== undefined) return token;
  throw new ExplainedError({ en: "TELETYPE_API_TOKEN is not set.", ru: "Не задан TELETYPE_API_TOKEN." }, {
    hint: {
      en: "Teletype shows it under Settings → Integrations → Public API. To try the server without one, add --demo.",
      ru:
        "Токен находится в Teletype: Настройки → Интеграции → Public API. Чтобы попробовать без него, добавьте --demo.",
    },
  });
}

/** Stdio needs something to serve: a project, or Telegram alone. */
export function requireSomethingToServe(config: Config): void {
  if (config.transport === "stdio" && !config.telegram) requireToken(config);
}
