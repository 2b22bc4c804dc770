// How figures are named and written, in the text and on the page.
import { SECOND } from "../../clock.ts";
import type { Prose, Say } from "../../i18n/prose.ts";
import { briefTime } from "../time.ts";
import { duration } from "../waiting/duration.ts";
import {
  type BACKLOG_AGES,
  FIGURE_NAMES,
  type FigureName,
  type Figures,
  type Grouping,
  type Report,
} from "./schema.ts";

export const FIGURES: Record<FigureName, { name: Prose; column: Prose }> = {
  incoming: { name: { en: "Incoming messages", ru: "Входящие сообщения" }, column: { en: "In", ru: "Входящие" } },
  outgoing: { name: { en: "Outgoing messages", ru: "Исходящие сообщения" }, column: { en: "Out", ru: "Исходящие" } },
  failed_deliveries: { name: { en: "Failed deliveries", ru: "Не доставлено" }, column: { en: "Failed", ru: "Сбои" } },
  new_conversations: { name: { en: "New conversations", ru: "Новые обращения" }, column: { en: "New", ru: "Новые" } },
  answered: { name: { en: "Answered", ru: "Получили ответ" }, column: { en: "Answered", ru: "С ответом" } },
  unanswered: {
    name: { en: "Not answered", ru: "Остались без ответа" },
    column: { en: "Not answered", ru: "Без ответа" },
  },
  first_response_median_seconds: {
    name: { en: "First response, median", ru: "Первый ответ, медиана" },
    column: { en: "Median", ru: "Медиана" },
  },
  first_response_p90_seconds: {
    name: { en: "First response, 90th percentile", ru: "Первый ответ, 90-й процентиль" },
    column: { en: "P90", ru: "P90" },
  },
  within_target_percent: {
    name: { en: "Answered within the target", ru: "Отвечено в норматив" },
    column: { en: "In target", ru: "В норматив" },
  },
  closed: { name: { en: "Closed", ru: "Закрыто" }, column: { en: "Closed", ru: "Закрыто" } },
};

export const GROUP_TITLES: Record<Grouping, Prose> = {
  operator: { en: "By operator", ru: "По операторам" },
  channel: { en: "By channel", ru: "По каналам" },
  category: { en: "By category", ru: "По категориям" },
  day: { en: "By day", ru: "По дням" },
};

export const AGES: Record<keyof typeof BACKLOG_AGES, Prose> = {
  under_1h: { en: "under 1h", ru: "до 1 ч" },
  "1h_to_4h": { en: "1–4h", ru: "1–4 ч" },
  "4h_to_24h": { en: "4–24h", ru: "4–24 ч" },
  "24h_to_72h": { en: "24–72h", ru: "24–72 ч" },
  over_72h: { en: "over 72h", ru: "больше 72 ч" },
};

export const LOWEST_RATED: Prose = { en: "Lowest rated", ru: "Самые низкие оценки" };
export const COMPARED_WITH: Prose = { en: "Compared with:", ru: "Прошлый период:" };

function decimal(value: number, say: Say): string {
  return say({ en: `${value}`, ru: `${value}`.replace(".", ",") });
}

export function figuresIn(figures: Figures): FigureName[] {
  return FIGURE_NAMES.filter((name) => figures[name] !== undefined);
}

export function figureText(figures: Figures, name: FigureName, say: Say): string {
  const value = figures[name];
  if (typeof value !== "number") return "–";
  if (name.endsWith("_seconds")) return duration(value * SECOND, say);
  return name.endsWith("_percent") ? `${decimal(value, say)}%` : `${value}`;
}

/** `+12.5%`, `-3 pp`, or nothing when the figure cannot be compared. */
export function changeText({ change }: Report, name: FigureName, say: Say): string | undefined {
  if (!change?.[name]) return undefined;
  const { difference, percent } = change[name];
  const sign = difference > 0 ? "+" : difference < 0 ? "-" : "±";
  const size = decimal(Math.abs(percent ?? difference), say);
  if (name.endsWith("_percent")) return `${sign}${size} ${say({ en: "pp", ru: "п. п." })}`;
  if (percent !== null) return `${sign}${size}%`;
  return sign + (name.endsWith("_seconds") ? duration(difference * SECOND, say) : size);
}

export function periodText({ since, until }: Report["period"]): string {
  return `${briefTime(since)} – ${briefTime(until)}`;
}
