// One round of a loop: run the workflow, judge it, count it, and keep what later rounds need.
import { causeOf } from "../i18n/explained_error.ts";
import { compose, type Say } from "../i18n/prose.ts";
import { UNTRUSTED } from "../inbox/message_row.ts";
import type { ToolContext } from "../mcp/context.ts";
import { escalate } from "../telegram/escalate.ts";
import { applyAcceptance } from "./acceptance.ts";
import { advance } from "./counters.ts";
import { compare, type Delta, type Snapshot, snapshotOf } from "./delta.ts";
import type { Execution } from "./envelope.ts";
import { buildLoop, type Loop } from "./loop.ts";
import { MEMORY_TTL_MS } from "./memory.ts";
import { type Gate, gateOf, type Input, type Report } from "./report.ts";
import { type JobResult, publishReport, type Verification } from "./results.ts";
import { type Run, RUN_TTL_MS, type Terms } from "./runs.ts";
import type { State } from "./state.ts";
import type { Workflow } from "./workflow.ts";

export interface Job {
  tool: "solve_task" | "run_playbook" | "run_workflow" | "verify_task" | "run_saved_playbook";
  workflow: Workflow;
  /** Whole, while the terms hold only what may be stored. */
  input: Input;
  terms: Terms;
  execution: Execution;
  full: boolean;
  /** The run that a verification compares with. */
  baseline?: Run;
}

async function askPerson(context: ToolContext, { workflow, terms }: Job, report: Report, loop: Loop): Promise<void> {
  const { telegram } = context.runtime;
  if (!loop.stop || !telegram || !context.ownsTelegram) return;
  const text = compose((say) =>
    [
      say({
        en: `The playbook "${workflow.title.en}" has stopped without passing. What should be done?`,
        ru: `Сценарий «${workflow.title.ru}» остановлен: проверка не пройдена. Что делать дальше?`,
      }),
      ...[...report.findings.map(({ title }) => title), ...report.limitations ?? []].map((line) => `• ${line}`),
    ].join("\n")
  );
  try {
    loop.stop.telegramMessageId = await escalate(telegram, { key: `playbook:${terms.loopId}`, text }, context.signal);
    loop.next = { tool: "get_last_feedback_response", arguments: { message_id: loop.stop.telegramMessageId } };
    loop.reason += context.say({ en: " They have been asked in Telegram.", ru: " Вопрос уже отправлен в Telegram." });
  } catch (error) {
    const cause = context.say(causeOf(error));
    loop.reason += context.say({ en: ` Telegram failed: ${cause}`, ru: ` Написать в Telegram не удалось: ${cause}` });
  }
}

async function updateProfile(context: ToolContext, state: State, job: Job, report: Report): Promise<Verification> {
  const { profileId } = job.terms;
  const earlier = await state.profiles.get(profileId);
  const passed = gateOf(report) === "pass";
  await state.profiles.put(profileId, {
    format: 1,
    lastRunId: job.execution.runId,
    passing: report.incomplete ? earlier?.passing ?? false : passed,
    lastPassAt: passed ? context.clock.now() : earlier?.lastPassAt,
  }, { ttlMs: MEMORY_TTL_MS });
  const relapsed = earlier?.passing && !passed && !report.incomplete;
  const at = `${new Date(earlier?.lastPassAt ?? 0).toISOString().slice(0, 16)}Z`;
  const alert = { en: `This passed at ${at} and fails now.`, ru: `В ${at} проверка проходила, а теперь нет.` };
  return {
    profileId,
    evidence: job.baseline && [job.baseline.runId, job.execution.runId],
    regressionAlert: relapsed ? context.say(alert) : undefined,
  };
}

function summarise({ status, resolvedCount, newCount }: Delta, say: Say): string {
  return say(
    status === "unknown"
      ? { en: "No comparison: one of the runs was incomplete.", ru: "Сравнить нельзя: один из запусков неполный." }
      : { en: `Resolved ${resolvedCount}, new ${newCount}.`, ru: `Устранено: ${resolvedCount}, новых: ${newCount}.` },
  );
}

const VERDICTS: Record<Gate, JobResult["status"]> = { pass: "verified", fail: "fail", unknown: "continue" };

export async function runRound(
  context: ToolContext,
  state: State,
  job: Job,
): Promise<{ result: JobResult; snapshot: Snapshot | undefined }> {
  const { api, say, clock } = context;
  const { workflow, terms, execution, baseline, tool } = job;
  const found = await workflow.run(context, job.input, execution.runId);
  const [report, acceptance] = applyAcceptance(found, terms.acceptance ?? [], say);
  const [gate, snapshot] = [gateOf(report), snapshotOf(report)];
  const round = { gate, snapshot, requests: api.requestCount };
  const counters = await state.loops.update(terms.loopId, (old) => advance(old, round), { ttlMs: 2 * RUN_TTL_MS });
  const loop = buildLoop({
    runId: execution.runId,
    phase: baseline ? "verify" : "run",
    report,
    gate,
    counters,
    passesWhen: workflow.passesWhen,
    tools: context.tools.visible.map(({ name }) => name),
  }, say);
  const [verification] = await Promise.all([
    updateProfile(context, state, job, report),
    askPerson(context, job, report, loop),
    gate === "pass" && terms.capture && state.memory.remember({
      playbook: workflow.id,
      purpose: terms.purpose ?? say(workflow.title),
      memoryType: terms.memoryType,
      input: terms.input,
      scores: Object.fromEntries(Object.entries(report.scores).map(([id, { value }]) => [id, value])),
      rounds: counters.round + 1,
      passedAt: clock.now(),
    }),
  ]);

  const jobReport = publishReport(report, execution.runId, job.full);
  const status = report.incomplete ? "partial" : "completed";
  const notice = [...loop.nextActions, ...report.items ?? []].some(({ about }) => about) ? say(UNTRUSTED) : undefined;
  const common = {
    untrusted_text: notice,
    loop,
    verification,
    acceptance: acceptance.length > 0 ? acceptance : undefined,
  };
  if (tool === "run_workflow") return { snapshot, result: { status, ...common, jobReport, execution } };
  if (!baseline) {
    const guidance = gate === "pass" ? undefined : say(workflow.guidance);
    return { snapshot, result: { status, guidance, ...common, execution: { ...execution, jobReport } } };
  }
  const delta = compare(baseline.snapshot, snapshot);
  const result: JobResult = {
    status: loop.stop ? "stopped" : report.incomplete ? "partial" : VERDICTS[gate],
    delta: { ...delta, gate, summary: summarise(delta, say) },
    ...common,
    after: { status, jobReport },
    execution,
  };
  return { snapshot, result };
}
