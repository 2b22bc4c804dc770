import assert from "node:assert/strict";
import { runCli } from "../../lib/cli/mod.ts";
import { converse } from "../../lib/cli/selftest/sessions.ts";
import { assertSelftestPassed } from "../package/installed.ts";

Deno.test("selftest passes whatever the user's settings are", async () => {
  const lines = [];
  const env = { TELETYPE_API_TOKEN: "a real one", TELETYPE_MCP_TOOLSETS: "admin", REDIS_URL: "nonsense" };
  const code = await runCli(["selftest"], { env, out: (line) => lines.push(line), err: (line) => lines.push(line) });
  assertSelftestPassed(lines.join("\n"));
  assert.equal(code, 0);
});

Deno.test("a session of selftest fails at the first wrong answer", async () => {
  const right = {
    "initialize": { protocolVersion: "2025-11-25" },
    "tools/list": { tools: [{}] },
    "tools/call": { structuredContent: { dialogs: [{}, {}, {}] } },
  };
  const session = (wrong) =>
    converse({ exchange: ({ method }) => ({ result: { ...right, ...wrong }[method] }) }, "2025-11-25");
  assert.equal(await session({}), 1);
  await assert.rejects(session({ "initialize": undefined }), /initialize/);
  await assert.rejects(session({ "initialize": { protocolVersion: "2024-11-05" } }), /handshake/);
  await assert.rejects(session({ "tools/list": { tools: [] } }), /tools\/list/);
  await assert.rejects(session({ "tools/call": { isError: true } }), /tools\/call/);
});
