import * as z from "zod";
import { MINUTE, SECOND } from "../../clock.ts";
import type { Say } from "../../i18n/prose.ts";
import type { Message } from "../../teletype/mod.ts";
import { fold } from "../../text/fold.ts";
import { quote } from "../../text/quote.ts";
import type { InboxContext } from "../context.ts";
import { teamZone } from "../view.ts";
import { sentThroughServer } from "../writes/sent_ids.ts";
import { markedAnswered } from "./marks.ts";
import { describeHours, type Elapsed, wallTime, workingTime } from "./working_time.ts";

export const rulesSchema = z.object({
  sla_minutes: z.number(),
  working_hours: z.string().nullable(),
  auto_reply_seconds: z.number(),
  auto_reply_authors: z.array(z.string()),
  auto_reply_texts: z.array(z.string()),
});

export type RulesEcho = z.output<typeof rulesSchema>;

/** The settings, made ready for one project. */
export interface WaitingRules {
  /** A longer wait is a breach. */
  targetMs: number;
  elapsed: Elapsed;
  /** No person is taken to answer this fast. Negative when the rule is off. */
  instantMs: number;
  /** By its author or its text. */
  isKnownAutoReply(message: Message): boolean;
  wasSentHere(message: Message): boolean;
  /** It was its dialog's last when a person marked that as answered through this server. */
  wasMarkedAnswered(message: Message): boolean;
  echo: RulesEcho;
}

/** Messages shorten their author to "Anna S.", so a whole name or an e-mail is looked up. */
async function authorKeys({ api }: InboxContext, authors: readonly string[]): Promise<Set<string>> {
  const typed = new Set(authors.map(fold));
  const operators = authors.length > 0 ? await api.operators({ fresh: false }) : [];
  const named = operators.filter(({ name, email }) => typed.has(fold(name)) || typed.has(fold(email ?? "")));
  return new Set([...typed, ...authors, ...named.map(({ id }) => id)]);
}

/** Fails when something that a configured rule needs cannot be read: every wait would be wrong without it. */
export async function loadRules(ctx: InboxContext, slaMinutes?: number): Promise<WaitingRules> {
  const { workingHours, autoReply } = ctx.config.waiting;
  const target = slaMinutes ?? ctx.config.waiting.slaMinutes;
  const [zone, authors, sentHere, marked] = await Promise.all([
    workingHours ? teamZone(ctx) : "UTC",
    authorKeys(ctx, autoReply.authors),
    sentThroughServer(ctx),
    markedAnswered(ctx),
  ]);
  const texts = autoReply.texts.map(fold).filter(Boolean);
  return {
    targetMs: target * MINUTE,
    elapsed: workingHours ? workingTime(workingHours, zone) : wallTime,
    instantMs: autoReply.seconds > 0 ? autoReply.seconds * SECOND : -1,
    isKnownAutoReply: ({ operator, text }) =>
      (authors.size > 0 && !!operator && (authors.has(operator.id) || authors.has(fold(operator.name ?? "")))) ||
      texts.some((part) => fold(text).includes(part)),
    wasSentHere: ({ id }) => sentHere.has(id),
    wasMarkedAnswered: ({ id }) => marked.has(id),
    echo: {
      sla_minutes: target,
      working_hours: workingHours ? `${describeHours(workingHours, ctx.say)} (${zone})` : null,
      auto_reply_seconds: autoReply.seconds,
      auto_reply_authors: autoReply.authors,
      auto_reply_texts: autoReply.texts,
    },
  };
}

export function renderRules(rules: RulesEcho, say: Say): string {
  const { sla_minutes: target, working_hours: hours, auto_reply_seconds: seconds } = rules;
  const [authors, texts] = [rules.auto_reply_authors, rules.auto_reply_texts].map((list) => list.map(quote).join(", "));
  const notAnswers = [
    say({ en: "undelivered replies", ru: "недоставленные сообщения" }),
    seconds > 0 && say({ en: `auto-replies within ${seconds} s`, ru: `автоответы в первые ${seconds} с` }),
    authors && say({ en: `messages by ${authors}`, ru: `сообщения от ${authors}` }),
    texts && say({ en: `messages with ${texts}`, ru: `сообщения с текстом ${texts}` }),
  ].filter(Boolean).join("; ");
  return say({
    en: `Rules: target ${target} min, counted ${hours ?? "around the clock"}. Not answers: ${notAnswers}.`,
    ru: `Правила: норматив ${target} мин, отсчёт ${hours ?? "круглосуточно"}. Не считаются ответом: ${notAnswers}.`,
  });
}
