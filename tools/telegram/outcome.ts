import * as z from "zod";
import { SECOND } from "../../lib/clock.ts";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import type { Prose } from "../../lib/i18n/prose.ts";
import type { ToolContext } from "../../lib/mcp/context.ts";
import type { Content } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { readAnswer } from "../../lib/telegram/answer.ts";
import type { Desk } from "../../lib/telegram/desk.ts";
import type { Question } from "../../lib/telegram/ledger.ts";
import { quote } from "../../lib/text/quote.ts";

export const emergency: z.ZodDefault<z.ZodBoolean> = param(z.boolean().default(false), {
  en: "Work cannot go on without the answer: wait for days, not minutes",
  ru: "Без ответа работать нельзя: ждать днями, а не минутами",
});

const NO_ANSWER_YET: Prose = {
  en: "The question stays open. Go on with what does not depend on it, and call get_last_feedback_response later.",
  ru: "Вопрос остаётся открытым. Займитесь тем, что от него не зависит, и позже вызовите get_last_feedback_response.",
};
const EMPTY: Prose = {
  en: "The reply was empty: it held no text or image. Ask for the answer in writing.",
  ru: "Ответ пуст: в нём нет ни текста, ни изображения. Попросите ответить текстом.",
};

export function deskOf({ runtime }: ToolContext): Promise<Desk> {
  if (!runtime.telegram) throw new TypeError("A Telegram tool was listed although Telegram is not set up.");
  return runtime.telegram.desk();
}

export function waitMsOf(desk: Desk, isEmergency: boolean): number {
  const { emergencyTimeoutMs, timeoutMs } = desk.options.config;
  return isEmergency ? emergencyTimeoutMs : timeoutMs;
}

/** Waits for the answer. The first line of the result says whether one came, and names the question. */
export async function awaitOutcome(
  desk: Desk,
  asked: Question,
  { isEmergency, notes }: { isEmergency: boolean; notes: Prose[] },
  { say, signal }: ToolContext,
): Promise<Content> {
  const id = `message_id ${asked.messageId}`;
  const waitMs = waitMsOf(desk, isEmergency);
  const lines = (first: string, ...more: Prose[]): string => [first, ...[...more, ...notes].map(say)].join("\n");
  const question = await desk.wait(asked, waitMs, signal).catch((error: unknown) => {
    if (!(error instanceof ExplainedError)) throw error;
    throw new ExplainedError({
      en: `${error.prose.en} The question was sent and stays open as ${id}.`,
      ru: `${error.prose.ru} Вопрос отправлен и остаётся открытым: ${id}.`,
    }, { hint: error.hint });
  });

  if (question.state === "answered") {
    const { text, images, omissions } = await readAnswer(desk, question, signal);
    const answered = say({ en: `Answered (${id})`, ru: `Получен ответ (${id})` });
    const isEmpty = !text && images.length === 0 && omissions.length === 0;
    return {
      text: lines(text ? `${answered}: ${quote(text)}` : `${answered}.`, ...isEmpty ? [EMPTY] : omissions),
      images,
    };
  }
  if (question.state === "expired") {
    const expired = say({
      en: `No answer (${id}): the question has expired. Ask again with telegram_chat if it still matters.`,
      ru: `Ответа нет (${id}): срок вопроса истёк. Если он ещё важен, задайте его снова через telegram_chat.`,
    });
    return { text: lines(expired), isError: true };
  }
  const seconds = waitMs / SECOND;
  const silence = say({ en: `No answer in ${seconds} s (${id}).`, ru: `Ответа нет за ${seconds} с (${id}).` });
  if (!isEmergency) return { text: lines(`${silence} ${desk.options.config.timeoutText ?? say(NO_ANSWER_YET)}`) };
  const stop = say({ en: "Do not go on as if it had come.", ru: "Не продолжайте так, будто он получен." });
  return { text: lines(`${silence} ${stop}`), isError: true };
}
