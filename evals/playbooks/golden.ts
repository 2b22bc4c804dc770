// `deno task eval:golden`: each goal must reach its playbook through `solve_task`, with a whole report and the right gate.
import assert from "node:assert/strict";
import { WORKFLOWS } from "../../lib/playbooks/catalog.ts";
import { route } from "../../lib/playbooks/routing.ts";
import { FRESH_GOALS } from "./fresh_goals.ts";
import { GOLDEN_GOALS } from "./goals.ts";
import { job, openStage, type Stage } from "./stage.ts";

const SCOPES = ["channel", "operator"];

async function checkRun({ call, fixture: { input } }: Stage, goal: string, playbook: string): Promise<void> {
  assert.equal(route(goal).chosen, playbook);
  const first = await job(call, "solve_task", { goal, input });
  // A goal that names a channel or a person is asked about. Each of these means the whole inbox.
  const { status, loop, execution: { jobReport: report, runId } } =
    first.missing?.every((name) => SCOPES.includes(name))
      ? await job(call, "run_playbook", { skillId: playbook, input })
      : first;
  assert.deepEqual([status, report?.jobId, loop?.gate], ["completed", playbook, "fail"]);
  assert.ok(report && loop);
  for (const field of ["summary", "scores", "findings", "prioritizedActions", "toolsUsed"] as const) {
    assert.ok(Object.keys(report[field]).length > 0, `the report has ${field}`);
  }
  for (const { findingId, workstream, severity, title, whyItMatters, howToFix } of report.findings) {
    assert.ok([findingId, workstream, severity, title, whyItMatters, howToFix[0]].every(Boolean), "a finding is whole");
  }
  for (const { workstream, title, actions, acceptance, patchType } of loop.remainingFixes) {
    assert.ok([workstream, title, actions[0], acceptance, patchType].every(Boolean), "a fix is whole");
  }
  assert.ok(report.prioritizedActions.every(({ action, expectedImpact }) => action && expectedImpact));
  assert.deepEqual(loop.nextActions.map(({ id }) => id), [loop.remainingFixes[0].findingId]);
  assert.deepEqual(loop.next, { tool: "verify_task", arguments: { baseline: runId } });
}

async function checkRefusal({ call, fake }: Stage, goal: string): Promise<void> {
  const { status, taskSuggestions = [] } = await job(call, "solve_task", { goal });
  assert.equal(status, "suggest");
  assert.ok(taskSuggestions.length > 0, "playbooks are offered");
  assert.equal(fake.roundTrips(), 0, "nothing was run");
}

/** A figure to report, and no condition for passing: one would invite tuning to these goals. */
function scoreFreshGoals(): string {
  const outcomes = Object.entries(FRESH_GOALS).flatMap(([expected, goals]) =>
    goals.map((goal) => {
      const { chosen = "none" } = route(goal);
      return chosen === expected ? "right" : chosen === "none" ? "unsure" : "wrong";
    })
  );
  const { right = [], unsure = [], wrong = [] } = Object.groupBy(outcomes, (outcome) => outcome);
  return `Fresh goals, never tuned to: ${right.length} of ${outcomes.length} right, ${unsure.length} only suggested, ` +
    `${wrong.length} ran a wrong playbook`;
}

/** Tells whether every golden goal passed. */
export async function runGolden(print: (line: string) => void): Promise<boolean> {
  let [passed, total] = [0, 0];
  for (const expected of [...WORKFLOWS.map(({ id }) => id), "none"]) {
    const goals = GOLDEN_GOALS[expected];
    assert.ok(goals?.length, `${expected} has no goals`);
    await using stage = openStage(expected === "none" ? "clear-inbox" : expected);
    for (const goal of goals) {
      total++;
      try {
        await (expected === "none" ? checkRefusal(stage, goal) : checkRun(stage, goal, expected));
        passed++;
      } catch (error) {
        print(`FAIL  ${expected}: ${goal}\n${error instanceof Error ? error.message : error}`);
      }
    }
  }
  print(`Golden goals: ${passed} of ${total}`);
  print(scoreFreshGoals());
  return passed === total;
}

if (import.meta.main) Deno.exitCode = await runGolden(console.log) ? 0 : 1;
