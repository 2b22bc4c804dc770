import assert from "node:assert/strict";
import { runGolden } from "../../evals/playbooks/golden.ts";
import { runLoops } from "../../evals/playbooks/loops.ts";
import { openStage } from "../../evals/playbooks/stage.ts";

for (const run of [runGolden, runLoops]) {
  Deno.test(`${run.name} passes`, async () => {
    const lines = [];
    assert.ok(await run((line) => lines.push(line)), lines.join("\n"));
  });
}

Deno.test("a playbook without a fixture cannot be evaluated", () => {
  assert.throws(() => openStage("new-playbook"), /no fixture/);
});
