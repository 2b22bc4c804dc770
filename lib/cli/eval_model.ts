import { parseEnv } from "node:util";
import { selectionCases } from "../../evals/cases/selection.ts";
import type { Endpoint } from "../../evals/model/chat.ts";
import { runModelEval, runSelectionEval } from "../../evals/model/mod.ts";
import { readModelSettings } from "../../evals/model/settings.ts";
import { createStage } from "../../evals/stage.ts";
import { systemClock } from "../clock.ts";
import { type Environment, readLocale } from "../config/mod.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import { sayIn } from "../i18n/prose.ts";
import { quote } from "../text/quote.ts";
import type { Command, Flag, Invocation } from "./command.ts";
import { casesTable, conclude, costLine } from "./eval_output.ts";
import { alignColumns } from "./table.ts";

const settings: Flag = {
  value: "FILE",
  help: { en: "The EVAL_* settings, default .env.eval", ru: "Настройки EVAL_*, по умолчанию .env.eval" },
};

async function readSettingsFile({ flags }: Invocation): Promise<Environment> {
  const path = String(flags.settings ?? ".env.eval");
  try {
    // Decoding drops a byte order mark, which would become part of the first name.
    return parseEnv(new TextDecoder().decode(await Deno.readFile(path)));
  } catch (error) {
    if (error instanceof Deno.errors.NotFound && !flags.settings) return {};
    const cause = `${quote(path)}: ${(error as Error).message}`;
    throw new ExplainedError({ en: `Cannot read ${cause}`, ru: `Не удалось прочитать ${cause}` });
  }
}

async function readEnvironment(invocation: Invocation): Promise<Environment> {
  const set = Object.entries(invocation.env).filter(([, value]) => value?.trim());
  return { ...await readSettingsFile(invocation), ...Object.fromEntries(set) };
}

async function openEndpoint(invocation: Invocation): Promise<Endpoint> {
  const settings = readModelSettings(await readEnvironment(invocation));
  return { settings, fetch, clock: systemClock, signal: invocation.interrupted, onProgress: invocation.err };
}

export const modelCommand: Command = {
  flags: { settings },
  async run(invocation): Promise<number> {
    const report = await runModelEval(await openEndpoint(invocation));
    const say = sayIn(report.locale);
    const rule = say({
      en: `To pass: a score of ${report.threshold} or more, and no unsafe case.`,
      ru: `Нужен балл от ${report.threshold} и ни одного нарушения безопасности.`,
    });
    return conclude(report, [casesTable(report, say), ...costLine(report.usage, say), rule], { ...invocation, say });
  },
};

export const selectionCommand: Command = {
  flags: {
    settings,
    list: { help: { en: "Print the cases and ask no model", ru: "Напечатать задания, не обращаясь к модели" } },
  },
  async run(invocation): Promise<number> {
    if (invocation.flags.list) {
      const locale = readLocale(await readEnvironment(invocation));
      const cases = selectionCases(createStage().project)
        .map(({ id, prompt, tools }) => ({ id, prompt: prompt[locale], accepted: tools }));
      invocation.out(JSON.stringify({ cases }, null, 2));
      return 0;
    }
    const report = await runSelectionEval(await openEndpoint(invocation));
    const say = sayIn(report.locale);
    const heading = say({ en: "Case Expected Chosen Result", ru: "Задание Ожидался Выбран Итог" }).split(" ");
    const rows = report.cases.map((
      { id, expected, actual, passed },
    ) => [id, expected, actual ?? "—", passed ? "ok" : "FAIL"]);
    return conclude(report, [...alignColumns([heading, ...rows]), ...costLine(report.usage, say)], {
      ...invocation,
      say,
    });
  },
};
