import * as z from "zod";
import { DAY } from "../../clock.ts";
import type { Say } from "../../i18n/prose.ts";
import { loadRules, type WaitingRules } from "../../inbox/waiting/rules.ts";
import type { Mirror } from "../../mirror/mod.ts";
import { type DialogDetails, type Message, timeOf } from "../../teletype/mod.ts";
import { countScore, type Finding } from "../report.ts";
import { defineWorkflow, type StepContext, type Workflow } from "../workflow.ts";
import { batchOf, findingsForOwed, type Owed, reachOf } from "./reach.ts";
import { channel, describeScope, excerpt, quotedClient, readScope } from "./scope.ts";
import { watch } from "./watchlist.ts";

const TEXT_LENGTH = 200;
/** After this long, the same words may no longer be true or expected. */
const RESEND_WITHIN_MS = DAY;
const WATCHED_MS = 7 * DAY;

const input = z.object({ days: z.int().min(1).max(3650).default(7), channel });

interface Broken {
  dialogId: string;
  /** Oldest first. */
  thread: Message[];
  /** With nothing of ours delivered after them. One that was resent stays here until it is delivered. */
  failed: Message[];
  /** What the team wrote, without auto-replies. */
  replies: Message[];
}

/** A greeting that a bot sends at once does not make up for what the customer missed. */
function repliesIn(thread: readonly Message[], rules: WaitingRules): Message[] {
  let heardAt = -Infinity;
  return thread.filter((message) => {
    if (message.author === "client") {
      heardAt = timeOf(message);
      return false;
    }
    return rules.wasSentHere(message) ||
      !rules.isKnownAutoReply(message) && timeOf(message) - heardAt > rules.instantMs;
  });
}

function brokenThreads(mirror: Mirror, failures: readonly Message[], rules: WaitingRules): Broken[] {
  return [...Map.groupBy(failures, ({ dialogId }) => dialogId)].flatMap(([dialogId, inPeriod]) => {
    if (dialogId === undefined) return [];
    const thread = mirror.thread(dialogId).messages;
    const replies = repliesIn(thread, rules);
    const delivered = replies.findLast(({ status }) => status === "delivered");
    const open = new Set(inPeriod.map(({ id }) => id));
    const failed = thread.slice(delivered ? thread.indexOf(delivered) + 1 : 0).filter(({ id }) => open.has(id));
    return failed.length > 0 ? [{ dialogId, thread, failed, replies }] : [];
  });
}

interface Failures {
  broken: Broken[];
  /** Messages that have neither failed nor been delivered. */
  pending: number;
}

async function readFailures(context: StepContext<z.output<typeof input>>): Promise<Failures> {
  const { api, clock, mirrors, missed, progress } = context;
  const [{ channelId }, rules] = await Promise.all([readScope(context), loadRules(context)]);
  const since = clock.now() - context.input.days * DAY;
  return await mirrors.use(api, async (mirror) => {
    const { gap } = await mirror.update({
      since,
      budgetMs: api.timeLeft(),
      onProgress: (done) => progress({ en: `Read ${done} messages`, ru: `Прочитано сообщений: ${done}` }),
    });
    const channelIds = channelId ? [channelId] : undefined;
    const ours = (status: Message["status"]): Message[] => [
      ...mirror.messages({ since, channelIds, author: "operator", status }),
    ];
    const everFailed = await watch(context, "failed", ours("failed").map(({ id }) => id), WATCHED_MS);
    const findBroken = (): Broken[] =>
      brokenThreads(mirror, [...ours("failed"), ...ours("sending").filter(({ id }) => everFailed.has(id))], rules);
    // A resend changes a message's status and nothing else, which no count reveals.
    const unchecked = await mirror.check(findBroken().flatMap(({ failed }) => failed));
    for (const each of [gap, unchecked]) if (each) missed(each.cause);
    return { broken: findBroken(), pending: ours("sending").filter(({ id }) => !everFailed.has(id)).length };
  });
}

type Case = Broken & Owed & { dialog: DialogDetails };

function toCase(broken: Broken, dialog: DialogDetails, say: Say): Case {
  const { thread, failed } = broken;
  const since = thread.slice(thread.findIndex(({ id }) => id === failed[0].id) + 1)
    .filter(({ author }) => author === "client");
  const about = [
    quotedClient(dialog),
    !dialog.isOpen && say({ en: "dialog closed", ru: "диалог закрыт" }),
    `${say({ en: "not delivered", ru: "не доставлено" })}: ${excerpt(failed, TEXT_LENGTH, say)}`,
    since.length > 0 &&
    `${say({ en: "then they wrote", ru: "потом клиент написал" })}: ${excerpt(since, TEXT_LENGTH, say)}`,
  ].filter(Boolean).join(", ");
  return { ...broken, dialog, channel: dialog.channel, afterMessageId: thread.at(-1)?.id, about };
}

/** Only into a conversation that stands where the message left it. */
function canResend({ dialog, thread, replies, failed: [message, ...others] }: Case, now: number): boolean {
  return dialog.isOpen && others.length === 0 && thread.at(-1) === message && replies.includes(message) &&
    now - (message.createdAt ?? 0) < RESEND_WITHIN_MS;
}

function isUnderWay({ thread, failed, replies }: Case): boolean {
  return thread.findLast((message) => failed.includes(message) || replies.includes(message))?.status !== "failed";
}

export const failedDeliveries: Workflow = defineWorkflow({
  id: "failed-deliveries",
  title: { en: "Repair failed deliveries", ru: "Исправить недоставленные сообщения" },
  passesWhen: {
    en: "Every failed message is followed by a delivered one.",
    ru: "За каждым недоставленным сообщением следует доставленное.",
  },
  guidance: {
    en: "Resend only what the next action names. Where the conversation has moved on, write what fits now. Never " +
      "delete a message just to pass.",
    ru: "Повторяйте отправку только тех сообщений, что названы в следующем шаге. Если разговор ушёл дальше, напишите " +
      "то, что уместно сейчас. Не удаляйте сообщения ради прохождения проверки.",
  },
  input,
  duration: { input: "days", kind: "period", unit: DAY },
  steps: (start) =>
    start.read("messages", readFailures).read("dialogs", async ({ api }, { messages: { broken } }) => {
      const [channels, dialogs] = await Promise.all([
        broken.length > 0 ? api.channels({ fresh: true }) : [],
        Promise.all(broken.map(({ dialogId }) => api.getDialog(dialogId))),
      ]);
      return { channels, dialogs };
    }),
  assess({ messages: { broken, pending }, dialogs: { channels, dialogs } }, { input, say, now }) {
    const cases = broken.map((each, index) => toCase(each, dialogs[index], say));
    const { resend = [], rewrite = [], sending = [] } = Object.groupBy(cases, (each) => {
      if (isUnderWay(each)) return "sending";
      return canResend(each, now) && reachOf(each, channels, now) === "open" ? "resend" : "rewrite";
    });
    const why = { en: "The customer never got what we wrote.", ru: "Клиент не получил то, что мы написали." };
    const finding = (findingId: string, group: Case[], title: string, fix: string): Finding => ({
      findingId,
      workstream: "undelivered",
      severity: "high",
      title: `${title}: ${group.length}`,
      whyItMatters: say(why),
      howToFix: [fix],
      subjects: group.map(({ dialogId }) => dialogId),
    });
    const findings = [
      {
        ...finding(
          "undelivered_last_word",
          resend,
          say({ en: "Dialogs that end in a failed message", ru: "Последнее сообщение не доставлено" }),
          say({ en: "Resend each.", ru: "Повторите отправку каждого." }),
        ),
        remedy: {
          tool: "manage_sent_message",
          targets: batchOf(resend).map(({ dialogId, failed: [{ id }], about }) => (
            { arguments: { action: "resend", message_id: id, dialog_id: dialogId, after_message_id: id }, about }
          )),
        },
      },
      ...findingsForOwed(rewrite, {
        workstream: "undelivered",
        who: { en: "Dialogs where a resend no longer fits", ru: "Повторная отправка уже неуместна" },
        why,
        howToReply: [{
          en: "Write each a new message that fits now.",
          ru: "Напишите каждому заново, с учётом переписки.",
        }],
      }, { channels, now, say }),
      finding(
        "undelivered_under_way",
        sending,
        say({ en: "Dialogs where the new attempt is still on its way", ru: "Новая попытка ещё не доставлена" }),
        say({
          en: "Send nothing more. Wait, then verify.",
          ru: "Больше ничего не отправляйте. Подождите и проверьте.",
        }),
      ),
    ].filter(({ subjects }) => subjects?.length);
    const [count, scope] = [cases.length, describeScope(input, say)];
    return {
      summary: [say({
        en: `Dialogs with an undelivered message from the last ${input.days} d: ${count} (${scope}).`,
        ru: `Диалогов с недоставленными сообщениями за ${input.days} дн.: ${count} (${scope}).`,
      })],
      scores: { undelivered: countScore(say({ en: "Undelivered", ru: "Не доставлено" }), count) },
      findings,
      limitations: pending === 0 ? [] : [say({
        en: `Other messages are still being sent, and may yet fail: ${pending}.`,
        ru: `Другие сообщения ещё отправляются и могут не дойти: ${pending}.`,
      })],
    };
  },
});
