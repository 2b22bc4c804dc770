// Two scripted agents. They know nothing of any playbook, and see only what the loop tells them.
import assert from "node:assert/strict";
import type { Input } from "../../lib/playbooks/report.ts";
import type { JobResult } from "../../lib/playbooks/results.ts";
import type { Fixture } from "./fixtures.ts";
import { type Call, job } from "./stage.ts";

/** Far more than the server allows, so that only the server can be what stops a loop. */
const PATIENCE = 20;

const WORDS: Record<string, Input> = {
  text: { text: "Sorry for the wait. Your order is on its way." },
  note: { note: "Asks where the order is. Check with the warehouse." },
  template_id: { template_id: "follow_up" },
  "input.text": { input: { text: "Hello! Your order is on its way." } },
};

/** Makes the rank-1 action's calls and nothing else, then verifies, for as long as the loop says so. */
export async function followLoop(call: Call, first: JobResult, person?: Fixture["person"]): Promise<JobResult> {
  let result = first;
  for (let round = 0; round < PATIENCE && result.loop?.initiate; round++) {
    const { nextActions: [action, ...others], next } = result.loop;
    assert.deepEqual(others, [], "there is one next action");
    if (action.roleHint === "person") person?.(action.id);
    const own = Object.assign({}, ...(action.supply ?? []).map((name) => WORDS[name]));
    const confirmed = ["verify_task", "get_project_status"].includes(action.tool) ? {} : { confirm: true };
    for (const { arguments: ready } of [action, ...action.more ?? []]) {
      for (const name of ["confirm", "text", "note"]) assert.ok(!(name in ready), `a ready call holds ${name}`);
      result = await job(call, action.tool, { ...ready, ...own, ...confirmed });
    }
    if (action.tool !== "verify_task") result = await job(call, next!.tool, next!.arguments);
  }
  return result;
}

/** Changes nothing, and verifies against the first run again and again. */
export async function idleThroughLoop(call: Call, first: JobResult, input: Input): Promise<JobResult> {
  let result = first;
  for (let round = 0; round < PATIENCE && result.status !== "stopped"; round++) {
    result = await job(call, "verify_task", { baseline: first.execution.runId, input });
  }
  return result;
}
