// What a job finds, and what a caller is told of it.

export type Severity = "low" | "medium" | "high";
export type Gate = "pass" | "fail" | "unknown";
export type Input = Record<string, unknown>;

export interface Score {
  label: string;
  /** Null when it could not be measured. */
  value: number | null;
  status: "good" | "needs_improvement" | "poor" | "unknown";
  /** The gate cannot pass while this is unknown. */
  primary?: boolean;
}

/** One use of a tool. */
export interface Target {
  arguments: Input;
  /** Whom it is for and what they wrote. Shown, and never stored. */
  about?: string;
}

/** Calls of one ordinary tool that put a finding right. They hold no `confirm` and no words for a customer. */
export interface Remedy {
  tool: string;
  targets: Target[];
  /** The arguments that the agent must write itself. */
  supply?: string[];
}

export interface Finding {
  /** The same in every run, however many dialogs the finding is about. */
  findingId: string;
  /** The id of the score that it counts against. */
  workstream: string;
  severity: Severity;
  title: string;
  whyItMatters: string;
  howToFix: string[];
  /** What it is about, so that partial progress on a group can be told from none. */
  subjects?: string[];
  remedy?: Remedy;
  /** No tool can put it right: the remedy only shows whether a person has. */
  needsPerson?: boolean;
}

/** A line of a report that lists dialogs, as a handover does. */
export interface Item {
  link: string;
  waitingMinutes: number;
  operator: string | null;
  /** Shown, and never stored. */
  about?: string;
}

/** What a workflow makes of its steps' results. */
export interface Assessment {
  summary: string[];
  scores: Record<string, Score>;
  findings: Finding[];
  items?: Item[];
  limitations?: string[];
}

export interface StepOutcome {
  id: string;
  status: "ok" | "incomplete" | "failed" | "skipped";
  requests: number;
}

/** `ship`: every primary score must be good. `clean`: no finding may remain, however small. */
export type GatePolicy = "ship" | "clean";

export interface Report extends Assessment {
  workflowId: string;
  steps: StepOutcome[];
  gatePolicy?: GatePolicy;
  /** A step failed or did not see everything. */
  incomplete: boolean;
}

/** A score that counts faults. */
export function countScore(label: string, value: number): Score {
  return { label, value, status: value > 0 ? "poor" : "good", primary: true };
}

export function gateOf({ incomplete, findings, scores, gatePolicy }: Report): Gate {
  const all = Object.values(scores);
  const primary = all.filter((score) => score.primary);
  if (incomplete || findings.some(({ severity }) => severity === "high")) return "fail";
  if (all.some(({ status }) => status === "poor")) return "fail";
  if (all.length > 0 && all.every(({ status }) => status === "unknown")) return "unknown";
  if (primary.some(({ status }) => status === "unknown")) return "fail";
  if (gatePolicy === "ship" && primary.some(({ status }) => status !== "good")) return "fail";
  return gatePolicy === "clean" && findings.length > 0 ? "fail" : "pass";
}

const MOST_FIXES = 12;
const URGENCY: Record<Severity, number> = { high: 0, medium: 1, low: 2 };

/** The findings worth acting on, most urgent first. Of equally urgent ones, those that a tool can fix lead. */
export function rankFixes({ findings, scores }: Assessment): Finding[] {
  const isNoise = ({ severity, howToFix, workstream }: Finding): boolean =>
    severity === "low" && (howToFix.length === 0 || scores[workstream]?.status === "good");
  return findings.filter((finding) => !isNoise(finding))
    .toSorted((a, b) => URGENCY[a.severity] - URGENCY[b.severity] || Number(!a.remedy) - Number(!b.remedy))
    .slice(0, MOST_FIXES);
}
