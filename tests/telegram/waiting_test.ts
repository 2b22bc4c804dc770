import assert from "node:assert/strict";
import { FakeTelegram, Refusal } from "../../evals/fake_telegram/mod.ts";
import { DAY, MINUTE, SECOND, systemClock } from "../../lib/clock.ts";
import { StoreUnavailableError } from "../../lib/store/mod.ts";
import { escalate } from "../../lib/telegram/escalate.ts";
import { testClock } from "../support/clock.ts";
import { openTelegramDesk } from "../support/telegram.ts";
import { until } from "../support/until.ts";

const quick_replies = [{ text: "Yes" }, { text: "No", callback_data: "no" }];

Deno.test("a timeout is no error, and the late answer can be fetched again and again", async () => {
  await using desk = await openTelegramDesk({ env: { TELEGRAM_NON_EMERGENCY_TIMEOUT_TEXT: "Carry on." } });
  const { question, result } = await desk.start("telegram_chat", { summary: "Refund?", quick_replies });
  const { text, isError } = await desk.outwait(result, MINUTE);
  assert.deepEqual([text, isError], [`No answer in 180 s (message_id ${question.id}). Carry on.`, undefined]);
  const fetched = desk.ok("get_last_feedback_response");
  desk.chat.write({ text: "Half" });
  assert.equal((await fetched).text, `Answered (message_id ${question.id}): "Half"\nThe question was: "Refund?"`);
  assert.match((await desk.ok("get_last_feedback_response", { message_id: question.id })).text, /"Half"$/);
  assert.equal(desk.questions().length, 1);
});

Deno.test("an unknown question is an error at once", async () => {
  await using desk = await openTelegramDesk();
  assert.match(await desk.fails("get_last_feedback_response"), /No question has been asked/);
  assert.match(await desk.fails("get_last_feedback_response", { message_id: 9 }), /no question with message_id 9/);
});

Deno.test("the 70-day timeout does not fire at once on a real clock, and heartbeats count up meanwhile", async () => {
  const env = { TELEGRAM_HEARTBEAT_INTERVAL_MS: "10", TELETYPE_MCP_CALL_TIMEOUT_MS: "1" };
  await using desk = await openTelegramDesk({ clock: systemClock, env });
  const beats = [];
  const { question, result } = await desk.start("telegram_chat", { emergency: true }, {
    onprogress: (beat) => beats.push(beat),
  });
  await until(() => beats.length >= 10);
  desk.chat.write({ text: "Here", quoting: question });
  assert.match((await result).text, /"Here"$/);
  assert.match(question.text, /Timeout: 6048000 s/);
  assert.deepEqual(
    beats.slice(0, 3).map(({ progress, total }) => [progress, total]),
    [1, 2, 3].map((n) => [n, undefined]),
  );
});

Deno.test("the 70-day timeout ends as an error after 70 days", async () => {
  await using desk = await openTelegramDesk();
  const started = desk.clock.now();
  const { result } = await desk.start("telegram_chat", { emergency: true });
  desk.clock.advance(69 * DAY);
  const { text, isError } = await desk.outwait(result, DAY / 4);
  assert.ok(isError && desk.clock.now() - started >= 70 * DAY);
  assert.match(text, /^No answer/);
});

Deno.test("a press at 300 s, after the client left at 60 s, is still there an hour later", async () => {
  await using desk = await openTelegramDesk();
  const client = new AbortController();
  const { question, result } = await desk.start("telegram_chat", { quick_replies }, { signal: client.signal });
  desk.clock.advance(60 * SECOND);
  client.abort();
  await assert.rejects(result);
  desk.clock.advance(240 * SECOND);
  desk.chat.press(question, "No");
  await desk.outwait(until(() => question.buttons[0][0].text === "✓ No"), 200);
  desk.clock.advance(60 * MINUTE);
  assert.match((await desk.ok("get_last_feedback_response")).text, /^Answered .*: "no"/);
});

Deno.test("a question that nobody answers expires, loses its buttons and ends the polling", async () => {
  await using desk = await openTelegramDesk();
  const { question, result } = await desk.start("telegram_chat", { quick_replies });
  await desk.outwait(result, MINUTE);
  desk.clock.advance(DAY);
  await desk.outwait(until(() => question.buttons[0][0].text === "⌛ Expired"), 10 * SECOND);
  assert.match(await desk.fails("get_last_feedback_response"), /has expired/);
  await until(() => !desk.telegram.updates.isPolled);
});

Deno.test("after a restart the server listens unasked, and has the answer that came while it was down", async () => {
  const clock = testClock();
  const dir = await Deno.makeTempDir();
  const options = { clock, telegram: new FakeTelegram(clock), env: { TELETYPE_MCP_DATA_DIR: dir } };
  const before = await openTelegramDesk(options);
  const { question } = await before.start("telegram_chat");
  await before.close();
  before.chat.write({ text: "Back", quoting: question });
  const after = await openTelegramDesk(options);
  await until(() => after.chat.messages.at(-1).text === "Received");
  assert.match((await after.ok("get_last_feedback_response")).text, /"Back"/);
  await after.close();
  await Deno.remove(dir, { recursive: true });
});

Deno.test("an update is confirmed only once stored, and one that comes twice answers only one question", async () => {
  await using desk = await openTelegramDesk({ env: { TELEGRAM_POLL_INTERVAL_MS: "10" } });
  const first = await desk.start("telegram_chat", { quick_replies });
  await desk.outwait(first.result, MINUTE);
  const second = await desk.start("telegram_chat", { quick_replies });
  const { store } = desk.app.runtime;
  const { swap } = store;
  let refusals = 0;
  store.swap = (key, ...rest) => {
    if (!key.includes(":question:")) return swap(key, ...rest);
    refusals++;
    return Promise.reject(new StoreUnavailableError({ en: "Down.", ru: "Сбой." }));
  };
  desk.chat.write({ text: "for the second" });
  await until(() => refusals >= 2);
  assert.equal(desk.telegram.updates.unconfirmed, 1);
  store.swap = async (key, ...rest) => {
    if (key.includes(":question:")) desk.telegram.failNext("getUpdates", new TypeError("connection reset"));
    return await swap(key, ...rest);
  };
  assert.match((await desk.outwait(second.result, 100)).text, /"for the second"$/);
  await desk.outwait(until(() => desk.telegram.updates.unconfirmed === 0), 100);
  assert.equal(first.question.buttons.flat().length, 2);
});

Deno.test("silence during an outage, or while another program takes the updates, is an error", async () => {
  await using desk = await openTelegramDesk({ env: { TELEGRAM_POLL_INTERVAL_MS: "10" } });
  for (let poll = 0; poll < 3; poll++) desk.telegram.failNext("getUpdates", new Refusal(409, "Conflict: terminated"));
  assert.match(await desk.fails("telegram_chat"), /Another program is reading/);

  await using cutOff = await openTelegramDesk();
  for (let poll = 0; poll < 5000; poll++) cutOff.telegram.failNext("getUpdates", new TypeError("no route"));
  const result = cutOff.fails("telegram_chat");
  await until(() => cutOff.questions().length === 1);
  assert.match(await cutOff.outwait(result, 10 * SECOND), /Telegram did not answer.*stays open/);
});

Deno.test("waits over HTTP hold no slot, and have a cap of their own", async () => {
  await using desk = await openTelegramDesk({ transport: "http", era: 2026 });
  const results = [];
  for (let asked = 0; asked < 64; asked++) results.push((await desk.start("telegram_chat")).result);
  assert.match(await desk.fails("telegram_chat"), /64 calls are already waiting/);
  await desk.ok("get_capabilities");
  for (const quoting of desk.questions()) desk.chat.write({ text: `for ${quoting.id}`, quoting });
  for (const { text } of await Promise.all(results)) assert.match(text, /message_id (\d+)\): "for \1"$/);
});

Deno.test("an escalation asks once, as plain text, and its answer can be fetched", async () => {
  await using desk = await openTelegramDesk();
  const { telegram, stopping } = desk.app.runtime;
  const ask = () => escalate(telegram, { key: "run-1", text: { en: "<b>Stuck", ru: "Застряли" } }, stopping);
  const [message_id, again] = await Promise.all([ask(), ask()]);
  assert.deepEqual(desk.questions().map(({ id, text }) => [id, text]), [[again, "<b>Stuck"]]);
  desk.chat.write({ text: "Leave it", quoting: { id: message_id } });
  assert.match((await desk.ok("get_last_feedback_response", { message_id })).text, /"Leave it"$/);
});
