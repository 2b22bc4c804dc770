import * as z from "zod";
import { sentences } from "../../lib/i18n/prose.ts";
import { decodeCursor, encodeCursor, goOn, markOf } from "../../lib/inbox/cursor.ts";
import { buildReport, type ReportRequest } from "../../lib/inbox/report/mod.ts";
import { EXTRAS, GROUPINGS, reportSchema } from "../../lib/inbox/report/schema.ts";
import { reportText } from "../../lib/inbox/report/text.ts";
import { MAY_REPEAT } from "../../lib/inbox/trail.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, param } from "../../lib/mcp/params.ts";
import { slaMinutes } from "../params.ts";

const input = {
  since: param(z.string().optional(), {
    en: "2026-03-05, today, yesterday, 24h. Default: 7 days back",
    ru: "2026-03-05, today, yesterday, 24h. По умолчанию 7 дней назад",
  }),
  until: param(z.string().optional(), { en: "Inclusive. Default: now", ru: "Включительно. По умолчанию сейчас" }),
  group_by: z.enum(GROUPINGS).optional(),
  include: param(z.array(z.enum(EXTRAS)).optional(), { en: "Slower extra figures", ru: "Доп. показатели, дольше" }),
  sla_minutes: slaMinutes,
  cursor,
};

export type ReportArguments = z.output<z.ZodObject<typeof input>>;

export function requestOf({ since, until, group_by, include = [], sla_minutes }: ReportArguments): ReportRequest {
  return { since, until, groupings: group_by ? [group_by] : [], extras: include, slaMinutes: sla_minutes };
}

export const getSupportReport: Tool = defineTool({
  name: "get_support_report",
  toolset: "admin",
  title: { en: "Support report", ru: "Отчёт о поддержке" },
  description: {
    en: "Support figures for a period, against the period before: messages, new conversations, median and p90 first " +
      "response, share within the target, failed deliveries, and the present backlog by age. " +
      "Use it instead of counting messages yourself.",
    ru: "Показатели поддержки за период в сравнении с предыдущим: сообщения, новые обращения, медиана и 90-й " +
      "процентиль первого ответа, доля в нормативе, недоставленные и текущая очередь по времени ожидания. " +
      "Не считайте сообщения сами: вызовите этот инструмент.",
  },
  input,
  output: reportSchema,
  async run(args, ctx) {
    const { cursor, ...scope } = args;
    const { group_by } = scope;
    const [since, until, listed = 0, mark] = cursor ? decodeCursor(scope, cursor) : [];
    const request = { ...requestOf(args), range: cursor ? { since, until } : undefined };
    const { grouped, range, ...report } = await buildReport(ctx, request);
    const groups = group_by && grouped[group_by];
    if (!groups) return report;
    const markUpTo = (count: number): number => markOf(groups.slice(0, count).map(({ name }) => name).sort().join());
    // A late reply can move a group past the cursor. The listing then starts again rather than lose it.
    const from = mark === markUpTo(listed) ? listed : 0;
    return new Rows(groups.length - from, (kept) => {
      const to = from + kept;
      const next = to < groups.length ? encodeCursor(scope, [range.since, range.until, to, markUpTo(to)]) : undefined;
      const hint = sentences(
        from < listed && MAY_REPEAT,
        (next || from > 0) && {
          en: `Groups ${from + 1} to ${to} of ${groups.length}; the totals cover them all.`,
          ru: `Группы с ${from + 1} по ${to} из ${groups.length}, итоги учитывают все.`,
        },
        next && goOn(next),
      );
      return {
        ...report,
        group_by,
        groups: groups.slice(from, to),
        next_cursor: next,
        hint: ctx.say(hint) || undefined,
      };
    });
  },
  render: (report, { say }) => reportText(report, say),
});
