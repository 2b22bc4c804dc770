import * as z from "zod";
import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import { attend } from "../../lib/mcp/approval/waiting.ts";
import { defineContentTool, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { quote } from "../../lib/text/quote.ts";
import { awaitOutcome, deskOf, emergency } from "./outcome.ts";

function noSuchQuestion(messageId: number | undefined): ExplainedError {
  const cause = messageId === undefined
    ? { en: "No question has been asked lately.", ru: "В последнее время вопросов не задавали." }
    : {
      en: `There is no question with message_id ${messageId}. A closed one is kept for a week.`,
      ru: `Вопроса с message_id ${messageId} нет. Закрытые вопросы хранятся неделю.`,
    };
  return new ExplainedError(cause, { hint: { en: "Ask with telegram_chat.", ru: "Спросите через telegram_chat." } });
}

export const getLastFeedbackResponse: Tool = defineContentTool({
  name: "get_last_feedback_response",
  toolset: "telegram",
  title: { en: "Get your human's answer", ru: "Получить ответ человека" },
  description: {
    en: "Get the answer to an earlier Telegram question, waiting if it has not come yet. Sends nothing.",
    ru: "Получить ответ на заданный в Telegram вопрос или дождаться его. Ничего не отправляет.",
  },
  enabled: (config) => config.telegram !== undefined,
  input: {
    message_id: param(z.int().min(1).optional(), {
      en: "Default: the latest question",
      ru: "По умолчанию последний вопрос",
    }),
    emergency,
  },
  async run({ message_id: messageId, emergency: isEmergency }, context) {
    const desk = await deskOf(context);
    // A stdio process serves one agent. Replicas serve theirs in turn, so none has questions of its own.
    const question = await (messageId ? desk.find(messageId) : desk.latest(context.transport === "stdio"));
    if (!question) throw noSuchQuestion(messageId);
    const excerpt = quote(question.excerpt);
    const notes = messageId ? [] : [{ en: `The question was: ${excerpt}`, ru: `Вопрос был такой: ${excerpt}` }];
    return await attend(context, () => awaitOutcome(desk, question, { isEmergency, notes }, context));
  },
});
