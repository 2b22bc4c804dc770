import { html, raw } from "hono/html";
import { SECOND } from "../../clock.ts";
import type { Markup } from "../../http/pages/layout.ts";
import { STYLE } from "../../http/pages/style.ts";
import { type Locale, type Prose, type Say, sayIn } from "../../i18n/prose.ts";
import { renderCoverage } from "../../inbox/coverage.ts";
import type { FullReport } from "../../inbox/report/mod.ts";
import type { FigureName, Group, Grouping, Report } from "../../inbox/report/schema.ts";
import * as words from "../../inbox/report/words.ts";
import { briefTime } from "../../inbox/time.ts";
import { duration } from "../../inbox/waiting/duration.ts";
import { renderRules } from "../../inbox/waiting/rules.ts";
import { barChart, type Column, columnChart, legend, track } from "./charts.ts";
import { REPORT_STYLE } from "./style.ts";

const TITLE: Prose = { en: "Support report", ru: "Отчёт о поддержке" };
/** Each with the direction in which it gets better, or 0 if it has none. */
const TILES: [FigureName, number][] = [
  ["first_response_median_seconds", -1],
  ["first_response_p90_seconds", -1],
  ["within_target_percent", 1],
  ["new_conversations", 0],
  ["unanswered", -1],
  ["failed_deliveries", -1],
];
const COUNT_STEPS = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((size) => [1, 2, 3, 4, 5, 6, 8].map((step) => step * size));
const MINUTE_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440, 2880];

/** `26 Dec 2026, 09:00 – 2 Jan 2027, 09:00 (UTC+03:00)`, and whole days without their times. */
function spanOf({ since, until }: Report["period"], locale: Locale): string {
  const isWholeDays = since.includes("T00:00:00") && until.includes("T23:59:59");
  const time = isWholeDays ? {} : { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  const [from, to] = [since, until].map((moment) =>
    Temporal.PlainDateTime.from(moment).toLocaleString(locale, {
      day: "numeric",
      month: "short",
      year: "numeric",
      ...time,
    })
  );
  return `${from === to ? from : `${from} – ${to}`} (UTC${until.slice(19)})`;
}

function card(width: string, title: string, aside: unknown, body: Markup): Markup {
  return html`
    <section
      class="card ${width}"><div class="head"><h2>${title}</h2><span class="muted small">${aside}</span></div>${body}</section>
  `;
}

function tile(report: Report, [name, better]: [FigureName, number], say: Say): Markup {
  const change = words.changeText(report, name, say);
  const verdict = ["worse", "", "better"][Math.sign(report.change?.[name]?.difference ?? 0) * better + 1];
  const was = change && `${say({ en: "was", ru: "было" })} ${words.figureText(report.previous!.totals, name, say)}`;
  const note = change
    ? html`<span class="change ${verdict}">${change}</span> <span class="was">${was}</span>`
    : raw("&nbsp;");
  const [title, value] = [say(words.FIGURES[name].name), words.figureText(report.totals, name, say)];
  return html`
    <section
      class="card tile"><h2>${title}</h2><strong>${value}</strong><span class="muted small">${note}</span></section>
  `;
}

function dayCharts(report: Report, days: Group[], locale: Locale): Markup[] {
  const say = sayIn(locale);
  const named = (group: Report["totals"], name: FigureName): string =>
    `${say(words.FIGURES[name].column)} ${words.figureText(group, name, say)}`;
  const columns = (names: FigureName[], bars: (day: Group) => Column["bars"]): Column[] =>
    days.map((day) => ({
      label: Temporal.PlainDate.from(day.name).toLocaleString(locale, { day: "numeric", month: "short" }),
      title: `${day.name}: ${names.map((name) => named(day, name)).join(", ")}`,
      bars: bars(day),
    }));
  const messages = columns(["incoming", "outgoing"], ({ incoming = 0, outgoing }) => [
    { value: incoming, colour: "first" },
    { value: outgoing, colour: "second" },
  ]);
  const responses = columns(["first_response_median_seconds", "answered"], (day) => {
    const value = day.first_response_median_seconds ?? 0;
    return [{ value, colour: value > report.rules.sla_minutes * 60 ? "late" : "first" }];
  });
  return [
    card(
      "",
      say({ en: "Messages by day", ru: "Сообщения по дням" }),
      legend([["first", named(report.totals, "incoming")], ["second", named(report.totals, "outgoing")]]),
      columnChart(messages, COUNT_STEPS, String),
    ),
    card(
      "wide",
      say({ en: "Median first response by day", ru: "Медиана первого ответа по дням" }),
      legend([
        ["first", say({ en: "Within the target", ru: "В норматив" })],
        ["late", say({ en: "Past it", ru: "Дольше" })],
      ]),
      columnChart(responses, MINUTE_STEPS.map((step) => step * 60), (seconds) => duration(seconds * SECOND, say)),
    ),
  ];
}

function backlog({ backlog: { waiting, sla_breached: late, by_age } }: Report, say: Say): Markup {
  return card(
    "third",
    say({ en: `Waiting now: ${waiting}`, ru: `Ждут сейчас: ${waiting}` }),
    say({ en: `${late} past the target`, ru: `дольше норматива: ${late}` }),
    barChart(Object.entries(words.AGES).map(([age, name]) => ({ label: say(name), value: by_age[age] }))),
  );
}

function table(head: unknown[], rows: { cells: unknown[]; muted?: boolean }[]): Markup {
  const body = rows.map(({ cells: [name, ...cells], muted }) => {
    const values = cells.map((cell) => html`<td>${cell}</td>`);
    return html`<tr class="${muted ? "muted" : ""}"><th scope="row">${name}</th>${values}</tr>`;
  });
  const titles = head.map((title) => html`<th scope="col">${title}</th>`);
  return html`
    <div class="scroll" tabindex="0">
      <table>
        <thead>
          <tr>${titles}</tr>
        </thead>
        <tbody>${body}</tbody>
      </table>
    </div>
  `;
}

function groupTable(grouping: Grouping, groups: Group[] | undefined, say: Say): Markup | undefined {
  if (!groups?.length) return undefined;
  const names = words.figuresIn(groups[0]);
  const cell = (group: Group, name: FigureName): unknown => {
    const [text, share] = [words.figureText(group, name, say), group.within_target_percent];
    if (name !== "within_target_percent" || share === null) return text;
    return html`<span class="share">${track(share, 100, "second")}${text}</span>`;
  };
  const head = [
    say({ en: "Name", ru: grouping === "operator" ? "Имя" : "Название" }),
    ...names.map((name) => say(words.FIGURES[name].column)),
  ];
  const rows = groups.map((group) => ({
    cells: [group.name, ...names.map((name) => cell(group, name))],
    muted: group.apart !== undefined,
  }));
  return card("", say(words.GROUP_TITLES[grouping]), "", table(head, rows));
}

function ratings({ totals, lowest_rated = [] }: Report, say: Say): Markup[] {
  if (!totals.ratings?.length) return [];
  const head = say({ en: "Client,Grade,Operator,Closed", ru: "Клиент,Оценка,Оператор,Закрыто" }).split(",");
  const rows = lowest_rated.map(({ client_name, link_to_dialog: link, rate, operator, closed_at = "" }) => {
    const name = client_name || "–";
    return { cells: [link ? html`<a href="${link}">${name}</a>` : name, rate, operator ?? "–", briefTime(closed_at)] };
  });
  const grades = totals.ratings.map(({ rate, count }) => ({ label: `${rate}`, value: count }));
  return [
    card("third", say({ en: "Ratings", ru: "Оценки" }), "", barChart(grades)),
    card("wide", say(words.LOWEST_RATED), "", table(head, rows)),
  ];
}

/** One file that loads nothing and runs nothing. */
export async function reportPage(report: FullReport, projectName: string | undefined, locale: Locale): Promise<string> {
  const say = sayIn(locale);
  const { period, previous, grouped } = report;
  const warning = renderCoverage(report.coverage, say);
  const tables = (["operator", "channel", "category"] as const).map((by) => groupTable(by, grouped[by], say));
  const compared = previous && `${say(words.COMPARED_WITH)} ${spanOf(previous.period, locale)}`;
  const page = await html`
    <!DOCTYPE html>
    <html lang="${locale}">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <title>${say(TITLE)} · ${projectName}</title>
        ${raw(`<style>${STYLE}${REPORT_STYLE}</style>`)}
      </head>
      <body>
        <main>
          <header>
            <p class="eyebrow">${projectName}</p>
            <h1>${say(TITLE)}</h1>
            <p class="muted">${spanOf(period, locale)}</p>
          </header>
          ${warning && html`<p class="notice" role="alert">${warning}</p>`}
          ${TILES.map((entry) => tile(report, entry, say))}
          ${dayCharts(report, grouped.day ?? [], locale)}
          ${backlog(report, say)} ${tables} ${ratings(report, say)}
          <footer class="muted small">
            <p>${compared}</p>
            <p>${renderRules(report.rules, say)}</p>
          </footer>
        </main>
      </body>
    </html>
  `;
  return page.toString().trim();
}
