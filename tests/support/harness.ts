import assert from "node:assert/strict";
import { Client as ModernClient, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as LegacyHttpTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { seedProject } from "../../evals/projects/mod.ts";
import { createApp } from "../../lib/app/mod.ts";
import { readConfig } from "../../lib/config/mod.ts";
import { serveStreams } from "../../lib/mcp/stdio.ts";
import { testClock } from "./clock.ts";

/** The client's end of the real stdio transport, over in-memory streams. */
function stdioPair(app) {
  const [toServer, toClient] = [new TransformStream(), new TransformStream()];
  const served = serveStreams(app, app.local, { input: toServer.readable, output: toClient.writable });
  const writer = toServer.writable.getWriter();
  const transport = {
    start() {
      (async () => {
        for await (const line of toClient.readable) transport.onmessage?.(JSON.parse(new TextDecoder().decode(line)));
      })();
      return Promise.resolve();
    },
    send: (message) => writer.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`)),
    async close() {
      await served.close();
      transport.onclose?.();
    },
  };
  return transport;
}

/**
 * A real MCP client on the whole server on the fake Teletype API, all in this process.
 *
 * ```ts
 * await using desk = await openDesk({ project, env: { TELETYPE_MCP_LOCALE: "ru" }, fakeOptions: { wire: "alternate" } });
 * const { data, text } = await desk.ok("find_conversations", { status: "unanswered" }); // fails on an error
 * const message = await desk.fails("send_reply_to_client", {}); // the error's text; fails on a success
 * ```
 *
 * `fake` and `clock` can be shared by several desks; `fetch(request, fake)` routes to further fakes; `transport` is
 * "stdio" or "http", `era` 2025 or 2026; `prepare(client)` runs before connecting. Nothing is kept on disk unless
 * `env.TELETYPE_MCP_DATA_DIR` is set.
 */
export async function openDesk(options = {}) {
  const { clock = testClock(), transport = "stdio", era = 2025, capabilities = {}, env, headers, tools } = options;
  const project = options.project ?? seedProject("demo", { now: clock.now() });
  const fake = options.fake ?? createFakeTeletype({ project, clock, ...options.fakeOptions });
  const logs = [];
  const app = createApp({
    config: readConfig({ TELETYPE_API_TOKEN: project.token, TELETYPE_MCP_DATA_DIR: ":memory:", ...env }),
    fetch: (request) => options.fetch ? options.fetch(request, fake) : fake.fetch(request),
    clock,
    tools,
    writeLog: (line) => logs.push(JSON.parse(line)),
  });
  const http = transport === "http" ? await (await import("../../lib/http/app.ts")).createHttpApp(app) : undefined;

  const identity = { name: "test", version: "1" };
  const client = era === 2025
    ? new LegacyClient(identity, { capabilities })
    : new ModernClient(identity, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
  options.prepare?.(client);
  const HttpTransport = era === 2025 ? LegacyHttpTransport : StreamableHTTPClientTransport;
  await client.connect(
    http
      ? new HttpTransport(new URL("http://127.0.0.1:4311/mcp"), {
        requestInit: { headers: { "X-Teletype-Api-Token": project.token, ...headers } },
        fetch: (url, init) => http.fetch(new Request(url, init)),
      })
      : stdioPair(app),
  );

  async function call(name, args = {}, requestOptions) {
    const params = { name, arguments: args };
    const result =
      await (era === 2025
        ? client.callTool(params, undefined, requestOptions)
        : client.callTool(params, requestOptions));
    const text = result.content.find((block) => block.type === "text")?.text;
    return { ...result, text, data: result.structuredContent };
  }
  async function ok(name, args, requestOptions) {
    const result = await call(name, args, requestOptions);
    assert.ok(!result.isError, `${result.text}\n${JSON.stringify(logs.filter(({ level }) => level === "error"))}`);
    return result;
  }
  async function fails(name, args, requestOptions) {
    const result = await call(name, args, requestOptions);
    assert.ok(result.isError, `${name} succeeded: ${result.text}`);
    return result.text;
  }
  async function close() {
    await client.close();
    await http?.close();
    await app.close();
    assert.deepEqual(logs.filter(({ event }) => event === "tool_crashed" && !options.crashes), []);
  }
  return { project, fake, clock, app, http, client, logs, call, ok, fails, close, [Symbol.asyncDispose]: close };
}
