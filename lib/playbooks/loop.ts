// Tells the agent where the loop stands, and the one thing to do next.
import type { Prose, Say } from "../i18n/prose.ts";
import { type Counters, SAME_FINDINGS_LIMIT } from "./counters.ts";
import { type Finding, type Gate, type Input, rankFixes, type Report, type Severity, type Target } from "./report.ts";

interface Descriptors {
  /** What a fix changes. */
  patchType: "content" | "config" | "investigate";
  roleHint: "edit" | "config" | "read" | "person";
}

interface Fix extends Descriptors {
  rank: number;
  findingId: string;
  workstream: string;
  severity: Severity;
  title: string;
  actions: string[];
  source: "finding";
  acceptance: string;
}

export interface NextAction extends Descriptors, Target {
  id: string;
  label: string;
  tool: string;
  supply?: string[];
  /** Further calls of the same tool, to make before verifying. */
  more?: Target[];
  acceptance: string;
}

export interface Loop {
  line: string;
  /** Whether the agent should act and then verify. */
  initiate: boolean;
  inScope: boolean;
  reason: string;
  phase: "run" | "verify";
  gate: Gate;
  remainingFixes: Fix[];
  nextActions: NextAction[];
  next?: { tool: string; arguments: Input };
  round: number;
  maxRounds: number;
  findingFingerprint?: string;
  sameFindingsStreak: number;
  sameFindingsLimit: number;
  stop?: { code: string; message: string; telegramMessageId?: number };
  receipt: { rounds: number; upstreamRequests: number };
}

export interface LoopFacts {
  runId: string;
  phase: Loop["phase"];
  report: Report;
  gate: Gate;
  counters: Counters;
  /** What passing the gate means. */
  passesWhen: Prose;
  /** The names of the tools that this connection has. */
  tools: readonly string[];
}

const STOPS: Record<NonNullable<Counters["stop"]>, Prose> = {
  same_findings: {
    en: `The same findings stood for ${SAME_FINDINGS_LIMIT} rounds. Stop, and hand over to a person.`,
    ru: `Замечания не меняются ${SAME_FINDINGS_LIMIT} раунда подряд. Остановитесь и передайте задачу человеку.`,
  },
  max_rounds: {
    en: "The rounds have run out, and the gate has not passed. Stop, and hand over to a person.",
    ru: "Раунды закончились, а проверка не пройдена. Остановитесь и передайте задачу человеку.",
  },
};

const REASONS = {
  passed: { en: "The gate passed. Nothing more to do.", ru: "Проверка пройдена, делать больше нечего." },
  incomplete: {
    en: "Not everything could be read, so nothing is proven. Change nothing yet; verify again, with async: true if " +
      "time ran out.",
    ru: "Прочитать удалось не всё, поэтому ничего не доказано. Пока ничего не меняйте и повторите проверку; " +
      "если не хватило времени, добавьте async: true.",
  },
  act: { en: "Make the next action's calls, then verify.", ru: "Выполните вызовы следующего шага и проверьте снова." },
  noTool: {
    en: "This connection lacks the tool for the fix. Tell the user what was found.",
    ru: "В этом подключении нет инструмента для исправления. Сообщите пользователю, что найдено.",
  },
  noRemedy: {
    en: "No call can fix what remains. Do as the report says, or tell the user what was found.",
    ru: "Оставшееся нельзя исправить вызовом. Следуйте отчёту или сообщите пользователю, что найдено.",
  },
} satisfies Record<string, Prose>;

function describe({ remedy, needsPerson }: Finding): Descriptors {
  if (needsPerson) return { patchType: "config", roleHint: "person" };
  if (!remedy) return { patchType: "investigate", roleHint: "read" };
  return remedy.supply ? { patchType: "content", roleHint: "edit" } : { patchType: "config", roleHint: "config" };
}

function actionFor(finding: Finding | undefined, acceptance: string): NextAction | undefined {
  if (!finding?.remedy) return undefined;
  const { tool, supply, targets: [first, ...more] } = finding.remedy;
  const label = finding.howToFix[0];
  const rest = more.length > 0 ? { more } : {};
  return { id: finding.findingId, label, tool, ...first, supply, ...rest, ...describe(finding), acceptance };
}

function reasonFor({ gate, counters, report, tools }: LoopFacts, action: NextAction | undefined): Prose {
  if (gate === "pass") return REASONS.passed;
  if (counters.stop) return STOPS[counters.stop];
  if (report.incomplete) return REASONS.incomplete;
  if (!action) return REASONS.noRemedy;
  return tools.includes(action.tool) ? REASONS.act : REASONS.noTool;
}

export function buildLoop(facts: LoopFacts, say: Say): Loop {
  const { runId, phase, report, gate, counters: { round, maxRounds, streak, stop, requests, snapshot } } = facts;
  const fixes = rankFixes(report);
  const acceptance = say(facts.passesWhen);
  const action = actionFor(fixes[0], acceptance);
  const reason = reasonFor(facts, action);
  const nextActions = action && reason === REASONS.act ? [action] : [];
  const rounds = `${say({ en: "round", ru: "раунд" })} ${round}/${maxRounds}`;
  return {
    line: `${report.workflowId}: gate ${gate}, ${rounds}`,
    initiate: nextActions.length > 0,
    inScope: true,
    reason: say(reason),
    phase,
    gate,
    remainingFixes: fixes.map((fix, index) => {
      const { findingId, workstream, severity, title, howToFix: actions } = fix;
      return {
        rank: index + 1,
        findingId,
        workstream,
        severity,
        title,
        actions,
        source: "finding",
        ...describe(fix),
        acceptance,
      };
    }),
    nextActions,
    next: gate === "pass" || stop ? undefined : { tool: "verify_task", arguments: { baseline: runId } },
    round,
    maxRounds,
    findingFingerprint: snapshot?.fingerprint,
    sameFindingsStreak: streak,
    sameFindingsLimit: SAME_FINDINGS_LIMIT,
    stop: stop && { code: stop, message: say(STOPS[stop]) },
    receipt: { rounds: round + 1, upstreamRequests: requests },
  };
}
