// The tools that run nothing: a plan, a recollection, a run's record.
import { causeOf, ExplainedError } from "../i18n/explained_error.ts";
import { type Prose, sentences } from "../i18n/prose.ts";
import type { ToolContext } from "../mcp/context.ts";
import { quote, shorten } from "../text/quote.ts";
import { readInput, suggestionFor, workflowNamed } from "./catalog.ts";
import { type Execution, openExecution, splitInput } from "./envelope.ts";
import { askForUnread, inputFor, unreadInput } from "./goal.ts";
import type { Pass, Wish } from "./memory.ts";
import type { Input } from "./report.ts";
import { fromRecord, type JobResult, type Suggestion } from "./results.ts";
import { type Route, route } from "./routing.ts";
import { type Run, RUN_TTL_MS } from "./runs.ts";
import { openState } from "./state.ts";

const REUSE_FROM = 0.75;
const MOST_ALTERNATIVES = 4;

interface Call {
  tool: string;
  arguments: Input;
}

export type Instance = Omit<Pass, "passedAt"> & { passedAt: string; match: number };

export interface Plan {
  status: "plan";
  goal: string;
  confidence: Route["confidence"];
  recommended?: Suggestion & { kind: "playbook"; workflowId: string; steps: string[]; passesWhen: string };
  alternatives: Suggestion[];
  next?: Call;
  loop: { initiate: boolean; inScope: boolean; reason: string };
  featureMemory?: { bestKnown?: Instance; unavailable?: string };
  execution: Execution;
}

export interface Recollection {
  status: "recall";
  goal: string;
  memoryDecision: "reuse" | "adapt" | "create";
  confidence: number;
  reason: string;
  recommendedNext: Call;
  featureMemory: { priorInstances: Instance[] };
}

export interface RunView extends Pick<Run, "runId" | "kind" | "status"> {
  resultStatus?: string;
  createdAt: string;
  updatedAt: string;
  expiresAt: string;
  result?: JobResult;
  error?: string;
}

export function iso(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+/, "");
}

async function recall(context: ToolContext, wish: Wish): Promise<Instance[]> {
  const { memory } = await openState(context, { fresh: true });
  return (await memory.recall(wish, context.clock.now())).map((pass) => ({ ...pass, passedAt: iso(pass.passedAt) }));
}

const VERDICTS: Record<Route["confidence"], Prose> = {
  high: { en: "This playbook fits the goal.", ru: "Этот сценарий подходит под цель." },
  medium: { en: "This playbook probably fits the goal.", ru: "Этот сценарий, вероятно, подходит под цель." },
  low: {
    en: "Unsure which playbook is meant. Choose one, or ask the user.",
    ru: "Неясно, какой сценарий нужен. Выберите сами или спросите пользователя.",
  },
  none: {
    en: "No playbook fits the goal; use the ordinary tools. These are all the playbooks.",
    ru: "Под эту цель сценария нет, работайте обычными инструментами. Вот все сценарии.",
  },
};

export async function planTask(request: { goal: string; input?: Input }, context: ToolContext): Promise<Plan> {
  const [{ goal }, { say }] = [request, context];
  const { controls, input: given } = splitInput(request.input);
  const { confidence, chosen, ranking } = route(goal);
  const near = ranking.filter(({ id, score }) => id !== chosen && score > 0).slice(0, MOST_ALTERNATIVES);
  const plan: Plan = {
    status: "plan",
    goal,
    confidence,
    alternatives: (confidence === "none" ? ranking : near).map((each) => suggestionFor(each, say)),
    loop: { initiate: false, inScope: confidence !== "none", reason: say(VERDICTS[confidence]) },
    execution: openExecution(goal, given, controls),
  };
  if (!chosen) return plan;
  const workflow = workflowNamed(chosen);
  const { input, missing } = readInput(workflow, inputFor(workflow, goal, given));
  const about = { workflowId: chosen, steps: workflow.stepIds, passesWhen: say(workflow.passesWhen) };
  const unread = unreadInput(workflow, goal, given);
  const reason = say(sentences(VERDICTS[confidence], unread.length > 0 && askForUnread(workflow, unread)));
  return {
    ...plan,
    recommended: { kind: "playbook", ...suggestionFor(ranking[0], say), ...about },
    next: unread.length > 0
      ? undefined
      : { tool: "run_playbook", arguments: { skillId: chosen, input: { ...input, ...controls } } },
    loop: { ...plan.loop, reason, initiate: missing.length + unread.length === 0 },
    // A plan needs neither Teletype nor the store, so their failure only costs it the recollection.
    featureMemory: await recall(context, { goal, playbook: chosen }).then(
      ([bestKnown]) => bestKnown && { bestKnown },
      (error) => ({ unavailable: say(causeOf(error)) }),
    ),
  };
}

const DECISIONS: Record<Recollection["memoryDecision"], Prose> = {
  reuse: { en: "This job has passed before.", ru: "Эту задачу уже выполняли." },
  adapt: { en: "A similar job has passed. Check its input.", ru: "Похожую задачу выполняли. Проверьте её параметры." },
  create: { en: "Nothing like this has passed in 90 days.", ru: "За 90 дней ничего похожего не выполняли." },
};

/** Who was on shift, or which dialog a draft was for, says nothing about today. */
function lasting({ on_shift: _shift, dialog_id: _dialog, ...rest }: Input): Input {
  return rest;
}

export async function recallContext(
  { goal, input, memoryType }: { goal: string; input?: Input; memoryType?: string },
  context: ToolContext,
): Promise<Recollection> {
  const priorInstances = await recall(context, { goal, playbook: route(goal).chosen, memoryType });
  const [best] = priorInstances;
  const memoryDecision = !best ? "create" : best.match >= REUSE_FROM ? "reuse" : "adapt";
  const again = ({ playbook, input: earlier }: Instance): Call => ({
    tool: "run_playbook",
    arguments: {
      skillId: playbook,
      input: { ...lasting(earlier), ...inputFor(workflowNamed(playbook), goal, input ?? {}) },
    },
  });
  return {
    status: "recall",
    goal,
    memoryDecision,
    confidence: best?.match ?? 0,
    reason: context.say(DECISIONS[memoryDecision]),
    recommendedNext: best ? again(best) : { tool: "plan_task", arguments: { goal } },
    featureMemory: { priorInstances },
  };
}

export async function getRun({ runId }: { runId: string }, context: ToolContext): Promise<RunView> {
  const run = await (await openState(context, { fresh: true })).runs.get(runId.toLowerCase());
  if (!run) {
    const name = quote(shorten(runId, 60));
    throw new ExplainedError({ en: `This project has no run ${name}.`, ru: `В этом проекте нет запуска ${name}.` }, {
      hint: { en: "Runs are kept for an hour. Run it again.", ru: "Запуски хранятся час. Запустите заново." },
    });
  }
  return {
    runId: run.runId,
    kind: run.kind,
    status: run.status,
    resultStatus: run.result?.status,
    createdAt: iso(run.createdAt),
    updatedAt: iso(run.updatedAt),
    expiresAt: iso(run.updatedAt + RUN_TTL_MS),
    result: run.result && fromRecord(run.result, context.say),
    error: run.error && context.say(run.error),
  };
}
