import assert from "node:assert/strict";
import { FakeTelegram } from "../../evals/fake_telegram/mod.ts";
import { readTelegramBot, readTelegramConfig } from "../../lib/config/telegram.ts";
import { openStore } from "../../lib/store/mod.ts";
import { checkTelegram } from "../../lib/telegram/check.ts";
import { testClock } from "../support/clock.ts";
import { openTelegramDesk } from "../support/telegram.ts";

const clock = testClock();

async function check(telegram, chatId, store = openStore({ path: ":memory:", clock })) {
  const { signal } = new AbortController();
  const bot = readTelegramBot(telegram.env);
  const findings = await checkTelegram({ bot, chatId, store, fetch: telegram.fetch, clock, signal });
  return findings.map(({ ok, prose, hint }) => `${ok ? "ok" : "fail"} ${prose.en} ${hint?.en ?? ""}`.trim()).join("\n");
}

Deno.test("the check names the bot and the person, and sends nothing", async () => {
  const telegram = new FakeTelegram(clock);
  assert.equal(
    await check(telegram, telegram.chat.id),
    'ok The bot is @example_support_bot.\nok Questions go to "Ольга".',
  );
  telegram.webhookUrl = "https://other.example/hook";
  assert.match(await check(telegram, telegram.chat.id), /fail This Telegram bot has a webhook/);
  assert.deepEqual(telegram.chat.messages, []);
});

Deno.test("the check leads a new user to their chat id, and confirms no update", async () => {
  const telegram = new FakeTelegram(clock);
  assert.match(await check(telegram), /not set\. Send any message to @example_support_bot/);
  telegram.addChat(-5).write({ text: "hi" });
  telegram.chat.write({ text: "/start" });
  for (const chatId of [undefined, 42, -5]) {
    clock.advance(5000);
    assert.match(await check(telegram, chatId), /your own id: TELEGRAM_CHAT_ID=5550001 \("Ольга"\)$/);
  }
  assert.equal(telegram.updates.unconfirmed, 2);
});

Deno.test("the check does not poll against a running server", async () => {
  await using desk = await openTelegramDesk();
  await desk.start("telegram_chat");
  assert.match(await check(desk.telegram, undefined, desk.app.runtime.store), /A running server/);
  assert.equal(desk.telegram.updates.conflicts, 0);
});

Deno.test("settings are read as people type them, and a bad number falls back", () => {
  const env = { TELEGRAM_BOT_TOKEN: " bot1:abc\r", TELEGRAM_CHAT_ID: " 7 " };
  const read = (more) => readTelegramConfig({ ...env, ...more });
  const config = read({
    TELEGRAM_API_ROOT: "http://127.0.0.1:8081/",
    TELEGRAM_PARSE_MODE: "markdownv2",
    TELEGRAM_MAX_IMAGES: "many",
    TELEGRAM_DEFAULT_TIMEOUT_SECONDS: "60",
    TELEGRAM_NON_EMERGENCY_TIMEOUT_SECONDS: "0",
    TELEGRAM_READ_RECEIPT_ENABLED: "False",
  });
  assert.partialDeepStrictEqual(config, {
    token: "1:abc",
    chatId: 7,
    apiRoot: "http://127.0.0.1:8081",
    parseMode: "MarkdownV2",
    maxImages: 8,
    emergencyTimeoutMs: 60_000,
    timeoutMs: 1000,
    receipt: undefined,
  });
  assert.equal(read({ TELEGRAM_CHAT_ID: "" }), undefined);
  assert.throws(() => read({ TELEGRAM_CHAT_ID: "-100123" }), /private chat/);
  assert.throws(() => read({ TELEGRAM_BOT_TOKEN: "secret/../x" }), (error) => !error.message.includes("secret"));
  assert.throws(() => read({ TELEGRAM_API_ROOT: "telegram" }), /http or https/);
});
