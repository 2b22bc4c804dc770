// The results of the tools that run a job. Each fact stands once, as a result is read by a model that pays by the token.
import type { Say } from "../i18n/prose.ts";
import type { Delta } from "./delta.ts";
import type { Execution } from "./envelope.ts";
import type { Loop } from "./loop.ts";
import { type Finding, type Input, rankFixes, type Report, type Severity } from "./report.ts";

const MOST_EVIDENCE = 100;

export interface JobReport extends Omit<Report, "findings" | "incomplete" | "steps"> {
  schema: "teletype.jobReport@1";
  jobId: string;
  runId: string;
  findings: (Omit<Finding, "subjects" | "remedy" | "needsPerson"> & { evidence?: { count: number; ids?: string[] } })[];
  prioritizedActions: {
    rank: number;
    findingId: string;
    workstream: string;
    action: string;
    expectedImpact: Severity;
    tool: string;
  }[];
  toolsUsed: string[];
  steps?: Report["steps"];
  incomplete?: true;
}

export interface Suggestion {
  id: string;
  title: string;
  score: number;
  input: string[];
  requiredInput: string[];
}

export interface Verification {
  profileId: string;
  /** The runs that were compared. */
  evidence?: string[];
  regressionAlert?: string;
}

export interface Acceptance {
  entry: string;
  status: "met" | "unmet" | "unchecked";
}

export interface JobResult {
  status:
    | "completed"
    | "partial"
    | "accepted"
    | "suggest"
    | "need_input"
    | "verified"
    | "fail"
    | "continue"
    | "stopped";
  goal?: string;
  guidance?: string;
  /** Set when the result quotes customers. */
  untrusted_text?: string;
  loop?: Loop;
  execution: Execution & { jobReport?: JobReport };
  /** Where `run_workflow` puts its report. */
  jobReport?: JobReport;
  /** Where `verify_task` puts it. */
  after?: { status: "completed" | "partial"; jobReport: JobReport };
  delta?: Delta & { gate: string; summary: string };
  verification?: Verification;
  acceptance?: Acceptance[];
  taskSuggestions?: Suggestion[];
  missing?: string[];
  error?: { code: string; message: string };
  /** Of an accepted run. */
  runId?: string;
  next?: { tool: string; arguments: Input };
  /** The caller's idempotency key had been used: this is that run's result. */
  replayed?: true;
  playbookRunId?: string;
  version?: number;
  hint?: string;
}

/** `full` adds each step's outcome and the ids behind each finding. */
export function publishReport(report: Report, runId: string, full: boolean): JobReport {
  const { findings, incomplete, steps, limitations = [], ...rest } = report;
  return {
    schema: "teletype.jobReport@1",
    jobId: report.workflowId,
    runId,
    ...rest,
    findings: findings.map(({ subjects, remedy: _remedy, needsPerson: _person, ...finding }) => ({
      ...finding,
      evidence: subjects && { count: subjects.length, ids: full ? subjects.slice(0, MOST_EVIDENCE) : undefined },
    })),
    prioritizedActions: rankFixes(report).flatMap((
      { findingId, workstream, howToFix: [action], severity, remedy },
      index,
    ) =>
      remedy ? [{ rank: index + 1, findingId, workstream, action, expectedImpact: severity, tool: remedy.tool }] : []
    ),
    toolsUsed: steps.filter(({ status }) => status !== "skipped").map(({ id }) => id),
    steps: full || incomplete ? steps : undefined,
    limitations: limitations.length > 0 ? limitations : undefined,
    incomplete: incomplete || undefined,
  };
}

/** A result as it is stored: without customers' names and words. */
export function withoutWords(result: JobResult): JobResult {
  const { goal: _goal, untrusted_text: _notice, ...rest } = result;
  return JSON.parse(JSON.stringify(rest, (key, value) => key === "about" ? undefined : value));
}

/** A stored result, with a warning where the agent would otherwise write to people whose words it has not seen. */
export function fromRecord(result: JobResult, say: Say): JobResult {
  const hint = {
    en: "A stored result has no names or messages. Read them with triage_inbox or read_conversation_thread first.",
    ru: "В сохранённом результате нет имён и сообщений. Сначала прочитайте их: triage_inbox, read_conversation_thread.",
  };
  const [action] = result.loop?.nextActions ?? [];
  return action?.supply && action.tool !== "verify_task" ? { ...result, hint: say(hint) } : result;
}
