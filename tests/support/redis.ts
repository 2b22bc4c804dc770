import { until } from "./until.ts";

function freePort() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  listener.close();
  return listener.addr.port;
}

/** A real redis-server on a free loopback port. Its data survives `stop` and `start`. Use with `await using`. */
export async function startRedis() {
  const port = freePort();
  const dir = await Deno.makeTempDir();
  const log = `${dir}/log`;
  let child;

  async function start() {
    await Deno.writeTextFile(log, "");
    const settings = { bind: "127.0.0.1", port, dir, logfile: log, save: "", appendonly: "yes", appendfsync: "always" };
    const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
    child = new Deno.Command("redis-server", { args, stdout: "null" }).spawn();
    await until(async () => (await Deno.readTextFile(log)).includes("Ready to accept connections"));
  }

  async function stop() {
    child?.kill("SIGKILL");
    await child?.status;
    child = undefined;
  }

  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    dir,
    start,
    stop,
    async restart() {
      await stop();
      await start();
    },
    async [Symbol.asyncDispose]() {
      await stop();
      await Deno.remove(dir, { recursive: true });
    },
  };
}
