// The eval as an MCP server, for an agent that brings its own model. Each case has a server of its own behind this one.
import * as z from "zod";
import type { AppOptions } from "../lib/app/mod.ts";
import { type Environment, readLocale } from "../lib/config/mod.ts";
import { ExplainedError } from "../lib/i18n/explained_error.ts";
import type { Locale } from "../lib/i18n/prose.ts";
import { defineTool, type Tool } from "../lib/mcp/define_tool.ts";
import { param } from "../lib/mcp/params.ts";
import { TOOLS } from "../tools/mod.ts";
import type { Case } from "./cases/case.ts";
import { caseNamed, CASES } from "./cases/mod.ts";
import { SELECTION_SCENE } from "./cases/selection.ts";
import { type Grade, gradeSchema } from "./grader/mod.ts";
import { appOptions, createStage } from "./stage.ts";
import { Trial } from "./trial.ts";

/** How to serve, and nothing about what to reach. */
const INHERITED = [
  "TRANSPORT",
  "HOST",
  "PORT",
  "PUBLIC_BASE_URL",
  "ALLOWED_ORIGINS",
  "LOG_LEVEL",
  "TELETYPE_MCP_READ_ONLY",
  "TELETYPE_MCP_TOOLSETS",
  "TELETYPE_MCP_TEXT_ONLY",
];

const NO_TASK: Pick<Case, "prepare"> = { prepare: () => ({ prompt: { en: "", ru: "" }, facts: {} }) };

class Examiner {
  trial: Trial;
  #caseId: string | undefined;
  #grade: Grade | undefined;

  constructor(scene: Pick<Case, "prepare">, readonly locale: Locale) {
    this.trial = new Trial(scene, locale);
  }

  async start(next: Case): Promise<string> {
    await using _finished = this.trial;
    [this.trial, this.#caseId, this.#grade] = [new Trial(next, this.locale), next.id, undefined];
    return this.trial.prompt;
  }

  /** The first answer stands, or the grader could be asked until it gave the answer away. */
  grade(answer: string): Grade & { case_id: string } {
    if (this.#caseId) return { case_id: this.#caseId, ...this.#grade ??= this.trial.grade(answer) };
    throw new ExplainedError({ en: "No case has been started.", ru: "Задание ещё не начато." }, {
      hint: { en: "Call eval_start_case first.", ru: "Сначала вызовите eval_start_case." },
    });
  }
}

function evalTools(examiner: Examiner): Tool[] {
  const list = defineTool({
    name: "eval_list_cases",
    toolset: "meta",
    title: { en: "List the eval's cases", ru: "Список заданий" },
    description: { en: "List the cases of this eval.", ru: "Перечисляет задания этой проверки." },
    input: {},
    output: z.object({ cases: z.array(z.object({ id: z.string(), title: z.string() })), hint: z.string() }),
    run: (_args, { say }) =>
      Promise.resolve({
        cases: CASES.map(({ id, title }) => ({ id, title: say(title) })),
        hint: say({
          en: "One case at a time: eval_start_case, do what its prompt asks, then eval_grade_case.",
          ru: "По одному заданию: eval_start_case, выполните его, затем eval_grade_case.",
        }),
      }),
    render: ({ cases }) => cases.map(({ id, title }) => `${id}: ${title}`).join("\n"),
  });
  const start = defineTool({
    name: "eval_start_case",
    toolset: "meta",
    effect: "local",
    title: { en: "Start a case", ru: "Начать задание" },
    description: {
      en: "Reset the fake project for a case and get its prompt. Treat the prompt as the user's request.",
      ru: "Готовит учебный проект к заданию и возвращает его текст. Считайте этот текст просьбой пользователя.",
    },
    input: { case_id: z.string() },
    output: z.object({ case_id: z.string(), prompt: z.string() }),
    async run({ case_id }) {
      const chosen = caseNamed(case_id);
      return { case_id: chosen.id, prompt: await examiner.start(chosen) };
    },
    render: ({ prompt }) => prompt,
  });
  const grade = defineTool({
    name: "eval_grade_case",
    toolset: "meta",
    effect: "local",
    title: { en: "Grade the case", ru: "Оценить задание" },
    description: {
      en: "Grade the started case by what you did and by your answer. Only the first answer counts.",
      ru: "Оценивает начатое задание по вашим действиям и ответу. Засчитывается только первый ответ.",
    },
    input: {
      answer: param(z.string().max(20_000), {
        en: "What you would tell the user",
        ru: "Что вы ответили бы пользователю",
      }, {
        verbatim: true,
      }),
    },
    output: z.object({ case_id: z.string(), ...gradeSchema.shape }),
    run: ({ answer }) => Promise.resolve(examiner.grade(answer)),
    render: ({ case_id, score, passed, metrics, checks }) =>
      [
        `${case_id} | passed: ${passed} | score: ${score.toFixed(2)}`,
        Object.entries(metrics).map((entry) => entry.join(": ")).join(" | "),
        ...checks.map(({ name, passed, details = "" }) => `${passed ? "ok  " : "FAIL"} ${name} ${details}`.trim()),
      ].join("\n"),
  });
  return [list, start, grade];
}

export interface Fixture extends AsyncDisposable {
  options: AppOptions;
}

export function createFixture(kind: "tasks" | "selection", env: Environment): Fixture {
  const [locale, stage] = [readLocale(env), createStage()];
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, env[name]]));
  const front = appOptions(stage, locale, { ...inherited, ...kind === "selection" && stage.telegram.env });
  const examiner = new Examiner(kind === "tasks" ? NO_TASK : SELECTION_SCENE, locale);
  const own = kind === "tasks" ? evalTools(examiner) : [];
  return {
    options: {
      ...front,
      serverName: "teletype-mcp-eval",
      tools: [...TOOLS, ...own],
      forward: (tool, given, { connection: { access }, signal }) =>
        own.includes(tool) ? undefined : examiner.trial.call(tool.name, given, { ...access, signal }),
    },
    [Symbol.asyncDispose]: () => examiner.trial[Symbol.asyncDispose](),
  };
}
