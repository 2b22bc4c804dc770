import assert from "node:assert/strict";
import { StoreUnavailableError } from "../../lib/store/mod.ts";
import { SERVICE_NAME, VERSION } from "../../lib/version.ts";
import { openServer } from "./server.ts";

const PROBE = { headers: { Host: "pod.cluster.test:4311", Origin: "https://monitor.test" } };

Deno.test("every health route answers without a token, under any Host, and never calls Teletype", async () => {
  await using server = await openServer();
  for (const path of ["/healthz", "/health", "/live"]) {
    assert.deepEqual(await (await server.send(path, PROBE)).json(), {
      ok: true,
      service: SERVICE_NAME,
      version: VERSION,
    });
  }
  assert.equal((await (await server.send("/health/mcp", PROBE)).json()).status, "healthy");
  assert.equal((await (await server.send("/health/mcp/ready", PROBE)).json()).status, "ready");
  assert.match((await server.send("/health/mcp/metrics", PROBE)).headers.get("content-type"), /version=0\.0\.4/);
  assert.equal((await server.send("/healthz", { method: "HEAD" })).status, 200);
  assert.equal(server.fake.requestCount(), 0);
});

Deno.test("while the store is down readiness fails and liveness does not, and it recovers", async () => {
  let down = true;
  const ping = () => down ? Promise.reject(new StoreUnavailableError({ en: "down", ru: "down" })) : Promise.resolve();
  await using server = await openServer({ wrap: (app) => ({ ...app, runtime: { ...app.runtime, store: { ping } } }) });
  const ready = await server.send("/health/mcp/ready");
  assert.deepEqual([ready.status, (await ready.json()).status], [503, "not_ready"]);
  assert.equal((await server.send("/healthz")).status, 200);
  down = false;
  assert.equal((await server.send("/health/mcp/ready")).status, 200);
});

Deno.test("metrics count calls, upstream requests, retries and refusals, and hold nothing a user typed", async () => {
  await using server = await openServer();
  server.fake.inject({ kind: "rate_limit", retryAfter: 1, times: 1 });
  await server.complete("project");
  await server.complete("project", { era: 2026 });
  await server.complete("project", { headers: { "X-Teletype-Api-Token": "typed-token" } });
  await server.complete("typed_tool");
  await server.complete("project", { headers: { Origin: "https://typed.test" } });
  await server.send("/typed/path");
  await server.send("/health/mcp/metrics");
  const text = await (await server.send("/health/mcp/metrics")).text();
  const lines = text.replaceAll("teletype_mcp_", "").split("\n");
  const expected = [
    'tool_calls_total{tool="project",outcome="ok"} 2',
    'tool_calls_total{tool="project",outcome="error"} 1',
    'tool_call_duration_seconds_count{tool="project",outcome="ok"} 2',
    'upstream_requests_total{endpoint="/project/details",outcome="ok"} 2',
    'upstream_retries_total{endpoint="/project/details"} 1',
    'http_requests_total{route="/mcp",outcome="ok"} 4',
    'refusals_total{reason="origin_not_allowed"} 1',
    "requests_in_flight 0",
  ];
  for (const line of expected) assert.ok(lines.includes(line), `${line}\n${text}`);
  assert.doesNotMatch(text, /typed/);
});
