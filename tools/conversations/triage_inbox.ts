import * as z from "zod";
import { MINUTE, SECOND } from "../../lib/clock.ts";
import type { Prose, Say } from "../../lib/i18n/prose.ts";
import { coverageSchema, describeCoverage, renderCoverage } from "../../lib/inbox/coverage.ts";
import { decodeCursor, encodeCursor } from "../../lib/inbox/cursor.ts";
import { assigneeLabel, nameOrId } from "../../lib/inbox/dialog_row.ts";
import { findAssignee } from "../../lib/inbox/dialogs.ts";
import { channelsLeftOut, findChannel } from "../../lib/inbox/lookup.ts";
import { UNTRUSTED } from "../../lib/inbox/message_row.ts";
import { type Queue, readQueue, type Waiting } from "../../lib/inbox/queue.ts";
import { queueLines, queueRow, queueRowSchema, thanksLine, thanksRowSchema } from "../../lib/inbox/queue_row.ts";
import { readTags } from "../../lib/inbox/queue_tags.ts";
import { PLACE_PARTS, type Ranking, resume } from "../../lib/inbox/ranked.ts";
import { loadView } from "../../lib/inbox/view.ts";
import { duration } from "../../lib/inbox/waiting/duration.ts";
import { renderRules, rulesSchema } from "../../lib/inbox/waiting/rules.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, limit, page, param, responseFormat } from "../../lib/mcp/params.ts";
import { lines } from "../../lib/text/lines.ts";
import { slaMinutes } from "../params.ts";

/** The totals come with every page, and must leave room for its rows. */
const MOST_GROUPS = 50;

const tallySchema = z.object({ waiting: z.number(), sla_breached: z.number(), longest_wait_minutes: z.number() });
/** No name: assigned to nobody. */
const groupSchema = z.object({ name: z.string().nullable(), ...tallySchema.shape });

const output = z.object({
  totals: tallySchema.extend({
    likely_no_reply_needed: z.number(),
    by_channel: z.array(groupSchema),
    by_operator: z.array(groupSchema),
  }),
  dialogs: z.array(queueRowSchema),
  likely_no_reply_needed: z.array(thanksRowSchema),
  has_more: z.boolean(),
  next_cursor: z.string().optional(),
  rules: rulesSchema,
  coverage: coverageSchema,
  untrusted_text: z.string(),
  hint: z.string().optional(),
});

type Group = z.output<typeof groupSchema>;

/** Of a part of the queue, which has its longest wait first. */
function tally(waiting: readonly Waiting[]): z.output<typeof tallySchema> {
  return {
    waiting: waiting.length,
    sla_breached: waiting.filter(({ breached }) => breached).length,
    longest_wait_minutes: Math.floor((waiting[0]?.waitedMs ?? 0) / MINUTE),
  };
}

function tallyBy(waiting: readonly Waiting[], field: "channel" | "operator"): Group[] {
  return [...Map.groupBy(waiting, ({ dialog }) => dialog[field]?.id).values()]
    .map((group) => ({ name: nameOrId(group[0].dialog[field]), ...tally(group) }))
    .sort((a, b) => b.waiting - a.waiting);
}

/** A customer who is answered and writes again begins a new row. */
const BY_WAIT: Ranking<Waiting> = {
  keyOf: ({ dialog, since }) => `${dialog.id} ${since}`,
  rankOf: ({ since }) => -since,
};

function renderTotals({ totals, coverage }: z.output<typeof output>, isFiltered: boolean, say: Say): string[] {
  const { waiting, sla_breached: late } = totals;
  if (waiting === 0) {
    return [say(
      !coverage.complete
        ? { en: "Nobody is waiting in the part that was read.", ru: "В прочитанной части никто не ждёт ответа." }
        : isFiltered
        ? { en: "Nobody is waiting under these filters.", ru: "С этими фильтрами никто не ждёт ответа." }
        : { en: "Nobody is waiting.", ru: "Никто не ждёт ответа." },
    )];
  }
  const longest = duration(totals.longest_wait_minutes * MINUTE, say);
  const least = coverage.complete ? "" : "≥";
  const list = (groups: Group[]): string =>
    groups.map((group) => `${assigneeLabel(group.name, say)} ${group.waiting}/${group.sla_breached}`)
      .join(", ");
  return [
    say({
      en: `Waiting: ${least}${waiting}. Past the target: ${least}${late}. Longest wait: ${least}${longest}.`,
      ru:
        `Ждут ответа: ${least}${waiting}. Дольше норматива: ${least}${late}. Самое долгое ожидание: ${least}${longest}.`,
    }),
    `${say({ en: "By channel (waiting/late)", ru: "По каналам (ждут/просрочено)" })}: ${list(totals.by_channel)}`,
    `${say({ en: "By operator", ru: "По операторам" })}: ${list(totals.by_operator)}`,
  ];
}

export const triageInbox: Tool = defineTool({
  name: "triage_inbox",
  toolset: "conversations",
  title: { en: "Triage the inbox", ru: "Разобрать очередь" },
  description: {
    en: "Who is waiting for an answer: the whole queue, longest wait first, with each customer's unanswered messages " +
      "and tags, and totals by channel and operator. Enough to rank and draft replies without opening threads. " +
      "An auto-reply is not an answer. For other dialogs use find_conversations.",
    ru: "Кто ждёт ответа: вся очередь от самого долгого ожидания, с неотвеченными сообщениями и тегами клиентов и " +
      "итогами по каналам и операторам. Хватает, чтобы расставить приоритеты и подготовить ответы, не открывая " +
      "переписку. Автоответ ответом не считается. Остальные диалоги ищите через find_conversations.",
  },
  input: {
    channel: param(z.string().optional(), { en: "Name, type or id", ru: "Название, тип или id" }),
    operator: param(z.string().optional(), { en: "Name, id or unassigned", ru: "Имя, id или unassigned" }),
    sla_minutes: slaMinutes,
    limit: limit(20, 100),
    page,
    cursor,
    response_format: responseFormat,
  },
  output,
  async run(args, ctx) {
    const { api, say } = ctx;
    const scope = ["triage", args.channel, args.operator];
    const from = args.cursor === undefined ? undefined : decodeCursor(scope, args.cursor);
    const read = async (): Promise<Queue & { leftOut?: Prose }> => {
      const [channel, operatorId] = await Promise.all([
        args.channel === undefined ? undefined : findChannel(api, args.channel),
        args.operator === undefined ? undefined : findAssignee(api, args.operator),
      ]);
      const leftOut = channel && await channelsLeftOut(api, args.channel!, channel);
      const queue = await readQueue(ctx, {
        scope: { channelId: channel?.id },
        criteria: { operatorId },
        slaMinutes: args.sla_minutes,
      });
      return { ...queue, leftOut };
    };
    const [view, { waiting, noReplyNeeded, rules, coverage, leftOut }] = await Promise.all([loadView(ctx), read()]);
    const rest = [waiting, noReplyNeeded].map((list, index) =>
      resume(api, list, BY_WAIT, from?.slice(index * PLACE_PARTS) ?? (args.page - 1) * args.limit)
    );
    const detailed = args.response_format === "detailed";
    // Tags only dress the rows, and must not take the call to its deadline.
    const hurried = api.with({ timeLeft: () => api.timeLeft() - 2 * SECOND });
    const shown = rest[0].due.slice(0, args.limit);
    const tags = await readTags({ ...ctx, api: hurried }, shown.flatMap(({ dialog }) => dialog.client?.id ?? []));
    const dialogs = shown.map((row) =>
      queueRow(row, view, detailed, row.dialog.client ? tags.get(row.dialog.client.id) : { names: [] })
    );
    const thanks = rest[1].due.slice(0, args.limit).map((row) => queueRow(row, view, detailed));
    const [byChannel, byOperator] = [tallyBy(waiting, "channel"), tallyBy(waiting, "operator")];
    const totals = {
      ...tally(waiting),
      likely_no_reply_needed: noReplyNeeded.length,
      by_channel: byChannel.slice(0, MOST_GROUPS),
      by_operator: byOperator.slice(0, MOST_GROUPS),
    };
    const busiestOnly = Math.max(byChannel.length, byOperator.length) > MOST_GROUPS && say({
      en:
        `Only the ${MOST_GROUPS} busiest channels and operators are listed. For another's totals, pass channel or operator.`,
      ru:
        `Перечислены только ${MOST_GROUPS} самых загруженных каналов и операторов. Итоги других даст фильтр channel или operator.`,
    });
    const noTags = dialogs.some((row) => row.client_tags === undefined) &&
      say({ en: "Some clients' tags could not be read.", ru: "Теги части клиентов прочитать не удалось." });
    return new Rows(Math.max(dialogs.length, thanks.length), (kept) => {
      const hasMore = rest.some(({ due }) => due.length > kept);
      const isCut = kept < args.limit && hasMore && say({
        en: "The page was shortened to fit: go on with next_cursor, not page.",
        ru: "Страница сокращена по лимиту размера: продолжайте по next_cursor, а не по page.",
      });
      return {
        totals,
        dialogs: dialogs.slice(0, kept),
        likely_no_reply_needed: thanks.slice(0, kept),
        has_more: hasMore,
        next_cursor: hasMore ? encodeCursor(scope, rest.flatMap(({ placeAfter }) => placeAfter(kept))) : undefined,
        rules: rules.echo,
        coverage: describeCoverage(coverage, view.zone, say),
        untrusted_text: say(UNTRUSTED),
        hint: [leftOut && say(leftOut), isCut, busiestOnly, noTags].filter(Boolean).join(" ") || undefined,
      };
    });
  },
  render(result, { args, say, detailed }): string {
    const { dialogs, likely_no_reply_needed: thanks, totals, next_cursor } = result;
    return lines(
      renderCoverage(result.coverage, say),
      ...renderTotals(result, !!(args.channel || args.operator), say),
      renderRules(result.rules, say),
      dialogs.length + thanks.length > 0 && result.untrusted_text,
      dialogs.length > 0 && say({
        en: `\nLongest wait first, ${dialogs.length} of ${totals.waiting}:`,
        ru: `\nОт самого долгого ожидания, ${dialogs.length} из ${totals.waiting}:`,
      }),
      dialogs.length === 0 && totals.waiting > 0 &&
        say({ en: "The queue ends before this page.", ru: "Очередь заканчивается раньше этой страницы." }),
      ...dialogs.flatMap((row) => queueLines(row, say, detailed)),
      thanks.length > 0 && say({
        en: `\nOnly thanks or emoji, likely no reply needed, ${thanks.length} of ${totals.likely_no_reply_needed}:`,
        ru:
          `\nТолько благодарность или эмодзи, ответ вряд ли нужен, ${thanks.length} из ${totals.likely_no_reply_needed}:`,
      }),
      ...thanks.map((row) => thanksLine(row, say)),
      next_cursor && `\nnext_cursor ${next_cursor}`,
    );
  },
});
