// What the tools that run a job do: find the workflow and its input, or say what is lacking.
import { ExplainedError } from "../i18n/explained_error.ts";
import type { Prose } from "../i18n/prose.ts";
import type { ToolContext } from "../mcp/context.ts";
import { fingerprint } from "../text/digest.ts";
import { shorten } from "../text/quote.ts";
import { readInput, storable, suggestionFor, workflowNamed } from "./catalog.ts";
import { type Controls, type Execution, openExecution, splitInput } from "./envelope.ts";
import { askForUnread, inputFor, projectNames, unreadInput, withoutQuotes } from "./goal.ts";
import { startJob } from "./job.ts";
import type { Input } from "./report.ts";
import type { JobResult } from "./results.ts";
import type { Job } from "./round.ts";
import { route } from "./routing.ts";
import type { Run, Terms } from "./runs.ts";
import { openState, type State } from "./state.ts";
import type { Workflow } from "./workflow.ts";

export interface Request {
  goal?: string;
  input?: Input;
  profileId?: string;
  responseMode?: "compact" | "full";
  async?: boolean;
}

const PURPOSE_LENGTH = 200;
const RUN_ID = /\brun_[0-9a-f]{16}\b/;

function lacking(context: ToolContext, execution: Execution, missing: string[], code: string, why: Prose): JobResult {
  return { status: "need_input", missing, error: { code, message: context.say(why) }, execution };
}

function needInput(context: ToolContext, execution: Execution, { id }: Workflow, missing: string[]): JobResult {
  const names = missing.map((name) => `input.${name}`).join(", ");
  const why = {
    en: `${id} needs ${names}. Nothing was run.`,
    ru: `Для ${id} нужно указать ${names}. Запуска не было.`,
  };
  return lacking(context, execution, missing, "need_input", why);
}

function profileOf({ id }: Workflow, { channel, operator, dialog_id }: Input): string {
  return `prof_${fingerprint([id, channel, operator, dialog_id]).slice(0, 16)}`;
}

/** A goal may quote the very text that must not be stored. */
function purposeOf({ unstored }: Workflow, goal: string | undefined, controls: Controls): string | undefined {
  return controls.featureMemory?.purpose ??
    (goal && !unstored ? shorten(withoutQuotes(goal), PURPOSE_LENGTH) : undefined);
}

/** The job that begins a loop, or the result that says why there is none. */
export function prepareJob(
  context: ToolContext,
  tool: Job["tool"],
  workflow: Workflow,
  request: Request,
): { job: Job; key: string | undefined } | JobResult {
  const { controls, input: given } = splitInput(request.input);
  const { input, missing } = readInput(workflow, inputFor(workflow, request.goal ?? "", given));
  const execution = openExecution(request.goal ?? workflow.id, input, controls);
  if (missing.length > 0) return needInput(context, execution, workflow, missing);
  const terms: Terms = {
    workflowId: workflow.id,
    input: storable(workflow, input),
    loopId: execution.runId,
    profileId: request.profileId ?? profileOf(workflow, input),
    purpose: purposeOf(workflow, request.goal, controls),
    capture: controls.featureMemory?.capture ?? true,
    memoryType: controls.featureMemory?.memoryType ?? (tool === "run_workflow" ? "verification" : "workflow"),
  };
  const full = request.responseMode === "full";
  return { job: { tool, workflow, input, terms, execution, full }, key: controls.idempotencyKey };
}

async function begin(context: ToolContext, tool: Job["tool"], workflow: Workflow, wish: Request): Promise<JobResult> {
  const prepared = prepareJob(context, tool, workflow, wish);
  if ("status" in prepared) return prepared;
  const { job, key } = prepared;
  return await startJob(context, await openState(context, { fresh: !!key }), job, { key, async: wish.async });
}

export function runPlaybook(request: Request & { skillId: string }, context: ToolContext): Promise<JobResult> {
  return begin(context, "run_playbook", workflowNamed(request.skillId, "skill_not_found"), request);
}

export function runWorkflow(request: Request & { workflowId: string }, context: ToolContext): Promise<JobResult> {
  return begin(context, "run_workflow", workflowNamed(request.workflowId), request);
}

export async function solveTask(request: Request & { goal: string }, context: ToolContext): Promise<JobResult> {
  const { chosen, ranking, confidence } = route(request.goal);
  const { controls, input } = splitInput(request.input);
  if (chosen) {
    const workflow = workflowNamed(chosen);
    const unread = unreadInput(workflow, request.goal, input, await projectNames(context.api, workflow));
    if (unread.length === 0) return await begin(context, "solve_task", workflow, request);
    const execution = openExecution(request.goal, input, controls);
    return lacking(context, execution, unread, "need_input", askForUnread(workflow, unread));
  }
  const near = ranking.filter(({ score }) => confidence === "none" || score > 0);
  return {
    status: "suggest",
    taskSuggestions: near.map((each) => suggestionFor(each, context.say)),
    execution: openExecution(request.goal, input, controls),
    hint: context.say({
      en: "Nothing was run: no playbook clearly fits. Name one in run_playbook, or use the ordinary tools.",
      ru: "Запуска не было: ни один сценарий явно не подходит. Укажите нужный в run_playbook или работайте " +
        "обычными инструментами.",
    }),
  };
}

/** A baseline only names a run. What that run found is read from the server's own record. */
function runIdIn(baseline: string): string | undefined {
  return RUN_ID.exec(/"runId"\s*:\s*"[^"]*"/.exec(baseline)?.[0] ?? baseline.toLowerCase())?.[0];
}

async function findBaseline(
  state: State,
  { baseline, profileId, goal = "" }: Request & { baseline?: string },
  given: Input,
): Promise<Run | undefined> {
  let runId = baseline && runIdIn(baseline);
  if (!runId) {
    const { chosen } = route(goal);
    const profile = profileId ?? (chosen && profileOf(workflowNamed(chosen), given));
    runId = profile && (await state.profiles.get(profile))?.lastRunId;
  }
  return runId ? await state.runs.get(runId) : undefined;
}

function refuseNewTerms(workflow: Workflow, { input: before }: Terms, now: Input): void {
  const changed = Object.keys(now)
    .filter((name) => !workflow.renewable?.includes(name) && fingerprint(now[name]) !== fingerprint(before[name]))
    .join(", ");
  if (!changed) return;
  throw new ExplainedError({
    en: `A verification repeats its baseline's checks, so it cannot change ${changed}.`,
    ru: `Проверка повторяет условия исходного запуска, поэтому изменить ${changed} нельзя.`,
  }, {
    hint: {
      en: "Leave it out, or begin a new loop with run_playbook.",
      ru: "Уберите этот параметр или начните заново через run_playbook.",
    },
  });
}

export async function verifyTask(request: Request & { baseline?: string }, context: ToolContext): Promise<JobResult> {
  const { controls, input: given } = splitInput(request.input);
  const key = controls.idempotencyKey;
  const state = await openState(context, { fresh: !!key });
  const baseline = await findBaseline(state, request, given);
  if (!baseline?.result) {
    return lacking(context, openExecution(request.goal ?? "", given, controls), ["baseline"], "need_baseline", {
      en: "No finished run to compare with; runs are kept for an hour. Pass the runId of one, or call run_playbook.",
      ru: "Нет завершённого запуска для сравнения: они хранятся час. Передайте его runId или вызовите run_playbook.",
    });
  }
  const workflow = workflowNamed(baseline.terms.workflowId);
  // A goal that picks its own baseline must not be declared met by a run with another limit.
  const asked = request.baseline ? given : inputFor(workflow, request.goal ?? "", given);
  const { input, missing } = readInput(workflow, { ...baseline.terms.input, ...asked });
  refuseNewTerms(workflow, baseline.terms, input);
  const execution = openExecution(request.goal ?? workflow.id, input, controls, {
    ...baseline.result.execution,
    intentType: "verify",
  });
  if (missing.length > 0) return needInput(context, execution, workflow, missing);
  const terms: Terms = {
    ...baseline.terms,
    input: storable(workflow, input),
    purpose: baseline.terms.purpose ?? purposeOf(workflow, request.goal, controls),
    capture: controls.featureMemory?.capture ?? baseline.terms.capture,
  };
  const full = request.responseMode === "full";
  const job: Job = { tool: "verify_task", workflow, input, terms, execution, full, baseline };
  return { goal: request.goal, ...await startJob(context, state, job, { key, async: request.async }) };
}
