// No image is built here. The commands and the proxy's configuration are taken from the files and run directly.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { emptyProject } from "../../evals/projects/mod.ts";
import { oauthFlow, oauthSettings } from "../http/oauth/flow.ts";
import { tempDir } from "../http/oauth/server.ts";
import { until } from "../support/until.ts";
import { fakeOnSocket, ROOT, startServer } from "../support/processes.ts";

const ORIGIN = "https://mcp.example";
const read = (name) => Deno.readTextFileSync(`${ROOT}/${name}`);

/** The arguments after `deno` in an instruction of the Dockerfile. */
function denoArguments(instruction) {
  const [program, ...args] = JSON.parse(new RegExp(`^ *${instruction} (\\[.*)$`, "m").exec(read("Dockerfile"))[1]);
  assert.equal(program, "deno");
  return args;
}

function deno(args, options) {
  return new Deno.Command(Deno.execPath(), { args, ...options });
}

/** The shipped configuration, on a Unix socket and in front of these two servers. */
async function startProxy(dir, [a, b]) {
  const site = read("deploy/nginx.conf").replace("listen 8080", `listen unix:${dir}/socket`)
    .replaceAll("replica-a:4311", new URL(a.url).host).replaceAll("replica-b:4311", new URL(b.url).host);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) =>
    `${kind}_temp_path ${dir}/${kind};`
  );
  const main = `daemon off; master_process off; pid ${dir}/pid; events {} http { ${scratch.join(" ")}\n${site} }`;
  await Deno.writeTextFile(`${dir}/nginx.conf`, main);
  const child = new Deno.Command("nginx", { args: ["-c", `${dir}/nginx.conf`, "-e", `${dir}/nginx.log`] }).spawn();
  const client = Deno.createHttpClient({ proxy: { transport: "unix", path: `${dir}/socket` } });
  const send = (path, init) => fetch(`http://mcp.example${path}`, { ...init, client, redirect: "manual" });
  await until(() => send("/healthz").then((response) => response.json(), () => false));
  return {
    send,
    async [Symbol.asyncDispose]() {
      client.close();
      child.kill();
      await child.status;
    },
  };
}

Deno.test("the images' commands and the proxy work outside a container", async (t) => {
  await using source = await tempDir();
  await using data = await tempDir();
  for (const [, name] of read(".dockerignore").matchAll(/^!(.+)$/gm)) {
    cpSync(`${ROOT}/${name}`, `${source.path}/${name}`, { recursive: true });
  }
  const built = await deno(["task", "build"], { cwd: source.path }).output();
  assert.ok(built.success, new TextDecoder().decode(built.stderr));
  const entry = denoArguments("ENTRYPOINT").map((word) => word.replace("/app/", `${source.path}/dist/`));

  const project = emptyProject({ now: Date.now() });
  await using upstream = fakeOnSocket(project);
  const image = { ...upstream.env, TELETYPE_MCP_DATA_DIR: data.path, DENO_DIR: `${data.path}/deno` };
  const env = { ...image, ...oauthSettings(ORIGIN), OAUTH_DB_PATH: `${data.path}/oauth.sqlite` };
  await using a = await startServer(env, entry, data.path);
  await using b = await startServer(env, entry, data.path);
  await using proxy = await startProxy(data.path, [a, b]);
  const flow = oauthFlow({ send: proxy.send, origin: ORIGIN, projectToken: project.token });
  const tokens = await flow.connect(await flow.register(), { state: "s".repeat(3400) });
  const healthCheck = async ({ url }) =>
    (await deno(denoArguments("CMD"), { cwd: data.path, env: { ...image, PORT: new URL(url).port } }).output()).code;

  await t.step("the stdio target answers, and ends with its input", async () => {
    const settings = { ...image, TRANSPORT: "stdio", TELETYPE_API_TOKEN: project.token };
    const child = deno(entry, { cwd: data.path, env: settings, stdin: "piped", stdout: "piped" }).spawn();
    const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
    await new Blob([JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }), "\n"]).stream()
      .pipeTo(child.stdin);
    const { code, stdout } = await child.output();
    assert.deepEqual([code, JSON.parse(new TextDecoder().decode(stdout)).result.protocolVersion], [0, "2025-11-25"]);
  });

  await t.step("the proxy spreads calls, keeps a stream on one replica and hides the metrics", async () => {
    for (let call = 0; call < 4; call++) assert.equal(await flow.accessOf(tokens.access_token), "write");
    await until(() => [a, b].every((replica) => replica.log().includes("get_capabilities")));
    const headers = { "x-teletype-api-token": project.token, "content-type": "application/json" };
    const events = (await proxy.send("/sse", { headers })).body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    while (!/data: \S+\n/.test(text)) text += (await events.read()).value;
    for (const id of [1, 2]) {
      const body = JSON.stringify({ jsonrpc: "2.0", id, method: "ping" });
      assert.equal((await proxy.send(/data: (\S+)/.exec(text)[1], { method: "POST", headers, body })).status, 202);
    }
    await events.cancel();
    assert.equal((await proxy.send("/health/mcp/metrics")).status, 404);
  });

  await t.step(
    "SIGTERM ends a replica cleanly and the other takes over; the health check sees both states",
    async () => {
      assert.equal(await healthCheck(a), 0);
      assert.equal((await a.stop("SIGTERM")).code, 0);
      assert.equal(await healthCheck(a), 1);
      for (let call = 0; call < 4; call++) assert.equal(await flow.accessOf(tokens.access_token), "write");
    },
  );
});
