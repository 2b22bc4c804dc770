// A round is a batch already, so one that is too large is made smaller, and the next round gives the rest.
import type { Say } from "../../lib/i18n/prose.ts";
import { Rows } from "../../lib/mcp/define_tool.ts";
import type { JobReport, JobResult } from "../../lib/playbooks/results.ts";

const SHORTENED = {
  en: "Lists were shortened to fit; the counts and the gate cover everything. verify_task gives further calls once " +
    "these are made, and triage_inbox lists all who wait.",
  ru: "Списки сокращены по лимиту размера; количества и итог проверки учитывают всё. Следующие вызовы даст " +
    "verify_task после выполнения этих, а всех ожидающих покажет triage_inbox.",
};

export function fitJob(result: JobResult, say: Say): Rows<JobResult> {
  let longest = 0;
  const keeping = (kept: number): JobResult => {
    const first = <T>(rows: T[] | undefined): T[] | undefined => {
      longest = Math.max(longest, rows?.length ?? 0);
      return rows?.slice(0, kept);
    };
    const shorter = (report: JobReport): JobReport => ({
      ...report,
      items: first(report.items),
      findings: report.findings.map(({ evidence, ...finding }) => (
        { ...finding, evidence: evidence && { ...evidence, ids: first(evidence.ids) } }
      )),
    });
    const { loop, execution, jobReport, after, hint } = result;
    return {
      ...result,
      loop: loop && { ...loop, nextActions: loop.nextActions.map((next) => ({ ...next, more: first(next.more) })) },
      execution: { ...execution, jobReport: execution.jobReport && shorter(execution.jobReport) },
      jobReport: jobReport && shorter(jobReport),
      after: after && { ...after, jobReport: shorter(after.jobReport) },
      hint: kept < longest ? [hint, say(SHORTENED)].filter(Boolean).join(" ") : hint,
    };
  };
  keeping(0);
  return new Rows(longest, keeping);
}

/** For a record that holds a job's result. */
export function fitRecord<Kept extends { result?: JobResult }>(record: Kept, say: Say): Kept | Rows<Kept> {
  if (!record.result) return record;
  const { count, keeping } = fitJob(record.result, say);
  return new Rows(count, (kept) => ({ ...record, result: keeping(kept) }));
}
