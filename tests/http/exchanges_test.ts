import assert from "node:assert/strict";
import { openDesk } from "../support/harness.ts";
import { until } from "../support/until.ts";
import { ERAS, messagesIn, openServer, rpc } from "./server.ts";

const ONE_SLOT = { MAX_CONCURRENT_PER_TOKEN: "1" };
const cancel = (requestId) => ({ body: { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } } });
const said = async (response) => (await messagesIn(await response)).at(-1).result?.content[0].text;
const untilLoad = (server, name, value) => until(async () => (await server.load())[name] === value);

Deno.test("over either limit a request gets 429 with Retry-After, and is never started", async () => {
  await using server = await openServer({ env: { ...ONE_SLOT, MAX_CONCURRENT_REQUESTS: "2" } });
  const release = server.hold();
  const as = (token) => server.call("project", { headers: { "X-Teletype-Api-Token": token } });
  const running = [as("first"), as("second")];
  await until(() => server.fake.inFlight() === 2);
  for (const response of await Promise.all([as("first"), as("third")])) {
    assert.deepEqual([response.status, response.headers.get("retry-after")], [429, "1"]);
    assert.equal((await response.json()).error, "too_many_concurrent_requests");
  }
  assert.equal(server.fake.requestCount(), 2);
  release();
  await Promise.all(running.map(said));
  assert.equal((await server.load()).requests_in_flight, 0);
});

Deno.test("a request over its token's limit waits for a slot, while another token goes straight in", async () => {
  await using server = await openServer({ env: ONE_SLOT });
  const release = server.hold();
  const calls = [server.call("project"), server.call("settings")];
  await untilLoad(server, "requests_waiting", 1);
  assert.equal(await said(server.call("settings", { headers: { "X-Teletype-Api-Token": "other" } })), "settings");
  release();
  assert.deepEqual(await Promise.all(calls.map(said)), [server.project.id, "settings"]);
});

Deno.test("a request that is dropped while it waits for a slot is never started", async () => {
  await using server = await openServer({ env: ONE_SLOT });
  const release = server.hold();
  const first = server.call("project");
  const leaving = new AbortController();
  const second = server.call("change", { signal: leaving.signal });
  await untilLoad(server, "requests_waiting", 1);
  leaving.abort();
  await Promise.all([second, server.call("change", { signal: leaving.signal })]);
  release();
  await said(first);
  assert.deepEqual(server.logs.map(({ name }) => name), ["project"]);
});

for (const era of ERAS) {
  Deno.test(`a ${era} call holds no slot while it waits for a person`, async () => {
    await using server = await openServer({ env: ONE_SLOT });
    const asking = server.call("ask", { era });
    assert.equal(await said(server.call("settings", { era })), "settings");
    server.person.resolve("yes");
    assert.equal(await said(asking), "yes");
    assert.equal((await server.load()).requests_in_flight, 0);
  });

  Deno.test(`a ${era} stream that nobody reads gives up its slot`, async () => {
    await using server = await openServer();
    const unread = await server.call("project", { era, meta: { progressToken: 1 } });
    await untilLoad(server, "requests_in_flight", 0);
    assert.equal(await said(unread), server.project.id);
  });

  for (const [form, meta] of [["JSON", undefined], ["a stream", { progressToken: 1 }]]) {
    Deno.test(`dropping the connection of a ${era} call answered as ${form} stops its reads`, async () => {
      await using server = await openServer({ socket: true });
      server.hold();
      const leaving = new AbortController();
      // Deno treats a request that fits its first read differently, and few real ones do.
      const args = { padding: "x".repeat(2000) };
      const call = server.call("quiet", { era, meta, args, signal: leaving.signal }).then((response) =>
        response.text()
      );
      await until(() => server.fake.inFlight() === 1);
      leaving.abort();
      await assert.rejects(call);
      await until(() => server.fake.abortedRequests().length === 1);
      await untilLoad(server, "requests_in_flight", 0);
      assert.equal((await until(() => server.logs.find(({ name }) => name === "quiet"))).outcome, "cancelled");
    });

    Deno.test(`cancelling a ${era} call answered as ${form} stops its reads, even with no slot free`, async () => {
      await using server = await openServer({ env: ONE_SLOT });
      server.hold();
      const call = server.call("project", { era, meta, id: 7 });
      await until(() => server.fake.inFlight() === 1);
      assert.equal((await server.post(cancel(7))).status, 202);
      const { id, error } = (await messagesIn(await call)).at(-1);
      assert.deepEqual([id, error.code], [7, -32800]);
      await until(() => server.fake.abortedRequests().length === 1);
      await untilLoad(server, "requests_in_flight", 0);
    });
  }

  Deno.test(`the ${era} SDK client's abort stops a real tool's reads`, async () => {
    await using desk = await openDesk({ transport: "http", era });
    desk.fake.before(undefined, () => new Promise(() => {}));
    const leaving = new AbortController();
    const call = desk.call("list_clients", {}, { signal: leaving.signal });
    await until(() => desk.fake.inFlight() > 0);
    leaving.abort();
    await assert.rejects(call);
    await until(() => desk.fake.inFlight() === 0);
    assert.equal(desk.fake.abortedRequests().length, desk.fake.requestCount());
  });
}

Deno.test("a cancellation never reaches another token, another program, another id or two calls at once", async () => {
  await using server = await openServer();
  const release = server.hold();
  const batch = { body: [3, 4].map((id) => rpc("tools/call", { name: "project" }, { id }).body) };
  const calls = [1, 2, 2].map((id) => server.call("project", { id }));
  const batched = server.post(batch);
  await untilLoad(server, "requests_in_flight", 4);
  await server.post(cancel(1), { headers: { "X-Teletype-Api-Token": "other" } });
  await server.post(cancel(1), { headers: { "User-Agent": "other" } });
  for (const id of ["1", 2, 3, undefined]) await server.post(cancel(id));
  release();
  assert.deepEqual(await Promise.all(calls.map(said)), Array(3).fill(server.project.id));
  assert.equal((await (await batched).json()).filter(({ result }) => result).length, 2);
});

Deno.test("draining answers the running call, refuses a new one and fails readiness", async () => {
  await using server = await openServer({ socket: true });
  const release = server.hold();
  const running = server.call("project");
  await until(() => server.fake.inFlight() === 1);
  let closed = false;
  const closing = server.http.close().then(() => closed = true);
  const late = await server.call("settings");
  assert.deepEqual([late.status, (await late.json()).error], [503, "shutting_down"]);
  const ready = await server.send("/health/mcp/ready");
  assert.deepEqual([ready.status, (await ready.json()).checks], [503, { accepting: false, store: true }]);
  const drained = server.listener.drain();
  assert.equal(closed, false);
  release();
  assert.equal(await said(running), server.project.id);
  await Promise.all([closing, drained]);
  await assert.rejects(server.call("settings"));
});

Deno.test("draining does not wait for a person", async () => {
  await using server = await openServer({ env: ONE_SLOT });
  const asking = server.call("ask");
  await server.call("settings");
  const release = server.hold();
  const running = server.call("project");
  const queuedAsk = server.call("ask");
  await untilLoad(server, "requests_waiting", 1);
  const closing = server.http.close();
  release();
  await closing;
  assert.equal(await said(running), server.project.id);
  for (const response of [await asking, await queuedAsk]) {
    assert.match((await response.json()).error.message, /shutting down/);
  }
});
