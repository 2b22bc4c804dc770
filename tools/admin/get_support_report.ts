import * as z from "zod";
import { buildReport } from "../../lib/inbox/report/mod.ts";
import { EXTRAS, GROUPINGS, reportSchema } from "../../lib/inbox/report/schema.ts";
import { reportText } from "../../lib/inbox/report/text.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { slaMinutes } from "../conversations/sla_minutes.ts";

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
  input: {
    since: param(z.string().optional(), {
      en: "2026-03-05, today, yesterday, 24h. Default: 7 days back",
      ru: "2026-03-05, today, yesterday, 24h. По умолчанию 7 дней назад",
    }),
    until: param(z.string().optional(), { en: "Inclusive. Default: now", ru: "Включительно. По умолчанию сейчас" }),
    group_by: z.enum(GROUPINGS).optional(),
    include: param(z.array(z.enum(EXTRAS)).optional(), { en: "Slower extra figures", ru: "Доп. показатели, дольше" }),
    sla_minutes: slaMinutes,
  },
  output: reportSchema,
  async run({ since, until, group_by, include: extras = [], sla_minutes }, ctx) {
    const groupings = group_by ? [group_by] : [];
    const { grouped, ...report } = await buildReport(ctx, { since, until, groupings, extras, slaMinutes: sla_minutes });
    const groups = group_by && grouped[group_by];
    if (!groups) return report;
    return new Rows(groups.length, (kept) => ({
      ...report,
      group_by,
      groups: groups.slice(0, kept),
      hint: kept === groups.length ? undefined : ctx.say({
        en:
          `Only the first ${kept} of ${groups.length} groups fit; the totals cover them all. For the rest, ask for a shorter period or run \`teletype-mcp report\`.`,
        ru:
          `Поместились первые ${kept} из ${groups.length} групп, итоги учитывают все. Чтобы увидеть остальные, сократите период или выполните \`teletype-mcp report\`.`,
      }),
    }));
  },
  render: (report, { say }) => reportText(report, say),
});
