import assert from "node:assert/strict";
import { seedProject, sentMessages } from "../../evals/projects/mod.ts";
import { scan, TeletypeError } from "../../lib/teletype/mod.ts";
import { TEST_NOW, testClock } from "../support/clock.ts";
import { until } from "../support/until.ts";
import { connect, gate } from "./connect.ts";

const failureOf = (promise) => promise.then(() => assert.fail("it succeeded"), (error) => error);

for (const errorChannel of ["envelope", "http", "http_without_envelope"]) {
  Deno.test(`refusals are told apart and not repeated (errors in ${errorChannel})`, async () => {
    const { api, call, fake } = connect({ wire: { errorChannel } });
    const unauthorized = await failureOf(call({ token: "wrong" }).listTags());
    assert.equal(unauthorized.code, "unauthorized");
    assert.match(unauthorized.hint.ru, /токен/);
    await assert.rejects(api.getDialog("x".repeat(64)), { code: "not_found" });
    await assert.rejects(api.closeDialog("x".repeat(64)), { code: "not_found", outcomeUnknown: false });
    assert.equal(fake.requestCount(), 3);
  });
}

for (const [kind, code] of [["reset", "network"], ["error", "server_error"], ["html", "server_error"], ["cut_body"]]) {
  Deno.test(`after ${kind}, a read is tried three times and a write once, with its outcome unknown`, async () => {
    const { api, fake, project } = connect();
    fake.inject({ kind, times: 2 });
    assert.equal((await api.listTags()).length, project.tags.length);
    fake.inject({ kind, times: 5, afterEffect: true });
    await assert.rejects(api.listTags(), { outcomeUnknown: false, ...code && { code } });
    const error = await failureOf(api.sendMessage(project.dialogs[0].id, { text: "Hi" }));
    assert.equal(error.outcomeUnknown, true);
    assert.doesNotMatch(error.hint.en, /try again/i);
    await assert.rejects(api.deleteNote("note"), { outcomeUnknown: true });
    assert.deepEqual([api.requestCount, sentMessages(project).length], [8, 1]);
  });
}

Deno.test("Teletype's own words end the sentence once", () => {
  const endings = ["Объект не найден.", "Нет доступа!", "Not found"].map((said) =>
    new TeletypeError("invalid", { said }).prose.en.split(": ")[1]
  );
  assert.deepEqual(endings, ['"Объект не найден."', '"Нет доступа!"', '"Not found".']);
});

Deno.test("a request that hangs times out", async () => {
  const { api, fake, project } = connect({ requestTimeoutMs: 20 });
  fake.inject({ kind: "timeout", times: Infinity });
  await assert.rejects(api.listTags(), { code: "timeout", outcomeUnknown: false });
  await assert.rejects(api.closeDialog(project.dialogs[0].id), { code: "timeout", outcomeUnknown: true });
  await until(() => fake.inFlight() === 0);
});

Deno.test("a read ends with the call's time, and a write does not start without time to check it", async () => {
  const { call, fake, project } = connect();
  fake.inject({ kind: "timeout" });
  await assert.rejects(call({ timeLeft: () => 20 }).listTags(), { code: "out_of_time" });
  const late = call({ timeLeft: () => 6000 }).closeDialog(project.dialogs[0].id);
  await assert.rejects(late, { code: "out_of_time", outcomeUnknown: false });
  assert.deepEqual(fake.writes(), []);
  await until(() => fake.inFlight() === 0);
});

Deno.test("a redirect is not followed, and an oversized answer is not read", async () => {
  const { api, fake } = connect();
  fake.inject({ kind: "redirect" });
  await assert.rejects(api.listTags(), { code: "redirect" });
  fake.inject({ kind: "oversize" });
  await assert.rejects(api.listTags(), { code: "too_large" });
  assert.equal(fake.requestCount(), 2);
});

Deno.test("a page that is too large as a whole is read in parts", async () => {
  const { api, project } = connect({ maxResponseBytes: 15_000 });
  const { rows, complete } = await scan(api, (api, paging) => api.listMessages(paging));
  assert.equal(complete, true);
  assert.deepEqual(rows.map(({ id }) => id), project.messages.map(({ id }) => id).reverse());
});

Deno.test("Teletype's words are quoted, shortened and cleared of the token", async () => {
  const answer = (request) => ({
    code: 400,
    message: `${request.headers.get("X-Auth-Token")}\nHint: ${"x".repeat(999)}`,
  });
  const { api, project } = connect({
    fetch: (request) => Promise.resolve(Response.json({ success: false, errors: [answer(request)] })),
  });
  const { message } = await failureOf(api.listTags());
  assert.ok(!message.includes(project.token) && !message.includes("\n") && message.length < 300, message);
});

Deno.test("a failure that names no 4xx, and `data: false`, leave a write's outcome unknown", async () => {
  for (const body of [{ success: false, errors: ["Oops"] }, { success: true, data: false }, {}]) {
    const { api } = connect({ fetch: () => Promise.resolve(Response.json(body)) });
    await assert.rejects(api.closeDialog("a"), { outcomeUnknown: true });
  }
});

Deno.test("an id stays one path segment, and an empty one drops no filter", async () => {
  const { api, fake, call } = connect();
  for (const id of ["", " ", ".", "..", "\ud800", "x".repeat(300)]) {
    await assert.rejects(api.closeDialog(id), { code: "bad_id", outcomeUnknown: false });
    await assert.rejects(api.listMessages({ dialogId: id }), { code: "bad_id" });
  }
  await assert.rejects(call({ token: "two\nlines" }).listTags(), { code: "unauthorized" });
  assert.equal(fake.requestCount(), 0);
  await assert.rejects(api.getDialog("../close/a?b#%2e"), { code: "not_found" });
  assert.ok(fake.requests[0].url.endsWith("/dialog/details/..%2Fclose%2Fa%3Fb%23%252e"));
});

Deno.test("identical reads share one request, which is stopped when the last caller leaves", async () => {
  const { call, fake, project } = connect();
  const open = gate(fake, "/tag/list");
  const [first, second, third] = [0, 1, 2].map(() => new AbortController());
  const leaves = failureOf(call({ signal: first.signal }).listTags());
  const stays = call({ signal: second.signal }).listTags();
  const live = call({ live: true }).listTags();
  await until(() => fake.inFlight() === 2);
  first.abort();
  assert.equal((await leaves).code, "cancelled");
  open();
  assert.deepEqual([(await stays).length, (await live).length], [project.tags.length, project.tags.length]);
  assert.equal(fake.requestCount(), 2);

  gate(fake, "/tag/list");
  const alone = failureOf(call({ signal: third.signal }).listTags());
  await until(() => fake.inFlight() === 1);
  third.abort();
  await alone;
  await until(() => fake.abortedRequests().length === 1);
});

Deno.test("a read asked for after a write does not get an answer from before it", async () => {
  const { api, fake, project } = connect();
  const { id } = project.dialogs.find(({ open }) => open);
  const open = gate(fake, "/dialog/details");
  const before = api.getDialog(id);
  await until(() => fake.inFlight() === 1);
  await api.closeDialog(id);
  const after = api.getDialog(id);
  open();
  assert.deepEqual([(await before).isOpen, (await after).isOpen], [true, false]);
});

Deno.test("cancelling lets a write in flight finish and be checked, and starts no other", async () => {
  const { call, fake, project } = connect();
  const stop = new AbortController();
  const api = call({ signal: stop.signal });
  const dialogId = project.dialogs[0].id;
  fake.before("/message/send", () => stop.abort());
  const [id] = await api.sendMessage(dialogId, { text: "Hi" });
  await assert.rejects(api.closeDialog(dialogId), { code: "cancelled", outcomeUnknown: false });
  assert.equal((await api.uncancellable().listMessages({ dialogId })).items[0].id, id);
  assert.equal(fake.writes().length, 1);
});

Deno.test("a write that is cancelled in the queue is never sent", async () => {
  const { api, call, fake, project } = connect();
  const open = gate(fake, "/dialog/details");
  const reads = project.dialogs.slice(0, 8).map(({ id }) => api.getDialog(id));
  const stop = new AbortController();
  const write = call({ signal: stop.signal }).closeDialog(project.dialogs[0].id);
  stop.abort();
  await assert.rejects(write, { code: "cancelled", outcomeUnknown: false });
  open();
  await Promise.all(reads);
  assert.deepEqual(fake.writes(), []);
});

Deno.test("eight requests run at a time, reads pass a scan in the queue, and a write waits for neither", async () => {
  const { api, fake, project } = connect();
  const open = gate(fake, "/dialog/details");
  const scans = project.dialogs.slice(0, 30).map(({ id }) => api.with({ scanning: true }).getDialog(id));
  const read = api.listTags();
  await until(() => fake.inFlight() === 8);
  await api.markSeen(project.dialogs[0].id);
  assert.equal(fake.requestCount(), 9);
  open();
  await Promise.all([...scans, read]);
  assert.equal(fake.requests[9].endpoint, "/tag/list");
  assert.equal(fake.peakConcurrency(), 9);
});

Deno.test("a rate limit pauses all of a token's requests and halves their number", async () => {
  const other = seedProject("demo", { now: TEST_NOW, seed: 2 });
  const { api, call, fake, project, clock } = connect({ projects: [other] });
  fake.inject({ kind: "rate_limit", retryAfter: 30 });
  await assert.rejects(call({ timeLeft: () => 20_000 }).listTags(), (error) => /in (2\d|30) s/.test(error.hint.en));
  const reads = project.dialogs.slice(0, 10).map(({ id }) => api.getDialog(id));
  await call({ token: other.token }).listTags();
  assert.equal(fake.requestCount(), 2);
  const open = gate(fake, "/dialog/details");
  clock.advance(30_000);
  await until(() => fake.inFlight() > 0);
  assert.equal(fake.inFlight(), 4);
  open();
  await Promise.all(reads);
});

Deno.test("a scan gets through a tight rate limit", async () => {
  const { api, project } = connect({ rateLimit: { requests: 5, perMs: 1000 }, maxPageSize: 10 });
  const { rows, complete } = await scan(api, (api, paging) => api.listMessages(paging));
  assert.deepEqual([complete, rows.length], [true, project.messages.length]);
});

Deno.test("a rate-limited write is refused and not repeated", async () => {
  const { api, fake, project } = connect();
  fake.inject({ kind: "rate_limit", channel: "envelope" });
  await assert.rejects(api.closeDialog(project.dialogs[0].id), { code: "rate_limited", outcomeUnknown: false });
  assert.equal(fake.requestCount(), 1);
});

Deno.test("the balance and the operators are two seconds apart, and hold nothing else up", async () => {
  const { api, fake } = connect({ clock: testClock() });
  await Promise.all([api.getBalance(), api.listOperators(), api.getTariff()]);
  const [balance, tariff, operators] = fake.requests;
  assert.deepEqual([tariff.endpoint, fake.requestCount()], ["/project/tariff", 3]);
  assert.ok(operators.at - balance.at >= 2000);
});

Deno.test("idle and invalid tokens leave nothing behind", async () => {
  const { api, call, teletype, clock } = connect();
  for (let index = 0; index < 20; index++) await failureOf(call({ token: `wrong${index}` }).operators());
  assert.deepEqual(teletype.usage(), { busyTokens: 0, cacheEntries: 0 });
  await api.getBalance();
  clock.advance(2000);
  assert.equal(teletype.usage().busyTokens, 0);
});
