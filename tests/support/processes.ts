import { fileURLToPath } from "node:url";
import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { systemClock } from "../../lib/clock.ts";
import { listen } from "../../lib/http/listen.ts";
import { until } from "./until.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Serves a `fetch` function on a free loopback port. Use with `await using`. */
export function onSocket(fetch) {
  const { url, drain } = listen(fetch, { host: "127.0.0.1", port: 0, graceMs: 1000 });
  return { url, [Symbol.asyncDispose]: drain };
}

/** The fake Teletype API on a socket, with the settings that point a server at it. */
export function fakeOnSocket(project) {
  const fake = createFakeTeletype({ project, clock: systemClock });
  // The fake rejects when its caller hangs up, which a socket would print as a fault.
  const socket = onSocket((request) =>
    fake.fetch(request).catch((error) => request.signal.aborted ? new Response() : Promise.reject(error))
  );
  return { ...socket, fake, env: { TELETYPE_API_BASE: `${socket.url}/public/api/v1` } };
}

/** The server as a process of its own, on a free port. Rejects with what it printed if it does not start. */
export async function startServer(env, args = ["run", "-A", "--no-check", "main.ts"], cwd = ROOT) {
  const settings = { TELETYPE_MCP_DATA_DIR: ":memory:", ...env, HOST: "127.0.0.1", PORT: "0" };
  const child = new Deno.Command(Deno.execPath(), { args, cwd, env: settings, stdout: "null", stderr: "piped" })
    .spawn();
  let [log, running] = ["", true];
  const ended = (async () => {
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) log += text;
    running = false;
    return await child.status;
  })();
  function stop(signal = "SIGKILL") {
    if (running) child.kill(signal);
    return ended;
  }
  const address = () => /"url":"([^"]+)\/mcp"/.exec(log)?.[1];
  await until(() => address() || !running, 120_000).catch(() => stop());
  const url = address();
  if (!url) throw new Error(`Exit code ${(await ended).code}: ${log}`);
  return {
    url,
    send: (path, init) => fetch(url + path, { ...init, redirect: "manual" }),
    log: () => log,
    stop,
    [Symbol.asyncDispose]: () => stop(),
  };
}
