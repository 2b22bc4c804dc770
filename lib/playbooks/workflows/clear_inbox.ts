import * as z from "zod";
import { MINUTE } from "../../clock.ts";
import { countScore } from "../report.ts";
import { defineWorkflow, type Workflow } from "../workflow.ts";
import { findingsForOwed, type Owed } from "./reach.ts";
import {
  channel,
  describeWait,
  heldThreads,
  operator,
  queueScores,
  readWaiting,
  slaMinutes,
  summariseQueue,
} from "./scope.ts";

const QUESTION_LENGTH = 300;

export const clearInbox: Workflow = defineWorkflow({
  id: "clear-inbox",
  title: { en: "Clear the inbox", ru: "Разобрать входящие" },
  passesWhen: { en: "Nobody has waited longer than the target.", ru: "Никто не ждёт дольше норматива." },
  guidance: {
    en: "Answer what each customer asked, in their language. Promise nothing that you do not know; if you cannot " +
      "answer, tell the user. Never close or mark a dialog just to pass.",
    ru: "Отвечайте по существу и на языке клиента. Не обещайте того, чего не знаете; если ответа нет, скажите " +
      "пользователю. Не закрывайте и не помечайте диалоги ради прохождения проверки.",
  },
  input: z.object({ sla_minutes: slaMinutes, channel, operator }),
  duration: { input: "sla_minutes", unit: MINUTE },
  steps: (start) =>
    start.read("queue", readWaiting)
      .read("threads", (context, { queue }) => heldThreads(context, queue.waiting.map(({ dialog }) => dialog))),
  assess({ queue, threads }, { input, say, now }) {
    const owed = queue.waiting.filter(({ breached }) => breached).map((wait): Owed => {
      const thread = threads.get(wait.dialog.id) ?? wait.messages;
      const last = thread.at(-1);
      return {
        dialogId: wait.dialog.id,
        channel: wait.dialog.channel,
        thread,
        afterMessageId: (last?.author === "operator" ? last : wait.messages.at(-1) ?? wait.dialog.lastMessage)?.id,
        about: describeWait(wait, QUESTION_LENGTH, say),
      };
    });
    const flagged = queue.waiting.some(({ breached, reason }) => breached && reason === "marked_unanswered");
    const unflag = {
      en: "Where we wrote last and nothing more is owed, use resolve_conversation with mark_answered instead.",
      ru: "Если последними писали мы и ответ не нужен, вызовите resolve_conversation с mark_answered.",
    };
    const who = { en: "Waiting past the target", ru: "Ждут дольше норматива" };
    return {
      summary: [summariseQueue(queue, input, say)],
      scores: { breached: countScore(say(who), owed.length), ...queueScores(queue, say) },
      findings: findingsForOwed(owed, {
        workstream: "breached",
        who,
        why: { en: "They have had no real answer.", ru: "Они не получили настоящего ответа." },
        howToReply: [
          { en: "Reply to each, longest wait first.", ru: "Ответьте каждому, начиная с тех, кто ждёт дольше." },
          ...flagged ? [unflag] : [],
        ],
      }, { channels: queue.channels, now, say }),
    };
  },
});
