import * as z from "zod";
import { HOUR, MINUTE } from "../../clock.ts";
import type { Queue } from "../../inbox/queue.ts";
import { findWaits, splitAppeals } from "../../inbox/waiting/waits.ts";
import { readHead } from "../../inbox/writes/head.ts";
import { fingerprint } from "../../text/digest.ts";
import { countScore } from "../report.ts";
import { defineWorkflow, type StepContext, type Workflow } from "../workflow.ts";
import { findingsForOwed, type Owed } from "./reach.ts";
import {
  channel,
  describeWait,
  heldThreads,
  operator,
  queueScores,
  readWaiting,
  type ScopeInput,
  slaMinutes,
  summariseQueue,
} from "./scope.ts";
import { watch } from "./watchlist.ts";

const QUESTION_LENGTH = 300;
const MOST_FOLLOWED_UP = 100;

/** How many late dialogs of the last hour left the queue with no reply. That is right for spam, so it is only told. */
async function readDismissed(context: StepContext<ScopeInput>, { waiting, open, rules }: Queue): Promise<number> {
  const { channel, operator } = context.input;
  const late = waiting.filter(({ breached }) => breached).map(({ dialog }) => dialog.id);
  const watched = await watch(context, `late:${fingerprint([channel, operator])}`, late, HOUR);
  const attended = [...waiting.map(({ dialog }) => dialog), ...open.filter((d) => d.lastMessage?.author !== "client")];
  const gone = watched.difference(new Set(attended.map(({ id }) => id)));
  const threads = await Promise.all([...gone].slice(-MOST_FOLLOWED_UP).map((dialogId) => readHead(context, dialogId)));
  return threads.filter(({ messages }) => {
    const wait = findWaits(splitAppeals(messages.toReversed()).at(-1) ?? [], rules).at(-1);
    return wait && !wait.answer && !wait.onlyThanks;
  }).length;
}

export const clearInbox: Workflow = defineWorkflow({
  id: "clear-inbox",
  title: { en: "Clear the inbox", ru: "Разобрать входящие" },
  passesWhen: { en: "Nobody has waited longer than the target.", ru: "Никто не ждёт дольше норматива." },
  guidance: {
    en: "Answer what each customer asked, in their language; read the thread where the quote is not enough. Promise " +
      "nothing that you do not know; if you cannot answer, tell the user. Never close or mark a dialog just to pass.",
    ru: "Отвечайте по существу и на языке клиента; если цитаты мало, прочитайте переписку. Не обещайте того, чего не " +
      "знаете; если ответа нет, скажите пользователю. Не закрывайте и не помечайте диалоги ради прохождения проверки.",
  },
  input: z.object({ sla_minutes: slaMinutes, channel, operator }),
  duration: { input: "sla_minutes", kind: "wait", unit: MINUTE },
  steps: (start) =>
    start.read("queue", readWaiting)
      .read("threads", (context, { queue }) => heldThreads(context, queue.waiting.map(({ dialog }) => dialog)))
      .read(
        "dismissed",
        async (context, { queue }) => queue.coverage.complete ? await readDismissed(context, queue) : 0,
      ),
  assess({ queue, threads, dismissed }, { input, say, now }) {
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
    const unsure = queue.open.filter(({ lastMessage }) => lastMessage?.status === "sending").length;
    const limitations = [
      dismissed > 0 && {
        en:
          `Closed, marked as answered or moved away in the last hour with no reply: at least ${dismissed}. Tell the user.`,
        ru:
          `За последний час закрыты, помечены отвеченными или переданы без ответа: не меньше ${dismissed}. Сообщите пользователю.`,
      },
      unsure > 0 && {
        en: `Replies that count as answers but are not delivered yet: ${unsure}.`,
        ru: `Ответы засчитаны, но ещё не доставлены: ${unsure}.`,
      },
    ].flatMap((note) => note ? say(note) : []);
    return {
      summary: [summariseQueue(queue, input, say)],
      limitations,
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
