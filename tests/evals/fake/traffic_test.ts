import assert from "node:assert/strict";
import { customerWrites, LANDMARKS, sentMessages } from "../../../evals/projects/mod.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { ids, openApi } from "./api.ts";

function stoppedClock() {
  let time = TEST_NOW;
  const advance = (ms) => void (time += ms);
  return { now: () => time, advance, sleep: (ms) => Promise.resolve(advance(ms)) };
}

function sendWith(fault, init) {
  const api = openApi();
  api.fake.inject({ on: "/message/send", ...fault });
  const body = new URLSearchParams({ dialogId: api.dialog(LANDMARKS.anna).id, text: "Hi" });
  return { ...api, response: api.request("/message/send", { method: "POST", body, ...init }) };
}

Deno.test("round trips count the longest chain, however late a parallel request starts", async () => {
  const { fake, get } = openApi({ lockStep: true });
  const late = new Promise((resolve) => setTimeout(resolve)).then(() => get("/groups"));
  await Promise.all([get("/tag/list").then(() => get("/dialogs")), get("/clients"), late.then(() => get("/channels"))]);
  assert.deepEqual([fake.roundTrips(), fake.requestCount(), fake.peakConcurrency(), fake.inFlight()], [2, 5, 3, 0]);
  const leftOver = get("/groups");
  fake.resetRequests();
  await leftOver;
  await get("/groups");
  assert.deepEqual([fake.roundTrips(), fake.requests.length], [1, 1]);
});

Deno.test("latency passes on the injected clock, and the counters work without a log", async () => {
  const { fake, clock, get } = openApi({ clock: stoppedClock(), latencyMs: 400, keepLog: false });
  await get("/groups");
  assert.deepEqual([clock.now() - TEST_NOW, fake.requestCount(), fake.requests], [400, 1, []]);
});

Deno.test("a timeout hangs until the caller aborts, with or without the write", async () => {
  for (const afterEffect of [false, true]) {
    const caller = new AbortController();
    const { fake, project, response } = sendWith({ kind: "timeout", afterEffect }, { signal: caller.signal });
    fake.after("/message/send", () => void setTimeout(() => caller.abort(new Error("gave up"))));
    await assert.rejects(response, /gave up/);
    assert.equal(sentMessages(project).length, +afterEffect);
    assert.partialDeepStrictEqual(fake.abortedRequests(), [{ fault: "timeout", changed: afterEffect, status: 0 }]);
  }
});

Deno.test("each fault gives its own kind of response", async () => {
  const cases = [
    [{ kind: "error", status: 503 }, 503, /"code":503/, 0],
    [{ kind: "error", channel: "envelope", afterEffect: true }, 200, /"success":false.*"code":500/, 1],
    [{ kind: "rate_limit", channel: "envelope", retryAfter: 7 }, 200, /TooManyRequestsException/, 0],
    [{ kind: "rate_limit" }, 429, /"code":429/, 0],
    [{ kind: "html" }, 502, /^<html>/, 0],
    [{ kind: "cut_body" }, 200, /^\{"success":true[^}]*$/, 1],
  ];
  for (const [fault, status, body, sent] of cases) {
    const api = sendWith(fault);
    const response = await api.response;
    assert.match(await response.text(), body);
    assert.deepEqual([response.status, sentMessages(api.project).length], [status, sent]);
    assert.equal(response.headers.get("Retry-After"), fault.retryAfter?.toString() ?? null);
  }
  await assert.rejects(sendWith({ kind: "reset" }).response, TypeError);
  let size = 0;
  for await (const chunk of (await sendWith({ kind: "oversize" }).response).body) size += chunk.length;
  assert.equal(size, 64 * 2 ** 20);
});

Deno.test("a redirect carries the token away unless the request forbids following it", async () => {
  const fault = { kind: "redirect", location: "https://elsewhere.test/x" };
  const followed = sendWith(fault);
  await followed.response;
  assert.partialDeepStrictEqual(followed.fake.requests[1], { url: fault.location, token: followed.project.token });
  assert.equal((await sendWith(fault, { redirect: "manual" }).response).status, 302);
  await assert.rejects(sendWith(fault, { redirect: "error" }).response, TypeError);
});

Deno.test("a fault hits only its share of matching requests, and can be removed", async () => {
  const { fake, errorOf } = openApi();
  fake.inject({ kind: "error", on: ({ params }) => params.page === "2", skip: 1, times: 2 });
  const codes = [];
  for (const page of [2, 1, 2, 2, 2]) codes.push(await errorOf("GET", "/dialogs", { page }));
  assert.deepEqual(codes, [undefined, undefined, 500, 500, undefined]);
  fake.inject({ kind: "error", times: Infinity })();
  assert.equal(await errorOf("GET", "/groups"), undefined);
  fake.inject({ kind: "error", times: Infinity });
  fake.clearFaults();
  assert.equal(await errorOf("GET", "/groups"), undefined);
});

Deno.test("random faults repeat for a seed", async () => {
  async function faultsOf(seed) {
    const { fake, request } = openApi();
    fake.injectRandomly({ seed, rate: 0.5, kinds: ["error", "html", "rate_limit"] });
    for (let count = 0; count < 30; count++) await request("/groups");
    return fake.requests.map(({ fault }) => fault);
  }
  const first = await faultsOf(1);
  assert.deepEqual(await faultsOf(1), first);
  assert.notDeepEqual(await faultsOf(2), first);
  assert.deepEqual(new Set(first), new Set(["error", "html", "rate_limit", undefined]));
});

Deno.test("balance and operators share one call in two seconds", async () => {
  const { clock, get, errorOf } = openApi({ clock: stoppedClock() });
  await get("/project/balance");
  clock.advance(1999);
  assert.equal(await errorOf("GET", "/project/operators"), 429);
  await get("/project/tariff");
  clock.advance(1);
  await get("/project/operators");
});

Deno.test("a general rate limit refuses the excess and says when to come back", async () => {
  const rateLimit = { requests: 2, perMs: 5000, retryAfter: true };
  const { clock, get, request } = openApi({ clock: stoppedClock(), rateLimit, wire: "alternate" });
  await Promise.all([get("/groups"), get("/groups")]);
  clock.advance(2000);
  const refused = await request("/groups");
  assert.deepEqual([refused.status, refused.headers.get("Retry-After")], [429, "3"]);
  clock.advance(3000);
  await get("/groups");
});

Deno.test("a hook shifts rows between pages", async () => {
  const { fake, project, get, dialog } = openApi();
  const stop = fake.after("/dialogs", () => {
    customerWrites(project, dialog(LANDMARKS.oldOrder), "Hello again");
    stop();
  });
  const first = ids((await get("/dialogs", { page: 1 })).items);
  assert.equal(ids((await get("/dialogs", { page: 2 })).items)[0], first.at(-1));
});

Deno.test("a hook holds a request until the caller aborts it", async () => {
  const { fake, request } = openApi();
  const caller = new AbortController();
  fake.before("/groups", () => new Promise(() => caller.abort()));
  await assert.rejects(request("/groups", { signal: caller.signal }), { name: "AbortError" });
  await assert.rejects(request("/dialogs", { signal: caller.signal }), { name: "AbortError" });
  assert.deepEqual([fake.requestCount(), fake.abortedRequests().length, fake.inFlight()], [1, 1, 0]);
});
