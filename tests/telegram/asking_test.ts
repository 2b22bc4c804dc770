import assert from "node:assert/strict";
import { badRequest, Refusal, tooManyRequests } from "../../evals/fake_telegram/mod.ts";
import { openDesk } from "../support/harness.ts";
import { openTelegramDesk, png } from "../support/telegram.ts";
import { until } from "../support/until.ts";

async function deskThatAnswers(options) {
  const desk = await openTelegramDesk(options);
  desk.answerWith((quoting) => desk.chat.write({ text: " Ship it ", quoting }));
  return desk;
}

for (const [transport, era] of [["stdio", 2025], ["stdio", 2026], ["http", 2025], ["http", 2026]]) {
  Deno.test(`a question over ${transport} in ${era} gets its answer, its id and a silent receipt`, async () => {
    await using desk = await deskThatAnswers({ transport, era });
    const result = await desk.ok("telegram_chat", { summary: "<b>Ready?</b>", project_directory: "/srv/a&b" });
    const [question, receipt] = await until(() => desk.chat.messages.length === 2 && desk.chat.messages);
    assert.equal(result.text, `Answered (message_id ${question.id}): "Ship it"`);
    assert.equal(result.data, undefined);
    assert.equal(question.text, "Project: /srv/a&b\nTimeout: 180 s\n\nReady?");
    assert.deepEqual([receipt.text, receipt.silent], ["Received", true]);
  });
}

Deno.test("Telegram works with no Teletype token, in the server's language", async () => {
  await using desk = await deskThatAnswers({ env: { TELETYPE_API_TOKEN: "", TELETYPE_MCP_LOCALE: "ru" } });
  assert.match((await desk.ok("telegram_chat")).text, /^Получен ответ/);
  await until(() => desk.chat.messages.at(-1).text === "Получено");
});

Deno.test("the tools are absent without a bot, and over HTTP for any other project", async () => {
  await using plain = await openDesk();
  await using other = await openTelegramDesk({ transport: "http", env: { TELETYPE_API_TOKEN: "the-owners-token" } });
  for (const desk of [plain, other]) {
    assert.ok(!(await desk.client.listTools()).tools.some(({ name }) => /telegram|feedback/.test(name)));
    await assert.rejects(desk.call("telegram_chat"));
  }
  assert.deepEqual(other.telegram.calls, []);
});

for (const [parse_mode, summary] of [["HTML", "a < b"], ["MarkdownV2", "Done."], ["markdown", "snake_case"]]) {
  Deno.test(`${summary} in ${parse_mode} mode arrives as it was written, and the result says so`, async () => {
    await using desk = await deskThatAnswers();
    const { text } = await desk.ok("telegram_chat", { summary, parse_mode, project_directory: "/a_b.<c>" });
    assert.equal(desk.questions()[0].text, `Project: /a_b.<c>\nTimeout: 180 s\n\n${summary}`);
    assert.match(text, /without formatting/);
  });
}

Deno.test("parse_mode none wins over the environment, and an unknown mode is refused", async () => {
  await using desk = await deskThatAnswers();
  await desk.ok("telegram_chat", { summary: "<b>x</b>", parse_mode: "None" });
  assert.match(desk.questions()[0].text, /<b>x<\/b>$/);
  assert.match(await desk.fails("telegram_chat", { parse_mode: "rtf" }), /HTML, MarkdownV2, Markdown or none/);
});

for (const [parse_mode, start, end] of [["HTML", "<b>", "</b>"], ["MarkdownV2", "*", "*"], ["Markdown", "_", "_"]]) {
  Deno.test(`10,000 characters in one ${parse_mode} span arrive whole and formatted`, async () => {
    await using desk = await openTelegramDesk();
    desk.answerWith(() => desk.chat.write({ text: "ok", quoting: desk.chat.messages[0] }));
    const words = "слово 🦔 ".repeat(1250);
    const { text } = await desk.ok("telegram_chat", { summary: start + words + end, parse_mode });
    const parts = desk.chat.messages.filter(({ replyTo }) => !replyTo);
    assert.deepEqual(parts.map((part) => [part.parseMode, part.forceReply]), [
      [parse_mode, false],
      [parse_mode, false],
      [parse_mode, true],
    ]);
    assert.ok(parts.map((part) => part.text).join("").endsWith(`\n\n${words}`));
    assert.equal(text, `Answered (message_id ${parts[2].id}): "ok"`);
  });
}

Deno.test("markup that is refused for any reason goes out as plain text", async () => {
  await using desk = await openTelegramDesk();
  desk.answerWith((quoting) => desk.chat.write({ text: "ok", quoting }));
  const summary = `${"<b>".repeat(5000)}a${"</b>".repeat(5000)}`;
  assert.match((await desk.ok("telegram_chat", { summary })).text, /"ok"\n.*without formatting/);
  assert.ok(desk.chat.messages.map(({ text }) => text).join("").includes(summary));
});

Deno.test("a 40-letter Russian button returns its whole text, and gives way to the outcome", async () => {
  await using desk = await openTelegramDesk();
  const label = "Перенести".padEnd(40, "я");
  const quick_replies = [{ text: "A" }, { text: "B", callback_data: "b" }, { text: "C" }, { text: label }];
  const { question, result } = await desk.start("telegram_chat", { quick_replies });
  assert.deepEqual(question.buttons.map((row) => row.length), [3, 1]);
  const onScreen = { ...question };
  desk.chat.press(onScreen, label);
  desk.chat.press(onScreen, "B");
  assert.equal((await result).text, `Answered (message_id ${question.id}): "${label}"`);
  await until(() => desk.telegram.toasts.length === 2 && question.buttons.flat().length === 1);
  assert.deepEqual(desk.telegram.toasts, ["Received", "This question is closed."]);
  assert.equal(question.buttons[0][0].text, `✓ ${label}`);
});

Deno.test("images go out after the text, a failed one is reported, and quoting one answers", async () => {
  await using desk = await openTelegramDesk();
  const path = await Deno.makeTempFile();
  await Deno.writeFile(path, png(7));
  desk.telegram.failNext("sendPhoto", badRequest("PHOTO_INVALID_DIMENSIONS"));
  desk.chat.onMessage = (message) => message.photo && desk.chat.write({ text: "Nice", quoting: message });
  const { text } = await desk.ok("telegram_chat", { images: [path, path] });
  await Deno.remove(path);
  assert.match(text, /"Nice"\nThe image .* was not sent.*PHOTO_INVALID_DIMENSIONS/);
  assert.deepEqual(desk.chat.messages[1].photo, png(7));
});

Deno.test("only a real image file goes out, and only over stdio", async () => {
  await using desk = await openTelegramDesk();
  await using remote = await openTelegramDesk({ transport: "http" });
  const dir = await Deno.makeTempDir();
  await Deno.writeTextFile(`${dir}/notes.png`, "my notes");
  await Deno.writeFile(`${dir}/huge.png`, png());
  await Deno.truncate(`${dir}/huge.png`, 11_000_000);
  const refusals = {
    [`${dir}/notes.png`]: /not a PNG/,
    [`${dir}/huge.png`]: /10 MB/,
    [`${dir}/missing.png`]: /not a file/,
    [dir]: /not a file/,
    "shot.png": /not an absolute path/,
  };
  for (const [path, cause] of Object.entries(refusals)) {
    assert.match(await desk.fails("telegram_chat", { images: [path] }), cause);
  }
  assert.match(await remote.fails("telegram_chat", { images: [`${dir}/huge.png`] }), /only over stdio/);
  await Deno.remove(dir, { recursive: true });
  assert.deepEqual([...desk.telegram.calls, ...remote.telegram.calls], []);
});

Deno.test("a 429 is waited out, and the question arrives once", async () => {
  await using desk = await deskThatAnswers();
  const before = desk.clock.now();
  desk.telegram.failNext("sendMessage", tooManyRequests(3));
  await desk.ok("telegram_chat");
  assert.equal(desk.questions().length, 1);
  assert.ok(desk.clock.now() - before >= 3000);
  desk.telegram.failNext("getFile", tooManyRequests(3600));
  desk.answerWith((quoting) => desk.chat.write({ photo: png(), quoting }));
  assert.match((await desk.ok("telegram_chat")).text, /could not be downloaded.*retry after 3600/);
  assert.equal((await desk.ok("get_last_feedback_response")).content[1].type, "image");
});

Deno.test("a blocked bot, a wrong token and a wrong chat are each named", async () => {
  await using desk = await openTelegramDesk();
  desk.chat.blocked = true;
  assert.match(await desk.fails("telegram_chat"), /blocked the Telegram bot[^]*Restart/);
  await using badToken = await openTelegramDesk({ env: { TELEGRAM_BOT_TOKEN: "1:revoked" } });
  assert.match(await badToken.fails("telegram_chat"), /does not accept the bot's token/);
  await using badChat = await openTelegramDesk({ env: { TELEGRAM_CHAT_ID: "42" } });
  assert.match(await badChat.fails("telegram_chat"), /not a private chat[^]*doctor --online/);
});

Deno.test("a webhook on the bot is reported and never deleted, whether set before or during a wait", async () => {
  await using desk = await openTelegramDesk();
  desk.telegram.webhookUrl = "https://other.example/hook";
  assert.match(await desk.fails("telegram_chat"), /has a webhook/);
  assert.deepEqual(desk.chat.messages, []);
  desk.telegram.webhookUrl = "";
  const { question, result } = await desk.start("telegram_chat");
  desk.telegram.webhookUrl = "https://other.example/hook";
  assert.match((await result).text, new RegExp(`has a webhook.*stays open as message_id ${question.id}`));
  assert.ok(!desk.telegram.calls.includes("deleteWebhook"));
});

Deno.test("the bot's token is in no log or result, and a send that may have arrived is not repeated", async () => {
  await using desk = await openTelegramDesk({ env: { LOG_LEVEL: "debug", TELEGRAM_POLL_INTERVAL_MS: "10" } });
  const token = desk.telegram.env.TELEGRAM_BOT_TOKEN;
  const leaky = new TypeError(`error sending request for url (https://telegram.invalid/bot${token}/)`);
  desk.telegram.failNext("sendMessage", leaky);
  desk.telegram.failNext("sendMessage", new Refusal(502, `Bad Gateway for /bot${token}`));
  const texts = [await desk.fails("telegram_chat"), await desk.fails("telegram_chat")];
  assert.equal(desk.telegram.calls.filter((method) => method === "sendMessage").length, 2);
  desk.telegram.failNext("getUpdates", leaky);
  desk.telegram.failNext("download", leaky);
  desk.answerWith((quoting) => {
    desk.chat.write({ photo: png(), quoting });
    desk.telegram.failNext("sendMessage", leaky);
  });
  texts.push((await desk.ok("telegram_chat")).text);
  await until(() => desk.logs.some(({ event }) => event === "telegram_feedback_failed"));
  assert.ok(desk.logs.some(({ event }) => event === "telegram_poll_failed"));
  assert.ok(!JSON.stringify([texts, desk.logs]).includes(token.split(":")[1]));
});
