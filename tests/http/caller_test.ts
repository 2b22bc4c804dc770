import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TOOLSETS } from "../../lib/config/access.ts";
import { identify } from "../../lib/http/caller.ts";
import { refusalOf } from "./refusals.ts";
import { ERAS, openServer, rpc } from "./server.ts";

const FULL = { readOnly: false, textOnly: false, toolsets: TOOLSETS };
const TOKEN = { "X-Teletype-Api-Token": "project" };
const GRANTS = { writer: { token: "project", mayWrite: true }, reader: { token: "project", mayWrite: false } };
const oauth = { challenge: "Bearer somewhere", authenticate: (bearer) => Promise.resolve(GRANTS[bearer]) };
const callerWith = (headers, widest = FULL) => identify(new Headers(headers), widest, oauth);
const accessWith = async (headers, widest) => (await callerWith({ ...TOKEN, ...headers }, widest)).access;

Deno.test("without narrowing headers, or with blank ones, a connection gets what the server has", async () => {
  assert.deepEqual(await callerWith(TOKEN), { token: "project", access: FULL });
  assert.deepEqual(await accessWith({ "X-MCP-Readonly": "", "X-MCP-Toolsets": "", "X-MCP-Text-Only": "" }), FULL);
  assert.deepEqual(await accessWith({ "X-MCP-Toolsets": "All" }), FULL);
});

Deno.test("each header narrows one thing, however its value is spelled", async () => {
  for (const yes of ["true", "TRUE", "1", "yes"]) {
    assert.deepEqual(await accessWith({ "X-MCP-Readonly": yes }), { ...FULL, readOnly: true });
    assert.deepEqual(await accessWith({ "X-MCP-Read-Only": yes }), { ...FULL, readOnly: true });
    assert.deepEqual(await accessWith({ "X-MCP-Text-Only": yes }), { ...FULL, textOnly: true });
  }
  assert.deepEqual((await accessWith({ "X-MCP-Toolsets": " Admin , messaging," })).toolsets, ["messaging", "admin"]);
});

Deno.test("a mistyped value is refused with the right spelling", async () => {
  const typos = [["X-MCP-Readonly", "ture", /true or false/], ["X-MCP-Toolsets", "admin,mesaging", /messaging/]];
  for (const [name, value, advice] of typos) {
    const { status, error, message } = await refusalOf(() => accessWith({ [name]: value }));
    assert.deepEqual([status, error], [400, "invalid_header"]);
    assert.match(message, advice);
    assert.ok(message.includes(name));
  }
});

Deno.test("no headers ever widen what the server allows", async () => {
  const flag = fc.constantFrom("", "true", "false", "0");
  const widest = fc.record({ readOnly: fc.boolean(), textOnly: fc.boolean(), toolsets: fc.subarray([...TOOLSETS]) });
  const headers = fc.record({
    "X-MCP-Readonly": flag,
    "X-MCP-Read-Only": flag,
    "X-MCP-Text-Only": flag,
    "X-MCP-Toolsets": fc.subarray([...TOOLSETS, "all"]).map(String),
  });
  await fc.assert(
    fc.asyncProperty(widest, headers, async (server, asked) => {
      const access = await accessWith(asked, server);
      assert.ok(access.readOnly >= server.readOnly && access.textOnly >= server.textOnly);
      assert.ok(access.toolsets.every((toolset) => server.toolsets.includes(toolset)));
    }),
    { seed: 11 },
  );
});

Deno.test("a bearer stands for its project, read-only unless writing was granted", async () => {
  assert.deepEqual(await callerWith({ Authorization: "bearer  writer" }), { token: "project", access: FULL });
  const reader = await callerWith({ Authorization: "Bearer reader", "X-MCP-Readonly": "false" });
  assert.deepEqual(reader.access, { ...FULL, readOnly: true });
  const narrowed = await callerWith({ Authorization: "Bearer writer", "X-MCP-Toolsets": "admin" });
  assert.deepEqual(narrowed.access.toolsets, ["admin"]);
});

Deno.test("with OAuth on, both credentials at once are refused, and every 401 says where to sign in", async () => {
  const refused = (headers) => callerWith(headers).then(assert.fail, (refusal) => refusal.toResponse("en"));
  assert.equal(
    (await refusalOf(() => accessWith({ Authorization: "Bearer writer" }))).error,
    "multiple_authentication_methods",
  );
  const bad = ["Bearer unknown", "Basic writer", "writer", "Bearer writer extra", "Not Bearer writer"];
  for (const headers of [{}, ...bad.map((Authorization) => ({ Authorization }))]) {
    const response = await refused(headers);
    assert.deepEqual([response.status, response.headers.get("www-authenticate")], [401, oauth.challenge]);
    const expected = headers.Authorization ? "invalid_oauth_token" : "teletype_api_token_required";
    assert.equal((await response.json()).error, expected);
  }
});

for (const era of ERAS) {
  Deno.test(`a narrowed ${era} connection neither sees nor reaches the rest, and the next one does`, async () => {
    await using server = await openServer();
    const list = async (headers) =>
      (await (await server.post(rpc("tools/list", {}, { era }), { headers })).json()).result.tools;
    const headers = { "X-MCP-Readonly": "true", "X-MCP-Toolsets": "messaging,admin", "X-MCP-Text-Only": "true" };
    assert.deepEqual((await list(headers)).map((tool) => [tool.name, tool.outputSchema]), [["settings", undefined]]);
    assert.equal((await (await server.call("change", { era, headers })).json()).error.code, -32602);
    assert.equal((await list()).filter((tool) => tool.outputSchema).length, 5);
  });
}
