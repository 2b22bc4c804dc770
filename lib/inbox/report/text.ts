import { MINUTE } from "../../clock.ts";
import type { Say } from "../../i18n/prose.ts";
import { columns, lines } from "../../text/lines.ts";
import { quote } from "../../text/quote.ts";
import { renderCoverage } from "../coverage.ts";
import { label } from "../dialog_row.ts";
import { briefTime } from "../time.ts";
import { renderRules } from "../waiting/rules.ts";
import type { Figures, Group, Grouping, Report } from "./schema.ts";
import {
  AGES,
  changeText,
  COMPARED_WITH,
  FIGURES,
  figuresIn,
  figureText,
  GROUP_TITLES,
  LOWEST_RATED,
  periodText,
} from "./words.ts";

/** Lays rows of cells out as lines. */
type TableLayout = (rows: string[][]) => string[];

const lean: TableLayout = (rows) => rows.map((cells) => cells.join(" | "));

function ratingsText({ ratings = [] }: Figures): string {
  return ratings.map(({ rate, count }) => `${rate}×${count}`).join(", ") || "–";
}

function totalsTable(report: Report, say: Say): string[][] {
  const { totals, previous } = report;
  const rows = figuresIn(totals).map((name) => [
    say(FIGURES[name].name),
    figureText(totals, name, say),
    ...previous ? [figureText(previous.totals, name, say), changeText(report, name, say) ?? "–"] : [],
  ]);
  if (totals.ratings) {
    const name = say({ en: "Ratings (grade×count)", ru: "Оценки (балл×количество)" });
    rows.push([name, ratingsText(totals), ...previous ? [ratingsText(previous.totals), "–"] : []]);
  }
  const head = say({ en: "Figure,This period,Before,Change", ru: "Показатель,За период,Раньше,Изменение" }).split(",");
  return [head.slice(0, previous ? 4 : 2), ...rows];
}

function groupTable(grouping: Grouping, groups: readonly Group[], say: Say): string[][] {
  const [first] = groups;
  const names = figuresIn(first);
  const rated = first.ratings ? [say({ en: "Ratings", ru: "Оценки" })] : [];
  return [
    [say(GROUP_TITLES[grouping]), ...names.map((name) => say(FIGURES[name].column)), ...rated],
    ...groups.map((group) => [
      group.apart ? group.name : label(group.name),
      ...names.map((name) => figureText(group, name, say)),
      ...rated.map(() => ratingsText(group)),
    ]),
  ];
}

export function reportText(report: Report, say: Say, layOut: TableLayout = lean): string {
  const { period, previous, backlog, group_by, groups = [], lowest_rated = [] } = report;
  const ages = Object.entries(AGES).map(([age, name]) => `${say(name)}: ${backlog.by_age[age]}`).join(", ");
  const blocks = [
    [
      renderCoverage(report.coverage, say),
      `${say({ en: "Period", ru: "Период" })}: ${periodText(period)}`,
      previous && `${say(COMPARED_WITH)} ${periodText(previous.period)}`,
      previous && Date.parse(period.until) > Date.parse(report.coverage.verified_at) + MINUTE && say({
        en: "This period is not over yet, while the one before is whole, so its counts will still grow.",
        ru: "Этот период ещё не закончился, а прошлый взят целиком: количества ещё вырастут.",
      }),
    ],
    layOut(totalsTable(report, say)),
    group_by && groups.length > 0 ? layOut(groupTable(group_by, groups, say)) : [],
    [say({
      en: `Waiting now: ${backlog.waiting}, past the target: ${backlog.sla_breached}. By age: ${ages}.`,
      ru: `Ждут сейчас: ${backlog.waiting}, дольше норматива: ${backlog.sla_breached}. По времени ожидания: ${ages}.`,
    })],
    lowest_rated.length === 0 ? [] : [
      `${say(LOWEST_RATED)}. ${report.untrusted_text}`,
      ...lowest_rated.map(({ rate, client_name, operator, closed_at, dialog_id, link_to_dialog }) =>
        columns(
          `- ${rate}`,
          quote(client_name),
          operator && label(operator),
          closed_at && briefTime(closed_at),
          `dialog_id ${dialog_id}`,
          link_to_dialog,
        )
      ),
    ],
    [renderRules(report.rules, say)],
  ];
  return blocks.map((block) => lines(...block)).filter(Boolean).join("\n\n");
}
