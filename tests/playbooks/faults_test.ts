import assert from "node:assert/strict";
import { WORKFLOWS } from "../../lib/playbooks/catalog.ts";
import { openFixture } from "./setup.ts";

const KINDS = ["reset", "rate_limit", "error", "html", "cut_body"];

/** What an agent would act on. A verification's baseline is new in every run. */
function verdict({ loop, execution, after }) {
  const { scores, findings } = execution.jobReport ?? after.jobReport;
  const calls = loop.nextActions.flatMap((action) => [action, ...action.more ?? []]);
  return { scores, findings, calls: calls.map(({ arguments: ready }) => ({ ...ready, baseline: undefined })) };
}

for (const { id } of WORKFLOWS) {
  Deno.test(`under random faults ${id} gives the true verdict or offers nothing, and never a false pass`, async () => {
    await using calm = await openFixture(id);
    const truth = verdict(await calm.run());
    const seen = new Set();
    for (let seed = 0; seed < 10; seed++) {
      await using desk = await openFixture(id);
      const { input } = desk.fixture;
      desk.fake.injectRandomly({ seed, rate: [0.1, 0.6][seed % 2], kinds: KINDS });
      const first = await desk.call("run_playbook", { skillId: id, input });
      const baseline = first.data?.execution.runId;
      for (
        const { data, text, isError } of baseline
          ? [first, await desk.call("verify_task", { baseline, input })]
          : [first]
      ) {
        seen.add(isError ? "admitted" : "whole");
        if (!data) assert.match(text, /Teletype/);
        else if (isError) assert.deepEqual([data.loop.gate, data.loop.nextActions], ["fail", []], `seed ${seed}`);
        else assert.deepEqual([data.loop.gate, verdict(data)], ["fail", truth], `seed ${seed}: ${text}`);
      }
      assert.deepEqual(desk.fake.writes(), []);
    }
    assert.ok(seen.has("admitted") && seen.has("whole"), [...seen].join());
  });
}
