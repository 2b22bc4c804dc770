import * as z from "zod";
import { causeOf } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import type { Balance } from "../teletype/mod.ts";
import { quote } from "../text/quote.ts";
import type { InboxContext } from "./context.ts";
import { Parts } from "./parts.ts";
import { inZone } from "./time.ts";

export const ASPECTS = ["financial", "team", "technical", "all"] as const;
const SEVERITIES = ["critical", "high", "medium", "low"] as const;

export const projectStatusSchema = z.object({
  financial: z.object({
    balance_rub: z.number().nullable(),
    paid_until: z.string().optional(),
    days_remaining: z.number().nullable(),
    trial_days_left: z.number().optional(),
    promised_payment_rub: z.number().optional(),
    project_active: z.boolean().optional(),
    project_paid: z.boolean().optional(),
    daily_payment_rub: z.number().nullable(),
    project_name: z.string().optional(),
  }).optional(),
  team: z.object({
    operators_total: z.number(),
    operators_available: z.number(),
    operators: z.array(z.object({ name: z.string(), status_code: z.number().optional(), status: z.string() }))
      .optional(),
  }).optional(),
  technical: z.object({
    api_status: z.enum(["ok", "unreachable"]),
    webhook_errors_count: z.number().optional(),
    channels_total: z.number().optional(),
    channels_active: z.number().optional(),
    channels_with_issues: z.array(z.object({
      id: z.string(),
      name: z.string().optional(),
      type: z.string().optional(),
      status: z.string().optional(),
      active: z.boolean().optional(),
    })).optional(),
  }).optional(),
  warnings: z.array(z.object({ severity: z.enum(SEVERITIES), category: z.string(), message: z.string() })),
  partial_errors: z.array(z.string()),
});

export type ProjectStatus = z.infer<typeof projectStatusSchema>;
type Severity = typeof SEVERITIES[number];
type Warn = (severity: Severity, category: string, message: Prose) => void;

/** How much it matters that a part cannot be read, by the part's category. */
const UNREAD: Record<string, Severity> = { api: "critical", channel: "high", project: "low" };

function roubles(kopecks: number | undefined): number | null {
  return kopecks === undefined ? null : kopecks / 100;
}

function daysRemaining(ctx: InboxContext, balance: Balance | undefined, daily: number | undefined): number | null {
  const paidUntil = Date.parse(balance?.paidUntilDate?.slice(0, 10) ?? "");
  if (!Number.isNaN(paidUntil)) {
    const today = inZone(ctx.clock.now(), ctx.config.timezone ?? "UTC").toPlainDate();
    return Math.max(0, today.until(inZone(paidUntil, "UTC").toPlainDate()).days);
  }
  return balance?.balance !== undefined && daily ? Math.max(0, Math.floor(balance.balance / daily)) : null;
}

async function readFinances(ctx: InboxContext, parts: Parts, warn: Warn): Promise<ProjectStatus["financial"]> {
  const [balance, tariff, project] = await Promise.all([
    parts.read("balance", ctx.api.getBalance()),
    parts.read("tariff", ctx.api.getTariff()),
    parts.read("project", ctx.api.project()),
  ]);
  const days = daysRemaining(ctx, balance, tariff?.dailyPayment);
  const trialDays = balance?.promoDaysLeft ?? tariff?.promoDaysLeft;
  const covered = Math.max(days ?? Infinity, trialDays ?? 0);
  if (covered < 7) {
    warn(covered < 2 ? "high" : "medium", "balance", {
      en: `Paid days left: ${covered}. Top up the balance.`,
      ru: `Осталось оплаченных дней: ${covered}. Пополните баланс.`,
    });
  }
  if (tariff?.active === false) warn("high", "tariff", { en: "The project is not active.", ru: "Проект не активен." });
  return {
    balance_rub: roubles(balance?.balance),
    paid_until: balance?.paidUntilDate,
    days_remaining: days,
    trial_days_left: trialDays ?? (balance && 0),
    promised_payment_rub: balance && (balance.promisedPayment ?? 0) / 100,
    project_active: tariff?.active,
    project_paid: tariff?.paid,
    daily_payment_rub: roubles(tariff?.dailyPayment),
    project_name: project?.name,
  };
}

async function readTeam(
  { api }: InboxContext,
  parts: Parts,
  warn: Warn,
  named: boolean,
): Promise<ProjectStatus["team"]> {
  const operators = await parts.read("team", api.operators());
  if (!operators) return undefined;
  const available = operators.filter(({ status }) => status === "available").length;
  if (available === 0) warn("medium", "team", { en: "No operator is available.", ru: "Нет доступных операторов." });
  return {
    operators_total: operators.length,
    operators_available: available,
    operators: named
      ? operators.map(({ name, status, statusCode }) => ({ name, status_code: statusCode, status }))
      : undefined,
  };
}

async function readHealth({ api }: InboxContext, parts: Parts, warn: Warn): Promise<ProjectStatus["technical"]> {
  const [status, channels] = await Promise.all([
    parts.read("api", api.getApiStatus()),
    parts.read("channel", api.channels({ fresh: true })),
  ]);
  const inactive = channels?.filter(({ active }) => !active);
  for (const { name } of inactive ?? []) {
    warn("high", "channel", { en: `Channel ${quote(name)} is inactive.`, ru: `Канал ${quote(name)} не активен.` });
  }
  const errors = status?.webhookErrorsCount;
  if (errors) {
    warn("medium", "webhook", {
      en: `Failed webhook deliveries: ${errors}.`,
      ru: `Ошибок доставки вебхука: ${errors}.`,
    });
  }
  return {
    api_status: status ? "ok" : "unreachable",
    webhook_errors_count: errors,
    channels_total: channels?.length,
    channels_active: channels?.filter(({ active }) => active).length,
    channels_with_issues: inactive?.map(({ id, name, type, state, active }) => ({
      id,
      name,
      type,
      status: state,
      active,
    })),
  };
}

/** A part that cannot be read becomes a warning, and its figures are left out. The gravest warnings come first. */
export async function readProjectStatus(
  ctx: InboxContext,
  { aspect = "all", operatorDetails = false }: { aspect?: typeof ASPECTS[number]; operatorDetails?: boolean } = {},
): Promise<ProjectStatus> {
  const parts = new Parts();
  const warnings: ProjectStatus["warnings"] = [];
  const warn: Warn = (severity, category, message) => warnings.push({ severity, category, message: ctx.say(message) });
  const wants = (part: typeof aspect): true | undefined => aspect === "all" || aspect === part || undefined;
  const [financial, team, technical] = await Promise.all([
    wants("financial") && readFinances(ctx, parts, warn),
    wants("team") && readTeam(ctx, parts, warn, operatorDetails),
    wants("technical") && readHealth(ctx, parts, warn),
  ]);
  for (const [category, error] of parts.failures) warn(UNREAD[category] ?? "medium", category, causeOf(error));
  warnings.sort((a, b) =>
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || a.category.localeCompare(b.category)
  );
  return { financial, team, technical, warnings, partial_errors: parts.explain(ctx.say) };
}
