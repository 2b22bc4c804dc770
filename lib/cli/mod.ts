import { type App, type AppOptions, createApp } from "../app/mod.ts";
import { type Config, type Environment, processEnvironment, readConfig, readLocale } from "../config/mod.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { sayIn, sentences } from "../i18n/prose.ts";
import { batched } from "../telemetry/batched.ts";
import type { Observer } from "../telemetry/observer.ts";
import type { Tracing } from "../telemetry/tracing.ts";
import { suggest } from "../text/nearest.ts";
import { quote } from "../text/quote.ts";
import { VERSION } from "../version.ts";
import type { Terminal } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { ACCESS_FLAGS, COMMON_FLAGS, readFlags, TRANSPORT_FLAGS } from "./flags.ts";

export interface CliOptions extends Partial<Terminal> {
  env?: Environment;
  /** In place of Ctrl-C and SIGTERM. */
  interrupted?: AbortSignal;
  app?: Partial<AppOptions>;
}

const STOP_SIGNALS: Deno.Signal[] = ["SIGINT", Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM"];

/** The first signal asks the command to stop, and a second one ends the process. */
function watchSignals(): AbortSignal {
  const asked = new AbortController();
  for (const signal of STOP_SIGNALS) {
    Deno.addSignalListener(signal, () => asked.signal.aborted ? Deno.exit(1) : asked.abort());
  }
  return asked.signal;
}

function unexpected(word: string, inPlaceOfCommand: boolean): ExplainedError {
  if (!inPlaceOfCommand) {
    return new ExplainedError({ en: `Unexpected argument ${quote(word)}.`, ru: `Лишний аргумент ${quote(word)}.` });
  }
  return new ExplainedError({ en: `There is no command ${quote(word)}.`, ru: `Нет команды ${quote(word)}.` }, {
    hint: suggest(word, [...Object.keys(COMMANDS), "--help", "--version", "--demo", "--stdio", "--http"]),
  });
}

async function tracingFor({ tracing }: Config, log: Observer["log"]): Promise<Tracing | undefined> {
  const { otlpEndpoint: endpoint, logSpans } = tracing;
  if (!endpoint && !logSpans) return undefined;
  return (await import("../telemetry/tracing.ts")).startTracing({ endpoint, logSpans, version: VERSION, log });
}

/** Resolves to the exit code. */
export async function runCli(args: string[], options: CliOptions = {}): Promise<number> {
  const { out = console.log, err = console.error, env: given = processEnvironment() } = options;
  let { interrupted } = options;
  let say = sayIn("en");
  const opened: { close(): Promise<void> }[] = [];
  try {
    say = sayIn(readLocale(given));
    // The flags are read twice: the shared ones to find the command, then the command's own.
    const words = readFlags(args, { ...COMMON_FLAGS, ...TRANSPORT_FLAGS, ...ACCESS_FLAGS }).positionals;
    const name = words.find((word) => Object.hasOwn(COMMANDS, word));
    const { command } = await COMMANDS[name ?? "serve"].load();
    const { positionals, flags, overrides, mistake } = readFlags(args, { ...COMMON_FLAGS, ...command.flags });
    if (flags.help) {
      const { help } = await import("./help.ts");
      const operand = positionals[1];
      out(operand && command.explain?.(operand, readLocale(given)) || help(name, command, say));
      return 0;
    }
    if (flags.version) {
      out(VERSION);
      return 0;
    }
    if (positionals.length > 0 && positionals[0] !== name && !mistake) throw unexpected(positionals[0], true);
    if (mistake) throw mistake;
    const operands = positionals.slice(1);
    const surplus = operands[command.operands?.length ?? 0];
    if (surplus !== undefined) throw unexpected(surplus, false);

    // Only a server logs its calls unasked.
    const env = { ...(name ?? "serve") !== "serve" && { LOG_LEVEL: "error" }, ...given, ...overrides };
    return await command.run({
      operands,
      flags,
      env,
      say,
      out,
      err,
      get interrupted(): AbortSignal {
        return interrupted ??= watchSignals();
      },
      async openApp(more): Promise<App> {
        const demo = flags.demo ? (await import("./demo.ts")).demoOptions(env) : undefined;
        const config = more?.config ?? demo?.config ?? readConfig(env);
        const tracing = await tracingFor(config, (...line) => app.runtime.observer.log(...line));
        const lines = batched(err);
        const app: App = createApp({
          writeLog: options.err ?? lines.write,
          tracer: tracing?.observer,
          ...options.app,
          ...demo,
          ...more,
          config,
        });
        opened.push(app, ...tracing ? [tracing] : [], lines);
        return app;
      },
    });
  } catch (error) {
    if (!(error instanceof ExplainedError)) throw error;
    err(say(sentences(error.prose, error.hint)));
    return 1;
  } finally {
    for (const part of opened) await part.close();
  }
}
