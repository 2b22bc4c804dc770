// Changes other than sends.
import * as z from "zod";
import { ExplainedError } from "../../i18n/explained_error.ts";
import { compose, type Prose } from "../../i18n/prose.ts";
import { failedWith, type TeletypeApi, TeletypeError } from "../../teletype/mod.ts";
import type { InboxContext } from "../context.ts";
import type { WritePlan } from "../write_plan.ts";
import { lines, previewOf, writeResultSchema } from "./results.ts";

const RATE_LIMITED_ATTEMPTS = 3;

type Applied = Record<string, unknown>;

export interface Step {
  /** What it does, as an order in lower case. */
  does: Prose;
  /** Its part of the result. Numbers add up across steps. */
  applied?: Applied;
  /** Starts a read that `run` needs, beside the stage before it. */
  prepare?(api: TeletypeApi): void;
  /** One changing request. It may give further parts of the result. */
  run(api: TeletypeApi): Promise<Applied | void>;
  /** After an answer that proves nothing: whether the change is there. */
  holds?(api: TeletypeApi): Promise<Applied | boolean>;
}

interface Outcome {
  step: Step;
  status: "done" | "failed" | "unknown" | "held_back";
  applied?: Applied;
  error?: ExplainedError;
}

/** For a check whose own failure leaves the question open. */
export function noAnswer(error: unknown): undefined {
  if (!(error instanceof ExplainedError)) throw error;
}

async function runStep(api: TeletypeApi, step: Step): Promise<Outcome> {
  const done = (more: Applied | true | void): Outcome => (
    { step, status: "done", applied: { ...step.applied, ...more === true ? {} : more } }
  );
  for (let attempt = 1;; attempt++) {
    try {
      return done(await step.run(api));
    } catch (error) {
      if (!(error instanceof ExplainedError)) throw error;
      if (error instanceof TeletypeError && error.outcomeUnknown) {
        const found = await step.holds?.(api.uncancellable()).catch(noAnswer);
        return found ? done(found) : { step, status: "unknown", error };
      }
      // A rate limit turns the request away unread, and the client makes the pause.
      const again = attempt < RATE_LIMITED_ATTEMPTS && failedWith(error, "rate_limited");
      if (!again) return { step, status: "failed", error };
    }
  }
}

/** For a write whose result has no room for a failed part. Of several steps, the error says which are done. */
export async function runInTurn(api: TeletypeApi, steps: readonly Step[]): Promise<void> {
  const outcomes = await runStages(api, steps.map((step) => [step]));
  const error = outcomes.find(({ error }) => error)?.error;
  if (!error) return;
  throw steps.length === 1 ? error : new ExplainedError(lines(...outcomes.map(describeOutcome)), { hint: error.hint });
}

/** The steps of a stage run together, and a stage runs only if every step before it is done. */
export async function runStages(api: TeletypeApi, stages: readonly Step[][]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const [place, stage] of stages.entries()) {
    const isClear = outcomes.every(({ status }) => status === "done");
    const run = (step: Step): Promise<Outcome> | Outcome =>
      isClear ? runStep(api, step) : { step, status: "held_back" };
    const running = stage.map(run);
    if (isClear && stage.length > 0) stages[place + 1]?.forEach((step) => step.prepare?.(api));
    outcomes.push(...await Promise.all(running));
  }
  return outcomes;
}

export function appliedBy(outcomes: readonly Outcome[]): Applied {
  const all: Applied = {};
  for (const [key, value] of outcomes.flatMap(({ applied = {} }) => Object.entries(applied))) {
    all[key] = typeof value === "number" ? Number(all[key] ?? 0) + value : value;
  }
  return all;
}

const VERDICTS: Record<Outcome["status"], Prose> = {
  done: { en: "Done", ru: "Выполнено" },
  failed: { en: "Failed", ru: "Не выполнено" },
  unknown: { en: "Unknown", ru: "Неизвестно" },
  held_back: { en: "Not tried, as an earlier step is not done", ru: "Не начато, так как предыдущий шаг не выполнен" },
};

function describeOutcome({ step, status, error }: Outcome): Prose {
  return compose((say) => `${say(VERDICTS[status])}: ${say(step.does)}.${error ? ` ${say(error.prose)}` : ""}`);
}

export function problemsOf(outcomes: readonly Outcome[]): Prose[] {
  return outcomes.filter(({ status }) => status !== "done").map(describeOutcome);
}

export function listSteps(stages: readonly Step[][]): Prose {
  return compose((say) => stages.flat().map(({ does }) => `- ${say(does)}`).join("\n"));
}

export const stepsResultSchema = writeResultSchema.extend({ partial_errors: z.array(z.string()) });

export function hasProblems({ partial_errors }: { partial_errors: string[] }): boolean {
  return partial_errors.length > 0;
}

interface StepsPlan<Fields> {
  /** Whom or what the steps change. */
  subject: Prose;
  stages: Step[][];
  notice?: Prose;
  identity: unknown;
  fields: Fields;
  /** What is so already, and needs no step. */
  given?: Applied;
}

export function planSteps<Fields>(
  { api, say }: InboxContext,
  { subject, stages, notice, identity, fields, given }: StepsPlan<Fields>,
): WritePlan<Fields & z.infer<typeof stepsResultSchema> & { applied: Applied }> {
  const description = lines(subject, stages.flat().length > 0 && listSteps(stages), notice);
  return {
    description,
    identity,
    changesNothing: stages.flat().length === 0,
    preview: { ...fields, ...previewOf(description, say), applied: {}, partial_errors: [] },
    async apply() {
      const outcomes = await runStages(api, stages);
      const problems = problemsOf(outcomes).map(say);
      const hint = {
        en: "Do not repeat what is done. Read the current state of what is unknown before repeating it.",
        ru: "Выполненное не повторяйте. Если результат неизвестен, сначала проверьте текущее состояние.",
      };
      return {
        ...fields,
        dry_run: false,
        summary: say(lines(subject, ...outcomes.map(describeOutcome), notice)),
        applied: { ...given, ...appliedBy(outcomes) },
        partial_errors: problems,
        hint: problems.length > 0 ? say(hint) : undefined,
      };
    },
  };
}
