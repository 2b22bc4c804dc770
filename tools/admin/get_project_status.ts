import * as z from "zod";
import type { Prose } from "../../lib/i18n/prose.ts";
import { goOn } from "../../lib/inbox/cursor.ts";
import { label } from "../../lib/inbox/dialog_row.ts";
import { ASPECTS, type ProjectStatus, projectStatusSchema, readProjectStatus } from "../../lib/inbox/status.ts";
import { placeIn, Window } from "../../lib/inbox/window.ts";
import { defineTool, Rows, type Tool } from "../../lib/mcp/define_tool.ts";
import { cursor, param } from "../../lib/mcp/params.ts";
import { columns, lines } from "../../lib/text/lines.ts";

export const getProjectStatus: Tool = defineTool({
  name: "get_project_status",
  toolset: "admin",
  title: { en: "Project status", ru: "Состояние проекта" },
  description: {
    en: "Health check: balance, operator availability, channel faults, webhook errors. " +
      "For a plain list of channels or operators use list_workspace_metadata.",
    ru: "Проверка состояния: баланс, доступность операторов, сбои каналов, ошибки вебхука. " +
      "Простой список каналов или операторов даёт list_workspace_metadata.",
  },
  input: {
    aspect: param(z.enum(ASPECTS).default("all"), { en: "Default all", ru: "По умолчанию all" }),
    include_warnings: param(z.boolean().default(true), { en: "Default true", ru: "По умолчанию true" }),
    operator_details: param(z.boolean().default(false), { en: "List each operator", ru: "Перечислить операторов" }),
    cursor,
  },
  output: projectStatusSchema.partial({ warnings: true }).extend({
    next_cursor: z.string().optional(),
    hint: z.string(),
  }),

  async run(args, ctx) {
    const status = await readProjectStatus(ctx, { aspect: args.aspect, operatorDetails: args.operator_details });
    const { team, technical, warnings } = status;
    const layOut = (window: Window): Omit<ProjectStatus, "warnings"> & Partial<ProjectStatus> => ({
      ...status,
      warnings: args.include_warnings ? window.list(warnings) : undefined,
      technical: technical && { ...technical, channels_with_issues: window.list(technical.channels_with_issues) },
      team: team && { ...team, operators: window.list(team.operators) },
    });
    const { from, left, cursorAfter } = placeIn(["status", args.aspect], layOut, args.cursor);
    const advice = warnings.length === 0
      ? { en: "Nothing checked needs attention.", ru: "Проверка проблем не выявила." }
      : {
        en: "The balance and channels are managed in the Teletype panel.",
        ru: "Баланс и каналы настраиваются в панели Teletype.",
      };
    return new Rows(left, (kept) => {
      const next = cursorAfter(kept);
      return { ...layOut(new Window(from, from + kept)), next_cursor: next, hint: ctx.say(next ? goOn(next) : advice) };
    });
  },

  render({ financial: money, team, technical, warnings = [], partial_errors }, { say }) {
    const fact = (name: Prose, value: string | number | null | undefined): string | undefined =>
      value === null || value === undefined ? undefined : `${say(name)}: ${value}`;
    return lines(
      money && columns(
        money.project_name && label(money.project_name),
        fact({ en: "Balance, RUB", ru: "Баланс, ₽" }, money.balance_rub),
        fact({ en: "daily payment", ru: "списание в день" }, money.daily_payment_rub),
        fact({ en: "paid until", ru: "оплачено до" }, money.paid_until),
        fact({ en: "days left", ru: "осталось дней" }, money.days_remaining),
        fact({ en: "trial days left", ru: "пробных дней" }, money.trial_days_left || undefined),
        fact({ en: "promised payment", ru: "обещанный платёж" }, money.promised_payment_rub || undefined),
        money.project_active === false && say({ en: "not active", ru: "не активен" }),
        money.project_paid === false && say({ en: "not paid", ru: "не оплачен" }),
      ),
      team && fact(
        { en: "Operators available", ru: "Доступно операторов" },
        `${team.operators_available}/${team.operators_total}`,
      ),
      ...team?.operators?.map(({ name, status }) => `- ${label(name)}: ${status}`) ?? [],
      technical && columns(
        `API: ${technical.api_status}`,
        fact({ en: "webhook errors", ru: "ошибок вебхука" }, technical.webhook_errors_count),
        technical.channels_total !== undefined && fact(
          { en: "active channels", ru: "активных каналов" },
          `${technical.channels_active}/${technical.channels_total}`,
        ),
      ),
      ...technical?.channels_with_issues?.map(({ id, name = id, type, status }) =>
        `- ${
          columns(label(name), type && label(type), say({ en: "inactive", ru: "не активен" }), status && label(status))
        }`
      ) ?? [],
      ...warnings.length > 0 ? [say({ en: "Warnings:", ru: "Предупреждения:" })] : partial_errors,
      ...warnings.map(({ severity, category, message }) => `- ${severity} | ${category} | ${message}`),
    );
  },
});
