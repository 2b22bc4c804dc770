// `deno task eval:playbooks`: each playbook must lead an obedient agent to a pass, and stop an idle one.
import assert from "node:assert/strict";
import { WORKFLOWS } from "../../lib/playbooks/catalog.ts";
import { followLoop, idleThroughLoop } from "./agent.ts";
import { job, openStage } from "./stage.ts";

async function evaluate(skillId: string): Promise<string> {
  await using stage = openStage(skillId);
  const { fixture, fake, call } = stage;
  const start = { skillId, input: fixture.input };
  const idle = await idleThroughLoop(call, await job(call, "run_playbook", start), fixture.input);
  assert.equal(idle.loop?.stop?.code, "same_findings", "an idle agent is stopped");
  assert.deepEqual(fake.writes(), [], "a playbook writes nothing");

  const first = await job(call, "run_playbook", start);
  assert.equal(first.loop?.gate, "fail", "the fixture fails the gate");
  const [action] = first.loop.nextActions;
  assert.ok(action?.acceptance && action.patchType, "the top fix is described");
  const { loop } = await followLoop(call, first, fixture.person);
  assert.equal(loop?.gate, "pass", `the agent reaches a pass (${loop?.reason})`);
  for (const [claim, holds] of Object.entries(fixture.expectations())) assert.ok(holds, claim);
  const helped = fixture.person ? ", a person acting on each request" : "";
  return `passed in round ${loop.round}${helped}; idle agent stopped in round ${idle.loop.round}`;
}

/** Tells whether every playbook passed. */
export async function runLoops(print: (line: string) => void): Promise<boolean> {
  let passed = 0;
  for (const { id } of WORKFLOWS) {
    try {
      print(`ok    ${id}: ${await evaluate(id)}`);
      passed++;
    } catch (error) {
      print(`FAIL  ${id}: ${error instanceof Error ? error.message : error}`);
    }
  }
  print(`${passed} of ${WORKFLOWS.length} playbooks`);
  return passed === WORKFLOWS.length;
}

if (import.meta.main) Deno.exitCode = await runLoops(console.log) ? 0 : 1;
