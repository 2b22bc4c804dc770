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

let passed = 0;
for (const { id } of WORKFLOWS) {
  try {
    console.log(`ok    ${id}: ${await evaluate(id)}`);
    passed++;
  } catch (error) {
    console.log(`FAIL  ${id}: ${error instanceof Error ? error.message : error}`);
  }
}
console.log(`${passed} of ${WORKFLOWS.length} playbooks`);
Deno.exitCode = passed === WORKFLOWS.length ? 0 : 1;
