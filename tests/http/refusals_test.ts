import assert from "node:assert/strict";
import { openServer, rpc } from "./server.ts";

const NO_TOKEN = { "X-Teletype-Api-Token": undefined };
const FOREIGN = { Origin: "https://other.test" };
const told = async (response) => [response.status, (await response.json()).error];

Deno.test("of several faults the body's is told first, then the origin's, the method's and the token's", async () => {
  await using server = await openServer();
  const headers = { "Content-Type": "application/json", ...FOREIGN };
  const put = (body, headers) => server.send("/mcp", { method: "PUT", body, headers }).then(told);
  assert.deepEqual(await put("{".repeat(2 ** 20 + 1), headers), [413, "payload_too_large"]);
  assert.deepEqual(await put("{", headers), [400, "invalid_json"]);
  assert.deepEqual(await put("{}", headers), [403, "origin_not_allowed"]);
  assert.deepEqual(await put("{}", { Host: "other.test" }), [403, "host_not_allowed"]);
  assert.deepEqual(await put("{}"), [405, "method_not_allowed"]);
  assert.deepEqual(await told(await server.send("/mcp", { method: "POST" })), [401, "teletype_api_token_required"]);
  assert.equal(server.fake.requestCount(), 0);
});

Deno.test("a refusal has a request id, no CORS header, and a message in the server's language", async () => {
  await using server = await openServer({ env: { TELETYPE_MCP_LOCALE: "ru" } });
  for (const method of ["GET", "DELETE", "OPTIONS"]) {
    const response = await server.send("/mcp", { method, headers: { Origin: "http://localhost:6274" } });
    assert.deepEqual([...response.headers.keys()], ["allow", "content-type", "x-request-id"]);
    assert.deepEqual([response.status, response.headers.get("allow")], [405, "POST"]);
    assert.equal((await response.json()).message, "Этот адрес принимает только POST.");
  }
});

Deno.test("neither the server's own token nor a project token in Authorization lets a request in", async () => {
  await using server = await openServer({ env: { TELETYPE_API_TOKEN: "configured" } });
  for (const Authorization of [undefined, `Bearer ${server.project.token}`]) {
    const response = await server.call("project", { headers: { ...NO_TOKEN, Authorization } });
    assert.equal(response.headers.get("www-authenticate"), null);
    assert.deepEqual(await told(response), [401, "teletype_api_token_required"]);
  }
});

Deno.test("with OAuth off, a proxy's Authorization header does not get in the way", async () => {
  await using server = await openServer();
  assert.equal((await server.call("settings", { headers: { Authorization: "Basic cHJveHk=" } })).status, 200);
});

Deno.test("a body that is empty or not declared as JSON is refused by name", async () => {
  await using server = await openServer();
  assert.deepEqual(await told(await server.post({ body: "" })), [400, "invalid_json"]);
  const form = await server.post(rpc("ping"), { headers: { "Content-Type": "application/x-www-form-urlencoded" } });
  assert.deepEqual(await told(form), [415, "unsupported_media_type"]);
  const charset = await server.post(rpc("ping"), { headers: { "Content-Type": "Application/JSON; charset=utf-8" } });
  assert.equal(charset.status, 200);
});

Deno.test("a body that breaks off is refused, and is not logged as a bug", async () => {
  await using server = await openServer();
  const body = new ReadableStream({ pull: (controller) => controller.error(new Error("reset")) });
  const response = await server.send("/mcp", { method: "POST", body, headers: { "Content-Type": "application/json" } });
  assert.deepEqual(await told(response), [400, "invalid_json"]);
  assert.deepEqual(server.logs.map(({ event }) => event), ["request_refused"]);
});

Deno.test("an oversized body gets its 413 over a real socket", async () => {
  await using server = await openServer({ socket: true });
  assert.deepEqual(await told(await server.post({ body: " ".repeat(2 ** 20 + 1) })), [413, "payload_too_large"]);
});

Deno.test("the public address and the listed origins are let in", async () => {
  const env = { PUBLIC_BASE_URL: "https://mcp.example.test", ALLOWED_ORIGINS: "https://app.example.test" };
  await using server = await openServer({ env });
  for (const Origin of Object.values(env)) {
    assert.equal((await server.call("settings", { headers: { Origin, Host: "mcp.example.test" } })).status, 200);
  }
});

Deno.test("ALLOWED_ORIGINS is suggested only for an origin that it takes", async () => {
  for (const TELETYPE_MCP_LOCALE of ["en", "ru"]) {
    await using server = await openServer({ env: { TELETYPE_MCP_LOCALE } });
    const refusalOf = async (Origin) => {
      const response = await server.call("settings", { headers: { Origin } });
      assert.deepEqual(await told(response.clone()), [403, "origin_not_allowed"]);
      return (await response.json()).message;
    };
    for (const origin of ["https://other.test", "http://other.test:8080"]) {
      assert.match(await refusalOf(origin), /ALLOWED_ORIGINS/);
    }
    for (const origin of ["chrome-extension://abcdefgh", "vscode-webview://1a2b", "file://", "null"]) {
      const message = await refusalOf(origin);
      assert.doesNotMatch(message, /ALLOWED_ORIGINS/);
      assert.match(message, /http.+https.+Origin/);
    }
  }
});

Deno.test("unknown paths, OAuth's among them while it is off, are a JSON 404", async () => {
  await using server = await openServer();
  for (const path of ["/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server", "/x"]) {
    assert.deepEqual(await told(await server.send(path)), [404, "not_found"]);
  }
  assert.deepEqual(await told(await server.send("/", { headers: { Host: "other.test" } })), [403, "host_not_allowed"]);
});

Deno.test("the landing page is served at the root", async () => {
  await using server = await openServer();
  const response = await server.send("/");
  assert.equal(response.status, 200);
  assert.match(await response.text(), /127\.0\.0\.1:4311\/mcp/);
});

Deno.test("a crash is a 500 that frees its slot and shows nothing of the error", async () => {
  const createServer = () => {
    throw new TypeError("secret");
  };
  await using server = await openServer({ wrap: (app) => ({ ...app, createServer }) });
  const response = await server.call("settings");
  assert.deepEqual(await told(response.clone()), [500, "mcp_handler_failed"]);
  const [crash] = server.logs;
  assert.deepEqual([crash.event, crash.request_id], ["request_crashed", response.headers.get("x-request-id")]);
  assert.doesNotMatch(await response.text() + JSON.stringify(crash), /secret/);
  assert.equal((await server.load()).requests_in_flight, 0);
});
