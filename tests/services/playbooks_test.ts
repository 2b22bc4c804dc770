import assert from "node:assert/strict";
import { startCluster } from "./cluster.ts";

Deno.test("a saved playbook, its receipt, its loop and its pass are shared by two replicas", async () => {
  await using cluster = await startCluster({ PLAYBOOKS_BETA: "true" });
  const { a, b } = cluster;
  const definition = { execution: { id: "clear-inbox" }, acceptance: ["waiting = 0"] };
  const { playbookId } = (await a.call("create_saved_playbook", { name: "Morning inbox", definition })).data.playbook;
  const dialog = cluster.newDialog();
  const { playbookRunId, execution: { runId } } = (await b.call("run_saved_playbook", { playbookId })).data;
  assert.equal((await a.call("get_saved_playbook_run", { playbookRunId })).data.gate, "fail");

  assert.equal((await a.call("verify_task", { baseline: runId })).data.loop.round, 1);
  await a.reply(dialog, "Hello!");
  const { status, loop } = (await b.call("verify_task", { baseline: runId })).data;
  assert.deepEqual([status, loop.round], ["verified", 2]);
  const { priorInstances } = (await a.call("recall_context", { goal: "clear the inbox" })).data.featureMemory;
  assert.deepEqual(priorInstances.map(({ purpose }) => purpose), ["Morning inbox"]);
});
