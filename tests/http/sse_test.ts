import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { MINUTE } from "../../lib/clock.ts";
import { EventStreams } from "../../lib/http/sse.ts";
import { testClock } from "../support/clock.ts";
import { until } from "../support/until.ts";
import { refusalOf } from "./refusals.ts";
import { openServer } from "./server.ts";

/** Opens /sse and collects what comes down it. */
async function openStream(server, headers) {
  const leaving = new AbortController();
  const response = await server.send("/sse", {
    headers: { "X-Teletype-Api-Token": server.project.token, ...headers },
    signal: leaving.signal,
  });
  const stream = { text: "", leave: () => leaving.abort() };
  stream.ended = (async () => {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) stream.text += text;
  })().catch(() => {});
  [, stream.path] = await until(() => /^event: endpoint\ndata: (.+)\n\n/.exec(stream.text));
  const messages = () => [...stream.text.matchAll(/^data: (\{.+)\n/gm)].map(([, data]) => JSON.parse(data));
  stream.answerTo = (id) => until(() => messages().find((message) => message.id === id));
  return stream;
}

Deno.test("the SDK's 2024 client connects, gets progress, calls a tool and cancels another", async () => {
  await using server = await openServer({ socket: true, env: { MAX_CONCURRENT_PER_TOKEN: "1" } });
  const client = new Client({ name: "older-host", version: "1" });
  const requestInit = { headers: { "X-Teletype-Api-Token": server.project.token } };
  await client.connect(new SSEClientTransport(new URL("/sse", server.url), { requestInit }));
  assert.equal((await client.listTools()).tools.length, 5);

  const release = server.hold();
  const leaving = new AbortController();
  const progress = [];
  const onprogress = ({ message }) => progress.push(message);
  const cancelled = client.callTool({ name: "project" }, undefined, { signal: leaving.signal, onprogress });
  await until(() => progress.length && server.fake.inFlight() === 1);
  leaving.abort();
  await assert.rejects(cancelled);
  await until(() => server.fake.abortedRequests().length === 1);
  release();
  assert.deepEqual((await client.callTool({ name: "project" })).structuredContent, { said: server.project.id });

  await client.close();
  await until(async () => (await server.load()).sse_streams === 0);
});

Deno.test("both routes have the guards of /mcp", async () => {
  await using server = await openServer();
  const { path } = await openStream(server);
  const statuses = await Promise.all([
    server.send("/sse"),
    server.send("/sse", { headers: { Origin: "https://other.test" } }),
    server.send("/sse", { method: "POST" }),
    server.call("settings", { path, headers: { "X-Teletype-Api-Token": undefined } }),
    server.post({ body: " ".repeat(2 ** 20 + 1) }, { path }),
    server.post({ body: "{}" }, { path }),
    server.send(path),
  ]);
  assert.deepEqual(statuses.map(({ status }) => status), [401, 403, 405, 401, 413, 400, 405]);
});

Deno.test("a stream belongs to the token that opened it", async () => {
  await using server = await openServer();
  const { path } = await openStream(server);
  const foreign = await server.call("settings", { path, headers: { "X-Teletype-Api-Token": "other" } });
  const unknown = await server.call("settings", { path: "/messages?sessionId=unknown" });
  assert.deepEqual([foreign.status, await foreign.json()], [404, await unknown.json()]);
  assert.equal((await server.call("settings", { path: "/messages" })).status, 404);
});

Deno.test("a stream opened read-only stays so, and a message can narrow an open one", async () => {
  await using server = await openServer();
  const narrowing = { "X-MCP-Readonly": "true" };
  for (const [opening, posting] of [[narrowing, {}], [{}, narrowing]]) {
    const stream = await openStream(server, opening);
    assert.equal((await server.call("change", { path: stream.path, headers: posting })).status, 202);
    assert.equal((await stream.answerTo(1)).error.code, -32602);
  }
});

Deno.test("a stream holds no slot, a call on it does, and dropping the stream stops the call", async () => {
  await using server = await openServer();
  const stream = await openStream(server);
  assert.equal((await server.load()).requests_in_flight, 0);
  server.hold();
  await server.call("project", { path: stream.path });
  await until(() => server.fake.inFlight() === 1);
  assert.equal((await server.load()).requests_in_flight, 1);
  stream.leave();
  await until(() => server.fake.abortedRequests().length === 1);
  await until(async () => (await server.load()).requests_in_flight === 0);
  assert.equal((await server.call("settings", { path: stream.path })).status, 404);
});

Deno.test("a stream is kept alive, and closes after half an hour without a message", async () => {
  await using server = await openServer();
  const stream = await openStream(server);
  server.clock.advance(20 * MINUTE);
  await until(() => stream.text.includes(": keepalive"));
  await server.call("settings", { path: stream.path });
  await stream.answerTo(1);
  server.clock.advance(20 * MINUTE);
  await until(() => stream.text.split(": keepalive").length > 2);
  server.clock.advance(11 * MINUTE);
  await stream.ended;
  assert.equal((await server.load()).sse_streams, 0);
});

Deno.test("draining delivers the running call's answer, then ends the stream", async () => {
  await using server = await openServer({ socket: true });
  const stream = await openStream(server);
  const release = server.hold();
  await server.call("project", { path: stream.path });
  const closing = server.http.close();
  const late = await server.send("/sse", { headers: { "X-Teletype-Api-Token": "any" } });
  assert.equal((await late.json()).error, "shutting_down");
  release();
  await Promise.all([closing, server.listener.drain(), stream.ended]);
  assert.equal((await stream.answerTo(1)).result.content[0].text, server.project.id);
});

Deno.test("a token gets 64 streams, and closing one makes room", async () => {
  const streams = new EventStreams(testClock());
  const open = (token) => streams.open({ token }, new AbortController().signal);
  const [first] = Array.from({ length: 64 }, () => open("a"));
  assert.equal((await refusalOf(() => open("a"))).error, "too_many_streams");
  assert.equal(open("b").status, 200);
  await first.body.cancel();
  assert.equal(open("a").status, 200);
  await streams.close();
  assert.equal(streams.size, 0);
});

Deno.test("a stream whose client has stopped reading is cut instead of growing", async () => {
  const streams = new EventStreams(testClock());
  const caller = { token: "a" };
  const reader = streams.open(caller, new AbortController().signal).body.getReader();
  const [, id] = /sessionId=(.+)/.exec(new TextDecoder().decode((await reader.read()).value));
  const megabytes = (count) => ReadableStream.from(Array(count).fill(new Uint8Array(2 ** 20)));
  const stream = streams.find(id, caller);
  await stream.relay(megabytes(4));
  assert.equal(streams.size, 1);
  await stream.relay(megabytes(2));
  assert.equal(streams.size, 0);
  await assert.rejects(reader.read(), /stopped reading/);
});
