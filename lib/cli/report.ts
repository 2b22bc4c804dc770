import { getSupportReport, type ReportArguments, requestOf } from "../../tools/admin/get_support_report.ts";
import { countdown, HOUR } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { buildReport, type FullReport } from "../inbox/report/mod.ts";
import type { Grouping } from "../inbox/report/schema.ts";
import { reportText } from "../inbox/report/text.ts";
import type { Content, Tool } from "../mcp/define_tool.ts";
import { textOf } from "../mcp/result.ts";
import { stripInvisible } from "../text/invisible.ts";
import { quote } from "../text/quote.ts";
import { type Command, requireToken } from "./command.ts";
import { reportPage } from "./report_page/mod.ts";
import { alignColumns } from "./table.ts";

/** No client is waiting to give up, so a report may read all that it needs. */
const PATIENCE_MS = 6 * HOUR;
const ON_THE_PAGE: Grouping[] = ["day", "operator", "channel"];

interface Made {
  report: FullReport;
  projectName: string | undefined;
}

/** The tool's arguments and checks, without its limits on time and size. */
function unhurried(more: Grouping[], deliver: (made: Made) => void): Tool {
  return {
    ...getSupportReport,
    toolset: "meta",
    output: undefined,
    async run(args: ReportArguments, ctx): Promise<Content> {
      const api = ctx.api.with({ timeLeft: countdown(PATIENCE_MS) });
      const request = requestOf(args);
      const groupings = [...new Set([...more, ...request.groupings])];
      const report = await buildReport({ ...ctx, api }, { ...request, groupings });
      const { group_by } = args;
      const groups = group_by && report.grouped[group_by];
      deliver({ report: { ...report, group_by, groups }, projectName: (await api.project()).name });
      return { text: "" };
    },
  };
}

async function save(path: string, page: string): Promise<void> {
  try {
    await Deno.writeTextFile(path, page, { mode: 0o600 });
  } catch (error) {
    const cause = (error as Error).message;
    throw new ExplainedError({
      en: `Cannot write ${quote(path)}: ${cause}`,
      ru: `Не удалось записать ${quote(path)}: ${cause}`,
    });
  }
}

export const command: Command = {
  flags: {
    "since": { value: "DATE", help: { en: "Default: 7 days back", ru: "По умолчанию 7 дней назад" } },
    "until": { value: "DATE", help: { en: "Inclusive. Default: now", ru: "Включительно. По умолчанию сейчас" } },
    "group-by": {
      value: "WHAT",
      help: { en: "operator, channel, category or day", ru: "operator, channel, category или day" },
    },
    "include": { value: "A,B", help: { en: "Also ratings, closed or both", ru: "Добавить ratings, closed или оба" } },
    "sla-minutes": { value: "N", help: { en: "The response target", ru: "Норматив ответа в минутах" } },
    "html": { value: "FILE", help: { en: "Also write a page with charts", ru: "Записать страницу с графиками" } },
  },
  async run(invocation): Promise<number> {
    const { flags, say, out, err } = invocation;
    const { since, until, html, include } = flags as Record<string, string | undefined>;
    let made: Made | undefined;
    const app = await invocation.openApp({ tools: [unhurried(html ? ON_THE_PAGE : [], (result) => made = result)] });
    const { config } = app.runtime;
    requireToken(config);
    const args = { since, until, group_by: flags["group-by"], sla_minutes: flags["sla-minutes"] };
    const result = await app.call(getSupportReport.name, { ...args, include: include?.split(",") }, {
      signal: invocation.interrupted,
    });
    if (!made) {
      err(textOf(result));
      return 1;
    }
    out(stripInvisible(reportText(made.report, say, (rows) => alignColumns(rows, { figures: true }))));
    if (html) {
      await save(html, stripInvisible(await reportPage(made.report, made.projectName, config.locale)));
      err(say({ en: `The page is in ${html}`, ru: `Страница записана в ${html}` }));
    }
    return made.report.coverage.complete ? 0 : 1;
  },
};
