// The part of the inbox that a workflow looks at.
import * as z from "zod";
import { MINUTE, SECOND } from "../../clock.ts";
import type { Say } from "../../i18n/prose.ts";
import { clientName } from "../../inbox/clients.ts";
import { findAssignee } from "../../inbox/dialogs.ts";
import { findChannel } from "../../inbox/lookup.ts";
import { type Queue, readQueue, type Waiting, type Waits } from "../../inbox/queue.ts";
import { duration } from "../../inbox/waiting/duration.ts";
import type { Channel, Dialog, Message } from "../../teletype/mod.ts";
import { quote, shorten } from "../../text/quote.ts";
import type { Score } from "../report.ts";
import type { StepContext } from "../workflow.ts";

export const channel = z.string().max(200).optional();
export const operator = z.string().max(200).optional();
export const slaMinutes = z.int().min(1).optional();

export interface ScopeInput {
  channel?: string;
  operator?: string;
  sla_minutes?: number;
}

export interface Scope {
  channelId?: string;
  /** Null stands for nobody. */
  operatorId?: string | null;
}

export async function readScope({ api, input }: StepContext<ScopeInput>): Promise<Scope> {
  const [channel, operatorId] = await Promise.all([
    input.channel === undefined ? undefined : findChannel(api, input.channel),
    input.operator === undefined ? undefined : findAssignee(api, input.operator),
  ]);
  return { channelId: channel?.id, operatorId };
}

/** Said in every summary, so that a pass cannot be taken for more than was checked. */
export function describeScope({ channel, operator }: ScopeInput, say: Say): string {
  const where = channel ? { en: `channel ${quote(channel)}`, ru: `канал ${quote(channel)}` } : undefined;
  const whose = operator ? `, ${say({ en: "operator", ru: "оператор" })} ${quote(operator)}` : "";
  return say(where ?? { en: "all channels", ru: "все каналы" }) + whose;
}

export function reportCoverage({ missed, caution }: StepContext<unknown>, { coverage: { gap, caveat } }: Waits): void {
  if (gap) missed(gap.cause);
  if (caveat) caution(caveat);
}

export async function readWaiting(context: StepContext<ScopeInput>): Promise<Queue & { channels: Channel[] }> {
  const { channelId, operatorId } = await readScope(context);
  const [queue, channels] = await Promise.all([
    readQueue(context, { scope: { channelId }, criteria: { operatorId }, slaMinutes: context.input.sla_minutes }),
    context.api.channels({ fresh: true }),
  ]);
  reportCoverage(context, queue);
  return { ...queue, channels };
}

/** Each dialog's newest messages, oldest first. A thread that this call has already read costs no request. */
export function heldThreads(
  { api, mirrors, missed }: StepContext<unknown>,
  dialogs: readonly Dialog[],
): Promise<Map<string, Message[]>> {
  return mirrors.use(api, async (mirror) => {
    const { gap } = await mirror.updateTails(dialogs, { reserveMs: 2 * SECOND });
    if (gap) missed(gap.cause);
    return new Map(dialogs.map(({ id }) => [id, mirror.thread(id).messages]));
  });
}

export function summariseQueue({ waiting, rules }: Queue, input: ScopeInput, say: Say): string {
  const [late, target] = [waiting.filter(({ breached }) => breached).length, rules.echo.sla_minutes];
  const scope = describeScope(input, say);
  return say({
    en: `${waiting.length} waiting, ${late} of them past the ${target} min target (${scope}).`,
    ru: `Ждут ответа: ${waiting.length}, из них дольше норматива в ${target} мин: ${late} (${scope}).`,
  });
}

/** Figures that only inform. */
export function queueScores({ waiting }: Queue, say: Say): Record<string, Score> {
  const status = waiting.some(({ breached }) => breached) ? "needs_improvement" : "good";
  const longest = Math.floor((waiting[0]?.waitedMs ?? 0) / MINUTE);
  return {
    waiting: { label: say({ en: "Waiting", ru: "Ждут ответа" }), value: waiting.length, status: "good" },
    longest_wait_minutes: { label: say({ en: "Longest wait", ru: "Самое долгое ожидание" }), value: longest, status },
  };
}

export function quotedClient({ client }: Pick<Dialog, "client">): string {
  return quote(shorten(clientName(client), 60));
}

/** Messages in one line. A cut is marked: an answer needs the whole question. */
export function excerpt(messages: readonly Pick<Message, "text" | "attachments">[], length: number, say: Say): string {
  const whole = messages.map(({ text }) => text).filter(Boolean).join("\n");
  const partial = whole.length > length || messages.some(({ attachments }) => attachments.length > 0);
  const rest = say({ en: " [more in the thread]", ru: " [остальное в переписке]" });
  return quote(shorten(whole, length)) + (partial ? rest : "");
}

/** Who has waited how long, and for what. */
export function describeWait({ dialog, waitedMs, messages, reason }: Waiting, length: number, say: Say): string {
  const lead = `${quotedClient(dialog)}, ${duration(Math.floor(waitedMs / MINUTE) * MINUTE, say)}`;
  if (reason === "marked_unanswered") {
    const ours = excerpt([{ text: dialog.lastMessage?.text ?? "", attachments: [] }], length, say);
    return `${lead}, ${say({ en: "still flagged, we wrote last", ru: "отметка не снята, мы писали" })}: ${ours}`;
  }
  const failed = reason === "reply_failed" ? say({ en: ", our reply failed", ru: ", наш ответ не доставлен" }) : "";
  return `${lead}${failed}: ${excerpt(messages, length, say)}`;
}
