import * as z from "zod";
import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { emptyProject } from "../../evals/projects/mod.ts";
import { createApp } from "../../lib/app/mod.ts";
import { readConfig } from "../../lib/config/mod.ts";
import { createHttpApp } from "../../lib/http/app.ts";
import { listen } from "../../lib/http/listen.ts";
import { defineTool } from "../../lib/mcp/define_tool.ts";
import { testClock } from "../support/clock.ts";

export const ERAS = [2025, 2026];

function probe(name, run, { toolset = "conversations", effect } = {}) {
  const words = { en: name, ru: name };
  const output = z.object({ said: z.string() });
  const tool = defineTool({
    name,
    toolset,
    title: words,
    description: words,
    input: { padding: z.string().optional() },
    output,
    run: async (_args, context) => ({ said: await run(context) }),
    render: ({ said }) => said,
  });
  return { ...tool, effect: effect ?? tool.effect };
}

/** The body and headers of one JSON-RPC request, as a client of that era sends it. */
export function rpc(method, params = {}, { era = 2025, id = 1, meta } = {}) {
  if (era === 2025) return { body: { jsonrpc: "2.0", id, method, params: { ...params, _meta: meta } }, headers: {} };
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    ...meta,
  };
  return {
    body: { jsonrpc: "2.0", id, method, params: { ...params, _meta } },
    headers: { "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method, "Mcp-Name": params.name },
  };
}

/** The JSON-RPC messages of an answer in either form. */
export async function messagesIn(response) {
  const text = await response.text();
  if (response.headers.get("content-type") !== "text/event-stream") return [JSON.parse(text)];
  return [...text.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data));
}

/**
 * The HTTP app on the fake, with tools that a test can hold still. `project` (with progress) and `quiet` (without) read
 * from Teletype, which `hold()` keeps from answering; `ask` waits for `person`. `realTools` serves the product's own
 * instead, and `socket` listens on loopback.
 */
export async function openServer({ env, projects, realTools, socket, wrap = (app) => app, clock = testClock() } = {}) {
  const served = projects ?? [emptyProject({ now: clock.now() })];
  const [project] = served;
  const fake = createFakeTeletype({ projects: served, clock });
  const person = Promise.withResolvers();
  const probes = [
    probe("project", async ({ api, progress }) => {
      progress({ en: "Reading", ru: "Читаю" });
      return (await api.project({ fresh: true })).id;
    }),
    probe("quiet", async ({ api }) => (await api.project({ fresh: true })).id),
    probe("ask", ({ waitForPerson }) => waitForPerson(() => person.promise)),
    probe("change", () => "changed", { toolset: "messaging", effect: "writes" }),
    probe("settings", () => "settings", { toolset: "admin" }),
  ];
  const logs = [];
  const app = createApp({
    config: readConfig({ TELETYPE_MCP_DATA_DIR: ":memory:", ...env }),
    fetch: fake.fetch,
    clock,
    tools: realTools ? undefined : probes,
    writeLog: (line) => logs.push(JSON.parse(line)),
  });
  const http = await createHttpApp(wrap(app));
  const listener = socket ? listen(http.fetch, { host: "127.0.0.1", port: 0 }) : undefined;
  const url = listener?.url ?? "http://127.0.0.1:4311";

  /** A header set to `undefined` is left out. */
  function send(path, { headers, ...init } = {}) {
    const given = Object.entries(headers ?? {}).filter(([, value]) => value !== undefined);
    return (socket ? fetch : http.fetch)(new Request(url + path, { ...init, headers: given }));
  }

  function post(message, { path = "/mcp", headers, signal } = {}) {
    return send(path, {
      method: "POST",
      body: typeof message.body === "string" ? message.body : JSON.stringify(message.body),
      signal,
      headers: {
        "Content-Type": "application/json",
        Accept: "application/json, text/event-stream",
        "X-Teletype-Api-Token": project.token,
        ...message.headers,
        ...headers,
      },
    });
  }

  const call = (name, options = {}) => post(rpc("tools/call", { name, arguments: options.args }, options), options);

  /** Waits for the whole answer: a slow call's headers come before it has ended. */
  async function complete(name, options) {
    const response = await call(name, options);
    await response.arrayBuffer();
    return response;
  }

  /** Teletype answers nothing until the returned function is called. */
  function hold() {
    const { promise, resolve } = Promise.withResolvers();
    fake.before(undefined, () => promise);
    return resolve;
  }

  async function close() {
    await Promise.all([listener?.drain(), http.close()]);
    await app.close();
  }

  return {
    app,
    http,
    listener,
    url,
    fake,
    clock,
    project,
    person,
    logs,
    send,
    post,
    hold,
    call,
    complete,
    load: async () => await (await http.fetch(new Request(`${url}/health/mcp`))).json(),
    [Symbol.asyncDispose]: close,
  };
}
