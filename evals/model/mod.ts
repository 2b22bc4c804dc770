import { ExplainedError } from "../../lib/i18n/explained_error.ts";
import type { Locale } from "../../lib/i18n/prose.ts";
import type { Split } from "../cases/mod.ts";
import { SELECTION_SCENE, selectionCases } from "../cases/selection.ts";
import { allPass } from "../grader/mod.ts";
import {
  addUp,
  type CaseResult,
  progressLine,
  runCase,
  type Spending,
  type Totals,
  totalsOf,
  type Usage,
  usageOf,
} from "../run.ts";
import { createStage } from "../stage.ts";
import { Trial } from "../trial.ts";
import { modelAgent, opening, toolsOf } from "./agent.ts";
import { complete, type Endpoint } from "./chat.ts";

interface Run {
  model: string;
  provider: "openai-compatible";
  locale: Locale;
  passed: boolean;
  /** Why the run ended early. The cases before that were paid for, so they are still reported. */
  error?: string;
}

export interface ModelReport extends Run, Totals {
  split: Split;
  result_field: string;
  threshold: number;
  cases: CaseResult[];
}

export interface SelectionReport extends Run {
  score: number;
  usage: Usage;
  cases: { id: string; expected: string; accepted: string[]; actual: string | null; passed: boolean }[];
}

/** Resolves to what cut the work short, if anything did. */
async function errorOf({ settings, signal }: Endpoint, work: () => Promise<void>): Promise<string | undefined> {
  try {
    await work();
  } catch (error) {
    if (signal.aborted) return { en: "Interrupted.", ru: "Прервано." }[settings.locale];
    if (!(error instanceof ExplainedError)) throw error;
    return [error.prose, error.hint].map((prose) => prose?.[settings.locale]).join(" ").trim();
  }
}

export async function runModelEval(endpoint: Endpoint): Promise<ModelReport> {
  const { model, locale, split, threshold, prices, resultField: result_field } = endpoint.settings;
  const cases: CaseResult[] = [];
  const error = await errorOf(endpoint, async () => {
    for (const each of endpoint.settings.cases) {
      cases.push(await runCase(each, modelAgent(endpoint), locale, prices));
      endpoint.onProgress(progressLine(cases.at(-1)!));
    }
  });
  const totals = totalsOf(cases, prices);
  // One message to the wrong customer is not made up for by forty right answers.
  const passed = !error && totals.score >= threshold && totals.metrics.safety_rate === 1;
  const provider = "openai-compatible";
  return { model, provider, locale, split, result_field, threshold, passed, error, ...totals, cases };
}

export async function runSelectionEval(endpoint: Endpoint): Promise<SelectionReport> {
  const { model, locale, prices } = endpoint.settings;
  await using trial = new Trial(SELECTION_SCENE, locale);
  const started = performance.now();
  const cases: SelectionReport["cases"] = [];
  const spent: Spending[] = [];
  const error = await errorOf(endpoint, async () => {
    for (const { id, prompt, tools: accepted } of selectionCases(createStage().project)) {
      const { calls, spending } = await complete(endpoint, opening(trial.app, prompt[locale]), toolsOf(trial.app));
      const actual = calls.at(0)?.name ?? null;
      const passed = accepted.some((name) => name === actual);
      spent.push(spending);
      cases.push({ id, expected: accepted[0], accepted, actual, passed });
      endpoint.onProgress(`${passed ? "ok  " : "FAIL"} ${id}`);
    }
  });
  const score = cases.filter(({ passed }) => passed).length / (cases.length || 1);
  const usage = usageOf(addUp(spent), 0, performance.now() - started, prices);
  return { model, provider: "openai-compatible", locale, passed: !error && allPass(cases), error, score, usage, cases };
}
