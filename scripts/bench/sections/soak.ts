// Mixed traffic over a real socket, with the kinds of request that leak if anything does: each bad token is new, and
// some calls and streams are dropped halfway.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createFakeTeletype } from "../../../evals/fake/mod.ts";
import { seedProject } from "../../../evals/projects/mod.ts";
import { createApp } from "../../../lib/app/mod.ts";
import { systemClock } from "../../../lib/clock.ts";
import { readConfig } from "../../../lib/config/mod.ts";
import { createHttpApp } from "../../../lib/http/app.ts";
import { listen } from "../../../lib/http/listen.ts";
import type { Figure, Section } from "../section.ts";

const WARM_UP_ROUNDS = 500;
const ROUNDS = 1500;
const WORKERS = 4;
const MEGABYTE = 1024 * 1024;

const ENVELOPE_2026 = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** Resolves with whether the server answered as it should. */
type Visit = () => Promise<boolean>;

function visitsTo(url: string, token: string): Visit[] {
  function call(name: string, args: object, meta?: object, headers?: Record<string, string>): Promise<Response> {
    return fetch(`${url}/mcp`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        Accept: "application/json, text/event-stream",
        "X-Teletype-Api-Token": token,
        ...headers,
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name, arguments: args, _meta: meta },
      }),
    });
  }
  const holds = async (answer: Promise<Response>, text: string): Promise<boolean> =>
    (await (await answer).text()).includes(text);
  const drop = async (answer: Promise<Response>): Promise<boolean> => {
    const response = await answer;
    await response.body!.cancel();
    return response.ok;
  };
  const modern = { "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "list_clients" };
  return [
    () => holds(call("list_workspace_metadata", { resource: "channels" }), "structuredContent"),
    () => holds(call("list_clients", { limit: 3 }, ENVELOPE_2026, modern), "structuredContent"),
    () => holds(call("list_clients", { limit: 3 }, { progressToken: 1 }), "structuredContent"),
    () => holds(call("list_clients", {}, {}, { "X-Teletype-Api-Token": crypto.randomUUID() }), "isError"),
    () => holds(call("list_clients", {}, {}, { Origin: `https://${crypto.randomUUID()}.test` }), "origin_not_allowed"),
    () => drop(call("list_clients", { limit: 4 }, { progressToken: 1 })),
    () => drop(fetch(`${url}/sse`, { headers: { "X-Teletype-Api-Token": crypto.randomUUID() } })),
  ];
}

/** Returns how many answers were wrong. */
async function run(visits: Visit[], rounds: number): Promise<number> {
  let wrong = 0;
  await Promise.all(Array.from({ length: WORKERS }, async () => {
    for (let round = 0; round < rounds / WORKERS; round++) {
      for (const visit of visits) if (!await visit()) wrong++;
    }
  }));
  return wrong;
}

async function liveHeapMegabytes(): Promise<number> {
  setFlagsFromString("--expose-gc");
  // Dropped connections take a moment to be noticed, and finalizers run between collections.
  for (let pass = 0; pass < 3; pass++) {
    await systemClock.sleep(200);
    runInNewContext("gc")();
  }
  return Deno.memoryUsage().heapUsed / MEGABYTE;
}

async function measure(): Promise<Figure[]> {
  const project = seedProject("demo", { now: systemClock.now() });
  const app = createApp({
    config: readConfig({ TELETYPE_MCP_DATA_DIR: ":memory:" }),
    fetch: createFakeTeletype({ project, clock: systemClock, latencyMs: 2, keepLog: false }).fetch,
    writeLog(): void {},
  });
  const http = await createHttpApp(app);
  const listener = listen(http.fetch, { host: "127.0.0.1", port: 0 });
  const visits = visitsTo(listener.url, project.token);

  let wrong = await run(visits, WARM_UP_ROUNDS);
  const before = await liveHeapMegabytes();
  wrong += await run(visits, ROUNDS);
  const after = await liveHeapMegabytes();
  const load = await (await fetch(`${listener.url}/health/mcp`)).json();
  await Promise.all([listener.drain(), http.close()]);
  await app.close();

  return [
    {
      name: `Growth of the live heap over ${(ROUNDS * visits.length).toLocaleString("en")} requests`,
      value: after - before,
      unit: "MB",
      atMost: 2,
      note: `${before.toFixed(1)} MB after the warm-up, load generator and fake included`,
    },
    { name: "Wrong answers", value: wrong, unit: "requests", atMost: 0 },
    { name: "Request slots still held", value: load.requests_in_flight, unit: "slots", atMost: 0 },
    { name: "Event streams still open", value: load.sse_streams, unit: "streams", atMost: 0 },
  ];
}

export default { title: "Soak over HTTP", measure } satisfies Section;
