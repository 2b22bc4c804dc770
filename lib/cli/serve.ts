import type { App } from "../app/mod.ts";
import type { Fetch } from "../fetch.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { serveStreams } from "../mcp/stdio.ts";
import { type Command, type Invocation, requireSomethingToServe } from "./command.ts";
import { ACCESS_FLAGS, TRANSPORT_FLAGS } from "./flags.ts";

export interface ServeOptions {
  /** For a fake project: HTTP requests need no token. */
  open?: boolean;
  onListen?(mcpUrl: string): void;
}

function until(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(), { once: true }));
}

/** Gives `token` to every request, in place of its own, unless it signs in with OAuth. */
export function withToken(fetch: Fetch, token: string): Fetch {
  return (request) => {
    if (request.headers.has("Authorization")) return fetch(request);
    const headers = new Headers(request.headers);
    headers.set("X-Teletype-Api-Token", token);
    return fetch(new Request(request, { headers }));
  };
}

async function serveStdio(app: App, interrupted: AbortSignal): Promise<void> {
  const served = serveStreams(app, app.local, { input: Deno.stdin.readable, output: Deno.stdout.writable });
  await Promise.race([served.closed, until(interrupted)]);
  await served.close();
}

async function serveHttp(app: App, interrupted: AbortSignal, { open, onListen }: ServeOptions): Promise<void> {
  const { config: { http, token }, observer } = app.runtime;
  const [{ createHttpApp }, { listen }] = await Promise.all([import("../http/app.ts"), import("../http/listen.ts")]);
  const server = await createHttpApp(app);
  let listener: ReturnType<typeof listen>;
  try {
    listener = listen(open && token ? withToken(server.fetch, token) : server.fetch, http);
  } catch (error) {
    await server.close();
    const [address, cause] = [`${http.host}:${http.port}`, (error as Error).message];
    throw new ExplainedError({
      en: `Cannot listen on ${address}: ${cause}. Choose another --port or --host.`,
      ru: `Не удалось занять ${address}: ${cause}. Выберите другой --port или --host.`,
    });
  }
  observer.log("info", "server_listening", { url: `${listener.url}/mcp` });
  onListen?.(`${listener.url}/mcp`);
  await until(interrupted);
  observer.log("info", "server_stopping");
  await Promise.all([listener.drain(), server.close()]);
}

/** Serves on the configured transport until the input ends or a signal comes. */
export async function serve(app: App, { interrupted }: Invocation, options: ServeOptions = {}): Promise<number> {
  const { config, teletype, mirrors, observer, stopping } = app.runtime;
  requireSomethingToServe(config);
  if (config.keepHistory && config.token) {
    mirrors.keep(teletype.forCall(config.token, { signal: stopping, observer, timeLeft: () => Infinity }));
  }
  await (config.transport === "stdio" ? serveStdio(app, interrupted) : serveHttp(app, interrupted, options));
  return 0;
}

async function serveFixture(kind: "tasks" | "selection", invocation: Invocation): Promise<number> {
  const { env, flags, out, say } = invocation;
  const { createFixture } = await import("../../evals/fixture.ts");
  await using fixture = createFixture(kind, { ...env, TRANSPORT: flags.http ? env.TRANSPORT : "stdio" });
  const onListen = (url: string): void =>
    out(say({ en: `The eval is at ${url}. It needs no token.`, ru: `Задания доступны по адресу ${url}, без токена.` }));
  return await serve(await invocation.openApp(fixture.options), invocation, { open: true, onListen });
}

export const command: Command = {
  flags: {
    ...TRANSPORT_FLAGS,
    ...ACCESS_FLAGS,
    "eval-fixture": {
      help: { en: "Serve the agent eval, on stdio unless --http", ru: "Сервер с заданиями: stdio, если нет --http" },
    },
    "eval-selection-fixture": {
      help: { en: "The same without the eval_* tools", ru: "То же без инструментов eval_*" },
    },
  },
  async run(invocation): Promise<number> {
    if (invocation.flags["eval-fixture"]) return await serveFixture("tasks", invocation);
    if (invocation.flags["eval-selection-fixture"]) return await serveFixture("selection", invocation);
    const app = await invocation.openApp();
    if (!invocation.flags.demo) return await serve(app, invocation);
    const { demoWelcome } = await import("./demo.ts");
    const onListen = (url: string): void => invocation.out(invocation.say(demoWelcome(url)));
    return await serve(app, invocation, { open: true, onListen });
  },
};
