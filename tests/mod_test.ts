import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createFakeTeletype } from "../evals/fake/mod.ts";
import { seedProject } from "../evals/projects/mod.ts";
import { systemClock } from "../lib/clock.ts";
import { createTeletypeMcp } from "../mod.ts";

Deno.test("the embedded server answers an MCP client with the given settings, fetch and log", async () => {
  const project = seedProject("demo", { now: systemClock.now() });
  const fake = createFakeTeletype({ project, clock: systemClock });
  const lines = [];
  const { fetch, close } = await createTeletypeMcp({
    env: { TELETYPE_MCP_READ_ONLY: "true", TELETYPE_MCP_DATA_DIR: ":memory:" },
    fetch: fake.fetch,
    writeLog: (line) => lines.push(line),
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), {
      fetch: (url, init) => fetch(new Request(url, init)),
      requestInit: { headers: { "X-Teletype-Api-Token": project.token } },
    }),
  );
  assert.ok(!(await client.listTools()).tools.some(({ name }) => name === "send_reply_to_client"));
  const { structuredContent } = await client.callTool({ name: "triage_inbox", arguments: { limit: 2 } });
  assert.equal(structuredContent.dialogs.length, 2);
  assert.match(lines.join("\n"), /triage_inbox/);

  await client.close();
  await close();
  const ready = await fetch(new Request("http://localhost/health/mcp/ready"));
  assert.equal(ready.status, 503);
});

Deno.test("the embedded server refuses a bad setting by its name", async () => {
  await assert.rejects(createTeletypeMcp({ env: { TELETYPE_MCP_READ_ONLY: "maybe" } }), /TELETYPE_MCP_READ_ONLY/);
});
