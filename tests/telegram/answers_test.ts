import assert from "node:assert/strict";
import { FakeTelegram } from "../../evals/fake_telegram/mod.ts";
import { testClock } from "../support/clock.ts";
import { openTelegramDesk, png } from "../support/telegram.ts";
import { until } from "../support/until.ts";

const quick_replies = [{ text: "Yes" }, { text: "No" }];
const marksOf = ({ content }) => content.slice(1).map(({ data }) => Uint8Array.fromBase64(data).at(-1));

Deno.test("an album of 4 that is split over two polls is one answer, in order", async () => {
  const clock = testClock({ skipUpTo: 0 });
  const telegram = new FakeTelegram(clock);
  await using desk = await openTelegramDesk({ clock, telegram });
  const { question, result } = await desk.start("telegram_chat");
  telegram.updates.mostPerPoll = 2;
  desk.chat.write({ photo: png(1), text: "These", albumId: "a", quoting: question });
  for (const mark of [2, 3, 4]) desk.chat.write({ photo: png(mark), albumId: "a" });
  const answer = await result;
  assert.match(answer.text, /: "These"$/);
  assert.deepEqual(marksOf(answer), [1, 2, 3, 4]);
  assert.equal(answer.content[1].mimeType, "image/png");
});

Deno.test("whatever of an answer is not passed on is named", async () => {
  await using desk = await openTelegramDesk({ env: { TELEGRAM_MAX_IMAGES: "1" } });
  const ask = (...writings) => {
    desk.answerWith((quoting) => writings.forEach((writing) => desk.chat.write({ ...writing, quoting })));
    return desk.ok("telegram_chat");
  };
  const document = (name, type, bytes = new Uint8Array(9)) => ({ document: { name, type, bytes } });
  assert.deepEqual(marksOf(await ask(document("a.png", "image/png", png(5)))), [5]);
  assert.match((await ask(document("a.pdf", "application/pdf"))).text, /"a.pdf" of type "application\/pdf" is not/);
  assert.match((await ask(document("a.svg", "image/svg+xml"))).text, /"a.svg" .* not supported/);
  assert.match((await ask(document("a.png", "image/png", new Uint8Array(4e6)))).text, /too large/);
  assert.match((await ask({ sticker: true })).text, /reply was empty/);
  const album = await ask({ photo: png(1), albumId: "a" }, { photo: png(2), albumId: "a" });
  assert.deepEqual(marksOf(album), [1]);
  assert.match(album.text, /left out because of TELEGRAM_MAX_IMAGES: 1/);
});

Deno.test("strangers, groups, bots and earlier messages answer nothing", async () => {
  await using desk = await openTelegramDesk();
  desk.chat.write({ text: "written before the question" });
  const { question, result } = await desk.start("telegram_chat", { quick_replies });
  const [stranger, group] = [desk.telegram.addChat(77), desk.telegram.addChat(-77)];
  stranger.write({ text: "stranger", quoting: question });
  stranger.press(question, "No");
  group.write({ text: "group", quoting: question, from: { id: desk.chat.id } });
  desk.chat.press(question, "No", { id: 77 });
  desk.chat.write({ text: "bot", quoting: question, from: { id: desk.chat.id, is_bot: true } });
  desk.chat.write({ text: "/start" });
  desk.chat.write({ text: "mine, unquoted" });
  assert.match((await result).text, /"mine, unquoted"$/);
  assert.deepEqual([...stranger.messages, ...group.messages], []);
});

Deno.test("an unquoted message is not guessed onto one of two questions, and the person is told", async () => {
  await using desk = await openTelegramDesk();
  const first = await desk.start("telegram_chat", { quick_replies });
  const second = await desk.start("telegram_chat", { quick_replies });
  desk.chat.write({ text: "for whom?" });
  await until(() => desk.chat.messages.at(-1).text.includes("Use Reply"));
  desk.chat.write({ text: "one", quoting: first.question });
  desk.chat.write({ text: "one again", quoting: first.question });
  desk.chat.write({ text: "two" });
  assert.match((await first.result).text, /"one"$/);
  assert.match((await second.result).text, /"two"$/);
  await until(() => desk.chat.messages.some(({ text }) => text.includes("not an open question")));
});

Deno.test("an unquoted message under a later question is no answer to an earlier one", async () => {
  for (const fate of ["answered", "timed out"]) {
    await using desk = await openTelegramDesk();
    const first = await desk.start("telegram_chat", { summary: "Refund?", quick_replies, emergency: true });
    const second = await desk.start("telegram_chat", { summary: "Lunch?", quick_replies });
    if (fate === "answered") desk.chat.write({ text: "sure", quoting: second.question });
    await (fate === "answered" ? second.result : desk.outwait(second.result, 60_000));
    desk.chat.write({ text: "yes, at two" });
    await until(() => desk.chat.messages.some(({ text }) => text.includes("Use Reply")));
    desk.chat.write({ text: "no", quoting: first.question });
    assert.match((await first.result).text, /"no"$/, fate);
  }
});

Deno.test("a video beside a caption is named as left out", async () => {
  await using desk = await openTelegramDesk();
  desk.answerWith((quoting) => desk.chat.write({ text: "do it like this", video: true, quoting }));
  assert.match((await desk.ok("telegram_chat")).text, /"do it like this"\n.*"video\/mp4" is not supported/);
});

Deno.test("without buttons an unquoted message counts only if ForceReply is off", async () => {
  await using strict = await openTelegramDesk();
  const { question, result } = await strict.start("telegram_chat");
  strict.chat.write({ text: "unquoted" });
  strict.chat.write({ text: "quoted", quoting: question });
  assert.match((await result).text, /"quoted"$/);

  await using loose = await openTelegramDesk({ env: { TELEGRAM_FORCE_REPLY: "0", TELEGRAM_READ_RECEIPT_TEXT: " " } });
  loose.chat.onMessage = () => loose.chat.write({ text: "unquoted" });
  assert.match((await loose.ok("telegram_chat")).text, /"unquoted"$/);
  await until(() => loose.telegram.updates.unconfirmed === 0);
  assert.equal(loose.chat.messages.length, 1);
});
