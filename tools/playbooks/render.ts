import type { Say } from "../../lib/i18n/prose.ts";
import { assigneeLabel } from "../../lib/inbox/dialog_row.ts";
import type { Instance, Plan, Recollection, RunView } from "../../lib/playbooks/lookups.ts";
import type { NextAction } from "../../lib/playbooks/loop.ts";
import type { JobReport, JobResult, Suggestion } from "../../lib/playbooks/results.ts";
import { columns, lines } from "../../lib/text/lines.ts";
import { quote } from "../../lib/text/quote.ts";

function call(next: { tool: string; arguments: unknown } | undefined, say: Say): string | undefined {
  return next && `${say({ en: "Then", ru: "Затем" })}: ${next.tool} ${JSON.stringify(next.arguments)}`;
}

function suggestionLine({ id, title, input, requiredInput }: Suggestion): string {
  return `- ${id}: ${title} (${input.map((name) => requiredInput.includes(name) ? name : `${name}?`).join(", ")})`;
}

function reportLines(report: JobReport, acted: string | undefined, say: Say): string {
  const scores = Object.entries(report.scores).map(([id, { value }]) => `${id} ${value ?? "?"}`);
  const lead = report.incomplete ? say({ en: "INCOMPLETE", ru: "НЕПОЛНЫЕ ДАННЫЕ" }) : say({ en: "Note", ru: "Учтите" });
  return lines(
    ...report.summary,
    scores.join(", "),
    ...(report.limitations ?? []).map((limitation) => `${lead}: ${limitation}`),
    ...report.findings.map(({ severity, title, howToFix, findingId, evidence }) =>
      columns(
        `- [${severity}] ${title}`,
        howToFix.slice(findingId === acted ? 1 : 0).join(" "),
        evidence?.ids?.join(" "),
      )
    ),
    ...(report.items ?? []).map(({ about, operator, waitingMinutes, link }) =>
      columns(
        `- ${about ?? `${waitingMinutes} ${say({ en: "min", ru: "мин" })}`}`,
        assigneeLabel(operator, say),
        link,
      )
    ),
    report.steps?.map(({ id, status, requests }) => `${id} ${status} (${requests})`).join(", "),
  );
}

function actionLines(action: NextAction, say: Say): string {
  const { label, tool, supply, more = [] } = action;
  const own = supply?.join(", ");
  return lines(
    `${say({ en: "Next action", ru: "Следующий шаг" })}: ${label} ${say({ en: "Call", ru: "Вызовите" })} ${tool}` +
      `${own ? say({ en: `, adding your own ${own}`, ru: `, добавив от себя ${own}` }) : ""}:`,
    ...[action, ...more].map((target) => columns(JSON.stringify(target.arguments), target.about)),
  );
}

export function renderJob(result: JobResult, say: Say): string {
  const { status, loop, execution, delta, verification } = result;
  const report = execution.jobReport ?? result.jobReport ?? result.after?.jobReport;
  const [action] = loop?.nextActions ?? [];
  const saved = result.playbookRunId && `${result.playbookRunId} v${result.version}`;
  const again = say({ en: "the earlier run with this key", ru: "прежний запуск с этим ключом" });
  return lines(
    columns(status, loop?.line, (loop ?? result.runId) && execution.runId, saved, result.replayed && again),
    result.untrusted_text,
    result.error && `${result.error.code}: ${result.error.message}`,
    delta && `${delta.status}. ${delta.summary}`,
    verification?.regressionAlert,
    report && reportLines(report, action?.id, say),
    ...(result.acceptance ?? []).map(({ entry, status }) => `- ${status}: ${quote(entry)}`),
    ...(result.taskSuggestions ?? []).map(suggestionLine),
    result.guidance,
    action ? actionLines(action, say) : loop?.reason,
    action?.tool !== "verify_task" && call(loop?.next ?? result.next, say),
  );
}

export function renderRun(run: RunView, say: Say): string {
  const wait = say({ en: "Ask again in a few seconds.", ru: "Повторите запрос через несколько секунд." });
  return lines(
    columns(run.runId, run.kind, run.status, run.updatedAt),
    run.result ? renderJob(run.result, say) : run.error ?? wait,
    run.result?.hint,
  );
}

function instanceLine({ playbook, purpose, passedAt, input, match }: Instance): string {
  return columns(`- ${playbook}`, quote(purpose), passedAt, JSON.stringify(input), String(match));
}

export function renderPlan(plan: Plan, say: Say): string {
  const { recommended, featureMemory: memory } = plan;
  return lines(
    `${plan.loop.reason} (${plan.confidence})`,
    recommended && suggestionLine(recommended),
    recommended && `${say({ en: "Passes when", ru: "Условие" })}: ${recommended.passesWhen}`,
    call(plan.next, say),
    recommended && plan.alternatives.length > 0 && say({ en: "Others:", ru: "Другие:" }),
    ...plan.alternatives.map(suggestionLine),
    memory?.bestKnown && lines(say({ en: "Passed before:", ru: "Уже выполнялось:" }), instanceLine(memory.bestKnown)),
    memory?.unavailable && `${say({ en: "Memory is unavailable.", ru: "Память недоступна." })} ${memory.unavailable}`,
  );
}

export function renderRecollection(recalled: Recollection, say: Say): string {
  return lines(
    `${recalled.memoryDecision}: ${recalled.reason}`,
    ...recalled.featureMemory.priorInstances.map(instanceLine),
    call(recalled.recommendedNext, say),
  );
}
