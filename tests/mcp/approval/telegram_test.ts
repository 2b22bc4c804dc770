import assert from "node:assert/strict";
import { FakeTelegram } from "../../../evals/fake_telegram/mod.ts";
import { customerWrites, LANDMARKS } from "../../../evals/projects/mod.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { testClock } from "../../support/clock.ts";
import { openTelegramDesk } from "../../support/telegram.ts";
import { until } from "../../support/until.ts";
import { dialogOf, REPLY, reply, sentTexts } from "./reply.ts";

const open = (options = {}) =>
  openTelegramDesk({ ...options, env: { TELETYPE_MCP_APPROVAL: "telegram", ...options.env } });

async function leftWaiting(desk, args) {
  const { question, result } = await desk.start(REPLY, args);
  assert.match((await desk.outwait(result, MINUTE / 4)).text, /not answered in Telegram yet[^]*Repeat the same call/);
  return question;
}

Deno.test("the person sees the recipient and the whole text as it is, and their yes sends it", async () => {
  await using desk = await open();
  const text = `<b>Dear</b> *Anna*, ${"a long story, ".repeat(400)}the end`;
  const { question, result } = await desk.start(REPLY, reply(desk, text));
  const shown = desk.chat.messages.map((message) => message.text).join("");
  assert.ok(shown.includes(text) && shown.includes(LANDMARKS.anna), shown);
  assert.deepEqual(desk.fake.writes(), []);
  desk.chat.press(question, "Approve");
  assert.ok(!(await result).isError);
  assert.deepEqual(sentTexts(desk), [text]);
  await until(() => question.buttons[0][0].text === "✓ Approve");
});

Deno.test("a dry run asks nobody", async () => {
  await using desk = await open();
  await desk.ok(REPLY, { ...reply(desk), dry_run: true });
  assert.deepEqual(desk.telegram.calls, []);
});

Deno.test("a press from someone else is no yes, and a written reply is a correction", async () => {
  await using desk = await open();
  const { question, result } = await desk.start(REPLY, reply(desk));
  desk.chat.press(question, "Approve", { id: 77 });
  desk.telegram.addChat(77).press(question, "Approve");
  desk.chat.write({ text: "approve", quoting: question });
  assert.match((await result).text, /Nothing was changed: .* correction: "approve"/);
  assert.deepEqual(desk.fake.writes(), []);
  assert.match(await desk.fails("get_last_feedback_response", { message_id: question.id }), /no question/);
});

Deno.test("a repeated call picks up the yes that came meanwhile, and a yes works once", async () => {
  await using desk = await open();
  const args = { ...reply(desk), allow_duplicate: true };
  const question = await leftWaiting(desk, args);
  desk.chat.press(question, "Approve");
  await until(() => question.buttons.flat().length === 1);
  assert.deepEqual(desk.fake.writes(), []);
  await desk.ok(REPLY, args);
  assert.equal(desk.questions().length, 1);
  desk.answerWith((again) => desk.chat.press(again, "Decline"));
  assert.match(await desk.fails(REPLY, args), /declined/);
  assert.equal(sentTexts(desk).length, 1);
});

Deno.test("a yes that comes after a cancelled call writes nothing until the call is repeated", async () => {
  await using desk = await open();
  const client = new AbortController();
  const { question } = await desk.start(REPLY, reply(desk), { signal: client.signal });
  client.abort();
  await until(() => desk.logs.some(({ outcome }) => outcome === "cancelled"));
  desk.chat.press(question, "Approve");
  await until(() => question.buttons.flat().length === 1);
  assert.deepEqual(desk.fake.writes(), []);
  await desk.ok(REPLY, reply(desk));
  assert.deepEqual([desk.questions().length, sentTexts(desk).length], [1, 1]);
});

Deno.test("the same call on a second server takes the approval over, and the customer gets one message", async () => {
  const clock = testClock();
  const env = { TELETYPE_MCP_DATA_DIR: await Deno.makeTempDir() };
  const first = await open({ clock, env, telegram: new FakeTelegram(clock), transport: "http" });
  const second = await open({ clock, env, telegram: first.telegram, project: first.project, fake: first.fake });
  const { question, result } = await first.start(REPLY, reply(first));
  const repeated = second.ok(REPLY, reply(first));
  assert.match((await result).text, /identical call has taken over/);
  first.chat.press(question, "Approve");
  await repeated;
  assert.deepEqual([first.questions().length, sentTexts(first).length], [1, 1]);
  await Promise.all([first.close(), second.close()]);
  await Deno.remove(env.TELETYPE_MCP_DATA_DIR, { recursive: true });
});

Deno.test("a yes covers no other text, and is worthless once it has expired", async () => {
  await using desk = await open();
  const question = await leftWaiting(desk, reply(desk));
  desk.chat.press(question, "Approve");
  await until(() => question.buttons.flat().length === 1);
  desk.answerWith((again) => desk.chat.press(again, "Decline"));
  assert.match(await desk.fails(REPLY, reply(desk, "Your order is cancelled.")), /declined/);
  desk.clock.advance(30 * MINUTE);
  assert.match(await desk.fails(REPLY, reply(desk)), /declined/);
  assert.deepEqual([desk.questions().length, desk.fake.writes()], [3, []]);
});

Deno.test("silence ends in expiry, and a press after it writes nothing", async () => {
  await using desk = await open({ env: { TELEGRAM_NON_EMERGENCY_TIMEOUT_SECONDS: "86400" } });
  const { question, result } = await desk.start(REPLY, reply(desk));
  const onScreen = { ...question };
  assert.match((await desk.outwait(result, 5 * MINUTE)).text, /request in Telegram expired/);
  await until(() => question.buttons[0][0].text === "⌛ Expired");
  desk.chat.press(onScreen, "Approve");
  desk.answerWith((again) => desk.chat.press(again, "Decline"));
  assert.match(await desk.fails(REPLY, reply(desk)), /declined/);
  assert.deepEqual(desk.fake.writes(), []);
});

Deno.test("a yes does not send a reply that the customer's newer message has outdated", async () => {
  await using desk = await open();
  const { question, result } = await desk.start(REPLY, reply(desk));
  customerWrites(desk.project, dialogOf(desk.project, LANDMARKS.anna), "Please cancel the order.");
  desk.chat.press(question, "Approve");
  assert.match((await result).text, /Nothing was changed: .*a new message came/);
  assert.deepEqual(desk.fake.writes(), []);
});

Deno.test("a write is refused with the reason when the chat is blocked or is another project's", async () => {
  await using blocked = await open();
  blocked.chat.blocked = true;
  assert.match(await blocked.fails(REPLY, reply(blocked)), /Nothing was changed: .*blocked the Telegram bot/);
  await using other = await open({ transport: "http", env: { TELETYPE_API_TOKEN: "the-owners-token" } });
  assert.match(await other.fails(REPLY, reply(other)), /belongs to another project/);
  assert.deepEqual([blocked.fake.writes(), other.fake.writes(), other.telegram.calls], [[], [], []]);
});
