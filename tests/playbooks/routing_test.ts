import assert from "node:assert/strict";
import * as fc from "fast-check";
import { GOLDEN_GOALS } from "../../evals/playbooks/goals.ts";
import { route } from "../../lib/playbooks/routing.ts";
import { openFixture } from "./setup.ts";

Deno.test("golden goals route rightly, whatever their case and spacing", () => {
  for (const [expected, goals] of Object.entries(GOLDEN_GOALS)) {
    for (const goal of goals.flatMap((goal) => [goal, ` ${goal.toUpperCase().replaceAll(" ", "\r\n ")}!`])) {
      assert.equal(route(goal).chosen ?? "none", expected, goal);
    }
  }
});

Deno.test("any text can be routed", async () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("a".repeat(2000), "я".repeat(2000), ""));
  await fc.assert(fc.property(text, (goal) => route(goal).ranking.length === 7), { seed: 6 });
});

Deno.test("a plan reads no dialog, and its next call runs with the goal's own limit", async () => {
  await using desk = await openFixture("stale-dialogs");
  const { data, text } = await desk.ok("plan_task", { goal: "Закрой диалоги без активности больше 5 дней" });
  assert.deepEqual(data.next, {
    tool: "run_playbook",
    arguments: { skillId: "stale-dialogs", input: { idle_days: 5 } },
  });
  assert.match(text, /run_playbook \{"skillId":"stale-dialogs"/);
  assert.deepEqual(desk.fake.requestsTo("/dialogs"), []);
  assert.equal((await desk.ok(data.next.tool, data.next.arguments)).data.execution.jobReport.scores.stale.value, 51);
});

Deno.test("a plan with no match lists every playbook", async () => {
  await using desk = await openFixture();
  const { data, text } = await desk.ok("plan_task", { goal: "Order a pizza" });
  assert.deepEqual([data.confidence, data.loop.inScope, data.alternatives.length], ["none", false, 7]);
  for (const { id } of data.alternatives) assert.ok(text.includes(id));
});

Deno.test("a goal that names two jobs runs neither, and says so", async () => {
  await using desk = await openFixture();
  const goal = "rebalance and resend";
  const { data, text } = await desk.ok("solve_task", { goal });
  assert.deepEqual(data.taskSuggestions.map(({ id }) => id), ["failed-deliveries", "rebalance-load"]);
  assert.match(text, /Nothing was run/);
  assert.match((await desk.ok("plan_task", { goal })).text, /Unsure/);
  assert.equal(desk.fake.roundTrips(), 0);
});
