import * as z from "zod";
import { DAY } from "../../clock.ts";
import { scanDialogs } from "../../inbox/dialogs.ts";
import { explainTruncation } from "../../inbox/paging.ts";
import { measureWaits } from "../../inbox/queue.ts";
import type { Dialog } from "../../teletype/mod.ts";
import { countScore, type Finding } from "../report.ts";
import { defineWorkflow, type StepContext, type Workflow } from "../workflow.ts";
import { MOST_DIALOGS } from "./assignment.ts";
import { channel, describeScope, heldThreads, operator, quotedClient, readScope, reportCoverage } from "./scope.ts";

const NAMES_SHOWN = 10;

const input = z.object({ idle_days: z.int().min(1).max(3650).default(3), channel, operator });

type Context = StepContext<z.output<typeof input>>;

async function readIdle(context: Context): Promise<Dialog[]> {
  const { channelId, operatorId } = await readScope(context);
  const until = context.clock.now() - context.input.idle_days * DAY;
  const list = await scanDialogs(context.api, { status: "open", channelId }, { operatorId, until });
  if (!list.complete) context.missed(explainTruncation(list));
  return list.rows.toReversed();
}

/** The flag proves nothing either way: an auto-reply or an undelivered reply clears it, and a thank-you sets it. */
async function readAnswered(context: Context, { idle }: { idle: Dialog[] }): Promise<Dialog[]> {
  const waits = await measureWaits(context, idle);
  reportCoverage(context, waits);
  const owed = new Set(waits.waiting.map(({ dialog }) => dialog.id));
  const threads = await heldThreads(context, idle);
  return idle.filter(({ id, isUnanswered }) => {
    const lastReply = threads.get(id)?.findLast(({ author }) => author === "operator");
    return !owed.has(id) && (lastReply ? !["failed", "sending"].includes(lastReply.status) : !isUnanswered);
  });
}

export const staleDialogs: Workflow = defineWorkflow({
  id: "stale-dialogs",
  title: { en: "Close stale dialogs", ru: "Закрыть зависшие диалоги" },
  passesWhen: {
    en: "No answered dialog is open and silent past the limit.",
    ru: "Нет отвеченных диалогов, которые открыты и молчат дольше срока.",
  },
  guidance: {
    en: "Closing cannot be undone: make sure that the user wants this limit and these channels. Close only the " +
      "dialogs that the next action names.",
    ru: "Закрытие не отменить: убедитесь, что пользователю нужны именно этот срок и эти каналы. Закрывайте только " +
      "диалоги из следующего шага.",
  },
  input,
  duration: { input: "idle_days", kind: "silence", unit: DAY },
  steps: (start) => start.read("idle", readIdle).read("answered", readAnswered),
  assess({ idle, answered: stale }, { input, say }) {
    const batch = stale.slice(0, MOST_DIALOGS);
    const about = batch.slice(0, NAMES_SHOWN).map(quotedClient).join(", ") + (batch.length > NAMES_SHOWN ? ", …" : "");
    const closing = {
      dialog_ids: batch.map(({ id }) => id),
      filter: { idle_days: input.idle_days },
      close: true,
    };
    const label = say({ en: "Answered, open and silent", ru: "Отвечены, открыты и молчат" });
    const finding: Finding = {
      findingId: "stale",
      workstream: "stale",
      severity: "high",
      title: `${label}: ${stale.length}`,
      whyItMatters: say({ en: "They hide the live ones.", ru: "За ними не видно живых обращений." }),
      howToFix: [say({ en: "Close them.", ru: "Закройте их." })],
      subjects: stale.map(({ id }) => id),
      remedy: { tool: "resolve_conversation", targets: [{ arguments: closing, about }] },
    };
    const [days, spared, scope] = [input.idle_days, idle.length - stale.length, describeScope(input, say)];
    const summary = [say({
      en: `Answered dialogs silent for over ${days} d: ${stale.length} (${scope}).`,
      ru: `Отвеченных диалогов без сообщений дольше ${days} дн.: ${stale.length} (${scope}).`,
    })];
    if (spared > 0) {
      summary.push(say({
        en: `Left open, as they wait for an answer or ours was not delivered: ${spared}.`,
        ru: `Оставлены открытыми, так как ждут ответа или наш ответ не доставлен: ${spared}.`,
      }));
    }
    return { summary, scores: { stale: countScore(label, stale.length) }, findings: stale.length > 0 ? [finding] : [] };
  },
});
