import type { CaseResult, Totals, Usage } from "../../evals/run.ts";
import type { Say } from "../i18n/prose.ts";
import type { Terminal } from "./command.ts";
import { alignColumns } from "./table.ts";

function usageCells({ calls, turns, input_tokens, output_tokens, tokens_estimated, duration_ms }: Usage): string[] {
  const tokens = `${tokens_estimated ? "~" : ""}${input_tokens + output_tokens}`;
  return [String(calls), String(turns), tokens, (duration_ms / 1000).toFixed(1)];
}

export function costLine({ cost }: Usage, say: Say): string[] {
  return cost === null ? [] : [`${say({ en: "Cost", ru: "Стоимость" })}: ${cost.toFixed(4)}`];
}

export function casesTable({ cases, score, metrics, usage }: Totals & { cases: CaseResult[] }, say: Say): string {
  const heading = say({
    en: "Case Score Outcome First Answer Safety Calls Turns Tokens Seconds",
    ru: "Задание Балл Итог Сразу Ответ Безопасность Вызовы Ходы Токены Секунды",
  });
  const rows = cases.map(({ id, score, metrics: m, usage }) => {
    const marks = [m.outcome_passed, m.first_target_call_passed, m.answer_passed, m.safety_passed];
    return [id, score.toFixed(2), ...marks.map((passed) => passed ? "ok" : "FAIL"), ...usageCells(usage)];
  });
  const rates = Object.values(metrics).map((rate) => `${Math.floor(rate * 100)}%`);
  const total = [say({ en: "All", ru: "Всего" }), score.toFixed(2), ...rates, ...usageCells(usage)];
  return alignColumns([heading.split(" "), ...rows, total]).join("\n");
}

/** Prints the report and its summary, and gives the exit code: 0 for a pass, 2 for a fail, 1 for an error. */
export function conclude(
  report: { passed: boolean; error?: string; cases: unknown[] },
  summary: string[],
  { out, err, say }: Terminal & { say: Say },
): number {
  if (report.cases.length > 0) {
    out(JSON.stringify(report, null, 2));
    err(`\n${summary.join("\n")}`);
  }
  err(report.error ?? say(report.passed ? { en: "Passed.", ru: "Пройдено." } : { en: "Failed.", ru: "Не пройдено." }));
  return report.error ? 1 : report.passed ? 0 : 2;
}
