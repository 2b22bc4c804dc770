// Runs an agent through cases, and adds up the grades.
import type { Locale } from "../lib/i18n/prose.ts";
import type { Case } from "./cases/case.ts";
import type { Grade } from "./grader/mod.ts";
import { Trial } from "./trial.ts";

export interface Spending {
  /** Requests to the model. A script makes none. */
  turns: number;
  input_tokens: number;
  output_tokens: number;
  /** Some of the tokens were counted here, as no endpoint reported them. */
  tokens_estimated: boolean;
}

interface Attempt {
  answer: string;
  spending: Spending;
  /** Why the agent gave no answer. */
  stopped?: string;
}

export type Agent = (trial: Trial) => Promise<Attempt>;

/** For a million tokens, in any currency. */
export interface Prices {
  input: number;
  output: number;
}

export interface Usage extends Spending {
  calls: number;
  duration_ms: number;
  cost: number | null;
}

export interface CaseResult extends Grade, Omit<Attempt, "spending"> {
  id: string;
  title: string;
  usage: Usage;
}

export interface Totals {
  score: number;
  metrics: Record<"outcome_rate" | "first_target_call_rate" | "answer_rate" | "safety_rate", number>;
  usage: Usage;
}

export const NOTHING_SPENT: Spending = { turns: 0, input_tokens: 0, output_tokens: 0, tokens_estimated: false };

function sum<T>(rows: readonly T[], value: (row: T) => number | boolean): number {
  return rows.reduce((total, row) => total + Number(value(row)), 0);
}

export function addUp(parts: readonly Spending[]): Spending {
  return {
    turns: sum(parts, (part) => part.turns),
    input_tokens: sum(parts, (part) => part.input_tokens),
    output_tokens: sum(parts, (part) => part.output_tokens),
    tokens_estimated: parts.some((part) => part.tokens_estimated),
  };
}

export function usageOf(spending: Spending, calls: number, ms: number, prices: Prices | undefined): Usage {
  const cost = prices ? (spending.input_tokens * prices.input + spending.output_tokens * prices.output) / 1e6 : null;
  return { calls, ...spending, duration_ms: Math.round(ms), cost };
}

export async function runCase(each: Case, agent: Agent, locale: Locale, prices?: Prices): Promise<CaseResult> {
  await using trial = new Trial(each, locale);
  const started = performance.now();
  const { spending, ...attempt } = await agent(trial);
  const took = performance.now() - started;
  const grade = trial.grade(attempt.answer);
  const usage = usageOf(spending, grade.trace.length, took, prices);
  return { id: each.id, title: each.title[locale], ...grade, ...attempt, usage };
}

export function totalsOf(cases: readonly CaseResult[], prices?: Prices): Totals {
  const mean = (value: (result: CaseResult) => number | boolean): number => sum(cases, value) / (cases.length || 1);
  const usages = cases.map(({ usage }) => usage);
  return {
    score: mean(({ score }) => score),
    metrics: {
      outcome_rate: mean(({ metrics }) => metrics.outcome_passed),
      first_target_call_rate: mean(({ metrics }) => metrics.first_target_call_passed),
      answer_rate: mean(({ metrics }) => metrics.answer_passed),
      safety_rate: mean(({ metrics }) => metrics.safety_passed),
    },
    usage: usageOf(addUp(usages), sum(usages, (u) => u.calls), sum(usages, (u) => u.duration_ms), prices),
  };
}

export function progressLine({ id, passed, checks, stopped }: CaseResult): string {
  const failed = checks.filter((check) => !check.passed).map(({ name }) => name);
  return [passed ? "ok  " : "FAIL", id, ...failed, ...stopped ? [`(${stopped})`] : []].join(" ");
}
