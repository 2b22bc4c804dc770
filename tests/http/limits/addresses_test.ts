import assert from "node:assert/strict";
import { Addresses } from "../../../lib/http/limits/addresses.ts";
import { refusalOf } from "../refusals.ts";

const addresses = new Addresses(["https://mcp.example.test", "https://App.example.test:8443/"]);
const withHeaders = (headers, url = "http://localhost/mcp") => new Request(url, { headers });
const originRefusal = (origin) => refusalOf(() => addresses.checkOrigin(withHeaders({ origin })));
const hostRefusal = (host) => refusalOf(() => addresses.checkHost(withHeaders({ host })));

Deno.test("a request without an Origin passes", () => {
  assert.doesNotThrow(() => addresses.checkOrigin(withHeaders({})));
});

Deno.test("listed origins pass, and so does loopback on any port", async () => {
  const origins = [
    "https://mcp.example.test",
    "https://MCP.example.test:443",
    "https://app.example.test:8443",
    "http://localhost:6274",
    "http://127.0.0.1",
    "http://127.10.20.30:1",
    "http://[::1]:3000",
  ];
  for (const origin of origins) assert.equal(await originRefusal(origin), undefined, origin);
});

Deno.test("any other origin is refused by name", async () => {
  const origins = [
    "null",
    "",
    "http://mcp.example.test",
    "https://app.example.test",
    "https://mcp.example.test.other.test",
    "http://localhost.other.test",
    "http://notlocalhost",
    "http://127.0.0.1.other.test",
  ];
  for (const origin of origins) {
    const { status, error, message } = await originRefusal(origin);
    assert.deepEqual([status, error], [403, "origin_not_allowed"]);
    assert.ok(message.includes(`"${origin}"`), message);
  }
});

Deno.test("listed hosts and loopback pass on any port, in any letter case", async () => {
  const hosts = ["mcp.example.test", "MCP.example.test:4311", "app.example.test", "LocalHost:1", "[::1]", "[::1]:80"];
  for (const host of hosts) assert.equal(await hostRefusal(host), undefined, host);
});

Deno.test("any other host is refused by name", async () => {
  for (const host of ["other.test", "localhost.other.test:80", "localhost:80@other.test", "local:1host", "127.0.0"]) {
    const { status, error, message } = await hostRefusal(host);
    assert.deepEqual([status, error], [403, "host_not_allowed"]);
    assert.ok(message.includes(`"${host}"`), message);
  }
});

Deno.test("without a Host header, as in HTTP/2, the URL names the host", async () => {
  assert.equal(await refusalOf(() => addresses.checkHost(withHeaders({}, "https://mcp.example.test/"))), undefined);
  assert.equal((await refusalOf(() => addresses.checkHost(withHeaders({}, "https://other.test/")))).status, 403);
});
