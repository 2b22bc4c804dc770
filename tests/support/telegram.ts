import assert from "node:assert/strict";
import { FakeTelegram } from "../../evals/fake_telegram/mod.ts";
import { testClock } from "./clock.ts";
import { openDesk } from "./harness.ts";
import { until } from "./until.ts";

/** A PNG's signature, then a byte by which a test tells one image from another. */
export function png(mark = 0) {
  return new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, mark]);
}

/** `openDesk` with a fake Telegram bot, which several desks can share. No log may hold the bot's token. */
export async function openTelegramDesk(options = {}) {
  const { clock = testClock(), telegram = new FakeTelegram(clock) } = options;
  const desk = await openDesk({
    ...options,
    clock,
    env: { ...telegram.env, ...options.env },
    fetch: (request, fake) => (request.url.startsWith(telegram.env.TELEGRAM_API_ROOT) ? telegram : fake).fetch(request),
  });
  const { chat } = telegram;
  const questions = () => chat.messages.filter((message) => message.forceReply || message.buttons.length > 0);
  async function close() {
    await desk.close();
    assert.ok(!JSON.stringify(desk.logs).includes(telegram.env.TELEGRAM_BOT_TOKEN));
  }
  return {
    ...desk,
    telegram,
    chat,
    questions,
    /** Starts a call, and resolves once its question is in the chat and the bot is listening. */
    async start(name, args, requestOptions) {
      const before = questions().length;
      const result = desk.call(name, args, requestOptions);
      result.catch(() => {});
      const question = await until(() => questions()[before]);
      await until(() => telegram.updates.isPolled);
      return { question, result };
    },
    /** Moves the clock on, a step at a time, until `result` settles. */
    async outwait(result, stepMs) {
      let isSettled = false;
      result.catch(() => {}).then(() => isSettled = true);
      await until(() => isSettled || clock.advance(stepMs));
      return await result;
    },
    /** The person answers each question the moment it appears. */
    answerWith(answer) {
      chat.onMessage = (message) => questions().includes(message) && answer(message);
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
