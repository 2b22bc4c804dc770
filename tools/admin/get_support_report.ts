import * as z from "zod";
import { buildReport, type ReportRequest } from "../../lib/inbox/report/mod.ts";
import { EXTRAS, GROUPINGS, reportSchema } from "../../lib/inbox/report/schema.ts";
import { reportText } from "../../lib/inbox/report/text.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { param } from "../../lib/mcp/params.ts";
import { slaMinutes } from "../conversations/sla_minutes.ts";

const input = {
  since: param(z.string().optional(), {
    en: "2026-03-05, today, yesterday, 24h. Default: 7 days back",
    ru: "2026-03-05, today, yesterday, 24h. По умолчанию 7 дней назад",
  }),
  until: param(z.string().optional(), { en: "Inclusive. Default: now", ru: "Включительно. По умолчанию сейчас" }),
  group_by: z.enum(GROUPINGS).optional(),
  include: param(z.array(z.enum(EXTRAS)).optional(), { en: "Slower extra figures", ru: "Доп. показатели, дольше" }),
  sla_minutes: slaMinutes,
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
    const { group_by } = args;
    const { grouped, ...report } = await buildReport(ctx, requestOf(args));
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
