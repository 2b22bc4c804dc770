// A saved playbook's own conditions. One that names a score and a bound joins the gate; the rest are only words.
import type { Say } from "../i18n/prose.ts";
import { fold } from "../text/fold.ts";
import { quote } from "../text/quote.ts";
import type { Finding, Report } from "./report.ts";
import type { Acceptance } from "./results.ts";

const RELATIONS: [RegExp, (value: number, bound: number) => boolean][] = [
  [/^(<=|≤|at most|no more than|не больше|не более)$/, (value, bound) => value <= bound],
  [/^(>=|≥|at least|no less than|не меньше|не менее)$/, (value, bound) => value >= bound],
  [/^(<|under|below|less than|меньше|менее)$/, (value, bound) => value < bound],
  [/^(>|over|above|more than|больше|более)$/, (value, bound) => value > bound],
  [/^(==?|is|equals|равно)$/, (value, bound) => value === bound],
];
const CONDITION = /^([a-z_]+) ?(?:(?:is|must be) )?(\D+?) ?(-?\d+(?:[.,]\d+)?)\.?$/;

function check(entry: string, { scores, incomplete }: Report): Acceptance["status"] {
  const [, id = "", relation = "", bound = ""] = CONDITION.exec(fold(entry)) ?? [];
  const holds = RELATIONS.find(([words]) => words.test(relation))?.[1];
  if (!holds || !Object.hasOwn(scores, id) || incomplete) return "unchecked";
  const { value } = scores[id];
  return value !== null && holds(value, Number(bound.replace(",", "."))) ? "met" : "unmet";
}

/** Each entry's outcome, and the report with a finding for every unmet one. */
export function applyAcceptance(report: Report, entries: readonly string[], say: Say): [Report, Acceptance[]] {
  const outcomes = entries.map((entry) => ({ entry, status: check(entry, report) }));
  const unmet = outcomes.flatMap(({ entry, status }, index): Finding[] =>
    status !== "unmet" ? [] : [{
      findingId: `acceptance_${index + 1}`,
      workstream: "acceptance",
      severity: "high",
      title: say({ en: `Condition not met: ${quote(entry)}`, ru: `Условие не выполнено: ${quote(entry)}` }),
      whyItMatters: say({ en: "The saved playbook requires it.", ru: "Этого требует сохранённый сценарий." }),
      howToFix: [],
    }]
  );
  return [{ ...report, findings: [...report.findings, ...unmet] }, outcomes];
}
