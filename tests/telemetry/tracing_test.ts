import assert from "node:assert/strict";
import { listen } from "../../lib/http/listen.ts";
import { combine } from "../../lib/telemetry/combine.ts";
import { startTracing } from "../../lib/telemetry/tracing.ts";
import { ERAS, openServer } from "../http/server.ts";

const TRACE = "0af7651916cd43dd8448eb211c80319c";
const CALLER = "b7ad6b7169203331";
const traceparent = `00-${TRACE}-${CALLER}-01`;

const traced = (tracing) => (app) => ({
  ...app,
  runtime: { ...app.runtime, observer: combine(app.runtime.observer, tracing.observer) },
});

function toLines() {
  const spans = [];
  return { spans, ...startTracing({ logSpans: true, version: "1", write: (line) => spans.push(JSON.parse(line)) }) };
}

for (const era of ERAS) {
  Deno.test(`an OTLP receiver gets a ${era} call as request, tool and upstream spans in the caller's trace`, async () => {
    const posts = [];
    const collect = async (request) => {
      posts.push({ path: new URL(request.url).pathname, text: await request.text() });
      return Response.json({});
    };
    const receiver = listen(collect, { host: "127.0.0.1", port: 0 });
    const endpoint = receiver.url + (era === 2025 ? "/" : "/v1/traces");
    const tracing = startTracing({ endpoint, logSpans: false, version: "1" });
    await using server = await openServer({ wrap: traced(tracing) });
    await server.complete("project", era === 2025 ? { headers: { traceparent } } : { era, meta: { traceparent } });
    await tracing.close();
    await receiver.drain();

    assert.deepEqual(posts.map(({ path }) => path), ["/v1/traces"]);
    assert.ok(!posts[0].text.includes(server.project.token));
    const [{ resource, scopeSpans: [{ spans }] }] = JSON.parse(posts[0].text).resourceSpans;
    assert.deepEqual(resource.attributes[0], { key: "service.name", value: { stringValue: "teletype-mcp" } });
    const [upstream, tool, request] = spans;
    assert.deepEqual(spans.map((span) => [span.name, span.traceId, span.parentSpanId, span.status.code]), [
      ["upstream /project/details", TRACE, tool.spanId, 1],
      ["tool project", TRACE, request.spanId, 1],
      ["request /mcp", TRACE, CALLER, 1],
    ]);
    assert.equal(upstream.kind, 3);
  });
}

Deno.test("calls that overlap keep their spans apart, and a failure is marked", async () => {
  const tracing = toLines();
  await using server = await openServer({ wrap: traced(tracing) });
  const headers = { "X-Teletype-Api-Token": "wrong", traceparent: "not a trace" };
  await Promise.all([server.complete("project"), server.complete("project", { headers })]);
  await tracing.close();
  const traces = [...Map.groupBy(tracing.spans, (span) => span.traceId).values()];
  assert.deepEqual(traces.map((spans) => spans.map(({ status }) => status).join()).sort(), [
    "error,error,ok",
    "ok,ok,ok",
  ]);
});

Deno.test("without a request around it, as on stdio, a tool's span continues the caller's trace", async () => {
  const tracing = toLines();
  tracing.observer.start("tool", "project", { traceparent }).end("ok");
  await tracing.close();
  assert.deepEqual(tracing.spans.map((span) => [span.type, span.traceId, span.parentSpanId]), [[
    "span",
    TRACE,
    CALLER,
  ]]);
});

Deno.test("a receiver that refuses the spans costs a warning and nothing else", async () => {
  const receiver = listen(() => Promise.resolve(new Response(null, { status: 400 })), { host: "127.0.0.1", port: 0 });
  const logged = [];
  const log = (...line) => logged.push(line);
  const tracing = startTracing({ endpoint: receiver.url, logSpans: false, version: "1", log });
  tracing.observer.start("tool", "project").end("ok");
  await tracing.close();
  await receiver.drain();
  assert.deepEqual(logged, [["warn", "spans_not_delivered", { spans: 1 }]]);
});
