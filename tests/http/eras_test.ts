import assert from "node:assert/strict";
import { ERAS, messagesIn, openServer, rpc } from "./server.ts";

const JSON_TYPE = "application/json";
const STREAM = "text/event-stream";

for (const era of ERAS) {
  Deno.test(`a ${era} call is answered in a type that its client takes, whatever it accepts`, async () => {
    await using server = await openServer();
    const types = [[undefined, JSON_TYPE], ["*/*", JSON_TYPE], [JSON_TYPE, JSON_TYPE], [STREAM, STREAM]];
    for (const [Accept, type] of [...types, [`${JSON_TYPE}, ${STREAM}`, JSON_TYPE]]) {
      const response = await server.call("project", { era, headers: { Accept } });
      assert.deepEqual([response.status, response.headers.get("content-type")], [200, type], Accept);
      assert.deepEqual((await messagesIn(response)).map(({ result }) => result.content[0].text), [server.project.id]);
    }
    assert.equal((await server.load()).requests_in_flight, 0);
  });

  Deno.test(`a ${era} call that asks for progress gets it before its result, unless it takes only JSON`, async () => {
    await using server = await openServer();
    const meta = { progressToken: "p" };
    const [progress, answer, ...rest] = await messagesIn(await server.call("project", { era, meta }));
    assert.deepEqual([progress.method, progress.params.progressToken], ["notifications/progress", "p"]);
    assert.deepEqual([answer.result.structuredContent, rest], [{ said: server.project.id }, []]);

    const plain = await server.call("project", { era, meta, headers: { Accept: JSON_TYPE } });
    assert.deepEqual((await plain.json()).result.structuredContent, { said: server.project.id });
  });

  Deno.test(`a ${era} call works at /mcp/http and /mcp/, and a stale session id is ignored`, async () => {
    await using server = await openServer();
    for (const path of ["/mcp/http", "/mcp/", "/mcp?from=settings"]) {
      const response = await server.call("settings", { era, path, headers: { "Mcp-Session-Id": "stale" } });
      assert.equal(response.headers.get("mcp-session-id"), null);
      assert.equal((await response.json()).result.content[0].text, "settings");
    }
  });

  Deno.test(`the X-Request-Id of a ${era} call is on its log lines, and its token is not`, async () => {
    await using server = await openServer({ env: { LOG_LEVEL: "debug" } });
    const id = (await server.complete("project", { era })).headers.get("x-request-id");
    assert.match(id, /^[0-9a-f-]{36}$/);
    assert.deepEqual(server.logs.map(({ event, request_id }) => [event, request_id]), [
      ["upstream_finished", id],
      ["tool_finished", id],
      ["request_finished", id],
    ]);
    assert.ok(!JSON.stringify(server.logs).includes(server.project.token));
  });
}

Deno.test("a 2025 batch is answered as a batch, and a notification with 202", async () => {
  await using server = await openServer();
  const batch = await server.post({ body: [1, 2].map((id) => rpc("ping", {}, { id }).body) });
  assert.deepEqual((await batch.json()).map(({ id }) => id), [1, 2]);
  assert.equal((await server.post({ body: { jsonrpc: "2.0", method: "notifications/initialized" } })).status, 202);
});

Deno.test("JSON that is no JSON-RPC gets a protocol error and holds no slot", async () => {
  await using server = await openServer();
  const odd = ["null", "7", '"text"', "[]", "[null]", "{}", '{"id":1,"method":5}', '{"id":{},"method":"ping"}'];
  for (const body of [...odd, '{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":7}}']) {
    const response = await server.post({ body });
    assert.equal(response.status, 400, body);
    assert.ok((await response.json()).error.code < 0);
  }
  assert.equal((await server.load()).requests_in_flight, 0);
});

Deno.test("an unknown protocol version is refused with the ones that are served", async () => {
  await using server = await openServer();
  const response = await server.call("settings", { headers: { "MCP-Protocol-Version": "2023-01-01" } });
  assert.equal(response.status, 400);
  assert.match((await response.json()).error.message, /2025-11-25/);
});

Deno.test("a bad project token is a tool error under HTTP 200", async () => {
  await using server = await openServer();
  const response = await server.call("project", { headers: { "X-Teletype-Api-Token": "wrong" } });
  assert.deepEqual([response.status, (await response.json()).result.isError], [200, true]);
});

Deno.test("a client's own answer is taken whatever it accepts", async () => {
  await using server = await openServer();
  const response = await server.post({ body: { jsonrpc: "2.0", id: 1, result: {} }, headers: { Accept: "*/*" } });
  assert.equal(response.status, 202);
});

Deno.test("a token that the client did not fill in is named as such, in a tool error", async () => {
  await using server = await openServer();
  for (const token of ["${TELETYPE_API_TOKEN}", "{env:TELETYPE_API_TOKEN}", `Bearer ${server.project.token}`]) {
    const { result } = await (await server.call("project", { headers: { "X-Teletype-Api-Token": token } })).json();
    assert.deepEqual([result.isError, /^X-Teletype-Api-Token holds/.test(result.content[0].text)], [true, true]);
  }
});
