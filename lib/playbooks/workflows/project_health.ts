import * as z from "zod";
import type { Prose } from "../../i18n/prose.ts";
import { findChannel } from "../../inbox/lookup.ts";
import { type ProjectStatus, readProjectStatus } from "../../inbox/status.ts";
import { quoteSome } from "../../text/quote.ts";
import type { Finding, Score } from "../report.ts";
import { defineWorkflow, type Workflow } from "../workflow.ts";

interface Area {
  /** Of `get_project_status`. */
  aspect: string;
  why: Prose;
  fix: Prose;
}

const MONEY: Area = {
  aspect: "financial",
  why: { en: "An unpaid project stops working.", ru: "Неоплаченный проект перестаёт работать." },
  fix: { en: "Ask the owner to pay in Teletype.", ru: "Попросите владельца оплатить проект в Teletype." },
};

/** By the category of a warning. */
const AREAS: Record<string, Area> = {
  balance: MONEY,
  tariff: MONEY,
  channel: {
    aspect: "technical",
    why: { en: "Messages neither arrive nor leave there.", ru: "Сообщения там не приходят и не уходят." },
    fix: {
      en: "Ask an admin to reconnect it in Teletype. If it is retired, run again with it in input.ignore_channels.",
      ru: "Попросите администратора подключить канал. Если он не нужен, запустите заново с input.ignore_channels.",
    },
  },
  webhook: {
    aspect: "technical",
    why: { en: "The receiving system misses events.", ru: "Принимающая система теряет события." },
    fix: { en: "Ask its owner to check the receiver.", ru: "Попросите владельца проверить приёмник вебхука." },
  },
  team: {
    aspect: "team",
    why: { en: "New dialogs reach nobody.", ru: "Новые диалоги никому не достаются." },
    fix: { en: "Ask an operator to become available.", ru: "Попросите кого-то из операторов выйти на линию." },
  },
};

export const projectHealth: Workflow = defineWorkflow({
  id: "project-health",
  title: { en: "Check the project's health", ru: "Проверить состояние проекта" },
  passesWhen: {
    en: "Balance, channels, webhook and team have no serious finding.",
    ru: "По балансу, каналам, вебхуку и команде нет серьёзных замечаний.",
  },
  guidance: {
    en: "Only a person can pay or reconnect a channel. Tell the user, and verify once they say that it is done.",
    ru:
      "Оплатить проект или подключить канал может только человек. Сообщите пользователю и проверьте, когда он закончит.",
  },
  input: z.object({ ignore_channels: z.array(z.string().max(200)).max(100).optional() }),
  steps: (start) =>
    start
      .read("ignored", ({ api, input }) =>
        Promise.all((input.ignore_channels ?? []).map((name) => findChannel(api, name))))
      .read("status", async (context): Promise<ProjectStatus> => {
        // Live, as a cached list of operators would show a fault that has just been put right.
        const status = await readProjectStatus({ ...context, api: context.api.with({ live: true }) });
        for (const error of status.partial_errors) {
          context.missed({ en: error, ru: error });
        }
        return status;
      }),
  assess({ ignored, status: { financial, team, technical, warnings, partial_errors } }, { say }) {
    const down = technical?.channels_with_issues?.filter(({ id }) => !ignored.some((channel) => channel.id === id));
    const names = quoteSome(down?.map(({ name, id }) => name ?? id) ?? []);
    const channels = names
      ? [{
        severity: "high",
        category: "channel",
        message: say({ en: `Inactive: ${names}.`, ru: `Не активны: ${names}.` }),
      }]
      : [];
    // With no paid-until date and no daily price, the days cannot be counted, and so raise no warning.
    const isUncounted = financial?.days_remaining === null && !financial.trial_days_left;
    const debts = isUncounted && ((financial.balance_rub ?? 0) < 0 || financial.project_paid === false)
      ? [{
        severity: "high",
        category: "balance",
        message: say({ en: "The project is unpaid.", ru: "Проект не оплачен." }),
      }]
      : [];
    const isRead = (category: string): boolean => !partial_errors.some((error) => error.startsWith(`${category}:`));
    const findings = [...warnings.filter(({ category }) => category !== "channel"), ...debts, ...channels]
      .filter(({ category }) => category in AREAS && isRead(category))
      .map(({ severity, category, message }): Finding => ({
        findingId: category,
        workstream: category,
        severity: severity === "medium" || severity === "low" ? severity : "high",
        title: message,
        whyItMatters: say(AREAS[category].why),
        howToFix: [say(AREAS[category].fix)],
        subjects: category === "channel" ? down?.map(({ id }) => id) : undefined,
        needsPerson: true,
        remedy: { tool: "get_project_status", targets: [{ arguments: { aspect: AREAS[category].aspect } }] },
      }));
    const score = (label: Prose, value: number | null | undefined, category: string): Score => {
      const severity = findings.find(({ findingId }) => findingId === category)?.severity;
      const status = severity === "high" ? "poor" : severity ? "needs_improvement" : "good";
      return { label: say(label), value: value ?? null, status: typeof value === "number" ? status : "unknown" };
    };
    const serious = findings.filter(({ severity }) => severity === "high").length;
    const [lesser, skipped] = [findings.length - serious, quoteSome(ignored.map(({ name }) => name))];
    return {
      summary: [say({
        en: `Serious findings: ${serious}, lesser: ${lesser}.`,
        ru: `Серьёзных замечаний: ${serious}, прочих: ${lesser}.`,
      })],
      scores: {
        days_remaining: score({ en: "Paid days", ru: "Оплачено дней" }, financial?.days_remaining, "balance"),
        inactive_channels: score({ en: "Inactive channels", ru: "Неактивные каналы" }, down?.length, "channel"),
        webhook_errors: score(
          { en: "Webhook errors", ru: "Ошибки вебхука" },
          technical?.webhook_errors_count,
          "webhook",
        ),
        operators_available: score({ en: "Available", ru: "Доступно операторов" }, team?.operators_available, "team"),
      },
      findings,
      limitations: [
        skipped && say({ en: `Not checked: ${skipped}.`, ru: `Не проверялись: ${skipped}.` }),
        isUncounted && say({ en: "The paid days could not be counted.", ru: "Число оплаченных дней неизвестно." }),
      ].flatMap((note) => note || []),
    };
  },
});
