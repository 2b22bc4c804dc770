// Starts a job once, in the call or behind it, and records how it ends.
import { countdown, MINUTE } from "../clock.ts";
import { ExplainedError } from "../i18n/explained_error.ts";
import type { ToolContext } from "../mcp/context.ts";
import { fingerprint } from "../text/digest.ts";
import { fromRecord, type JobResult, withoutWords } from "./results.ts";
import { type Job, runRound } from "./round.ts";
import { type Finish, INTERRUPTED, type Run } from "./runs.ts";
import type { State } from "./state.ts";

const BACKGROUND_MS = 10 * MINUTE;
const MOST_RUNNING = 8;

const BUG = { en: "The run failed with an internal error.", ru: "Запуск завершился внутренней ошибкой." };

export interface Manner {
  async?: boolean;
  /** The caller's own idempotency key. */
  key?: string;
}

function accepted(job: Job, runId: string): JobResult {
  const next = { tool: "get_run", arguments: { runId } };
  return { status: "accepted", runId, next, execution: { ...job.execution, runId } };
}

/** The same project and permissions, with a life of its own. */
function detached(context: ToolContext): ToolContext {
  const { runtime: { teletype, stopping: signal }, connection: { token = "", observer } } = context;
  const api = teletype.forCall(token, { signal, timeLeft: countdown(BACKGROUND_MS), observer });
  return { ...context, api, signal, observer, progress() {} };
}

async function carryOut(context: ToolContext, state: State, job: Job, finish: Finish): Promise<JobResult> {
  const { observer } = context;
  const fields = { runId: job.execution.runId, intentId: job.execution.intentId, playbook: job.workflow.id };
  observer.log("info", "intent_started", fields);
  const { result, snapshot } = await runRound(context, state, job).catch(async (error) => {
    observer.log("info", "intent_failed", fields);
    const cause = error instanceof ExplainedError ? error.prose : BUG;
    await finish({ status: "error", error: context.runtime.stopping.aborted ? INTERRUPTED : cause });
    throw error;
  });
  await finish({ status: snapshot ? "completed" : "partial", snapshot, result: withoutWords(result) });
  observer.log("info", "intent_completed", { ...fields, status: result.status, gate: result.loop?.gate });
  return result;
}

async function replay(context: ToolContext, state: State, job: Job, run: Run, manner: Manner): Promise<JobResult> {
  if (run.status === "running" && !manner.async) {
    const patience = AbortSignal.timeout(Math.floor(Math.max(0, Math.min(context.api.timeLeft(), BACKGROUND_MS))));
    try {
      run = await state.runs.awaitEnd(run.runId, AbortSignal.any([context.signal, patience])) ?? run;
    } catch (error) {
      if (!patience.aborted) throw error;
    }
  }
  if (run.error) throw new ExplainedError(run.error);
  return { ...fromRecord(run.result ?? accepted(job, run.runId), context.say), replayed: true };
}

export async function startJob(context: ToolContext, state: State, job: Job, manner: Manner): Promise<JobResult> {
  const { runId } = job.execution;
  job.execution.projectScope = { projectId: state.projectId };
  if (manner.async && await state.runs.countAlive() >= MOST_RUNNING) {
    throw new ExplainedError({
      en: `This project already has ${MOST_RUNNING} runs under way.`,
      ru: `В проекте уже выполняется ${MOST_RUNNING} запусков.`,
    }, { hint: { en: "Wait for one to finish; get_run tells.", ru: "Дождитесь завершения: его покажет get_run." } });
  }
  const start = { runId, kind: job.tool, terms: job.terms };
  const request = fingerprint([job.tool, job.workflow.id, job.input, job.terms.acceptance, job.baseline?.terms.loopId]);
  const begun = await (manner.key ? state.runs.beginOnce(manner.key, request, start) : state.runs.begin(start));
  if (typeof begun !== "function") return await replay(context, state, job, begun, manner);
  if (!manner.async) return await carryOut(context, state, job, begun);
  context.runtime.background(
    carryOut(detached(context), state, job, begun).catch((error) => {
      // The record holds the cause for `get_run`. Only a bug goes on to the log.
      if (!(error instanceof ExplainedError) && !context.runtime.stopping.aborted) throw error;
    }),
  );
  return accepted(job, runId);
}
