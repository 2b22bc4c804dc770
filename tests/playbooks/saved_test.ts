import assert from "node:assert/strict";
import { asked } from "../../evals/playbooks/fixtures.ts";
import { operatorWrites } from "../../evals/projects/mod.ts";
import { DAY, MINUTE } from "../../lib/clock.ts";
import { openDesk } from "../support/harness.ts";
import { holdDialogs, openFixture } from "./setup.ts";

const env = { PLAYBOOKS_BETA: "true" };
const inbox = (more) => ({ execution: { kind: "skill", id: "clear-inbox" }, ...more });

async function save(desk, definition, more) {
  return (await desk.ok("create_saved_playbook", { name: "Morning", definition, ...more })).data.playbook.playbookId;
}

Deno.test("a new definition is a new version, and the old one stays as it was", async () => {
  await using desk = await openFixture(undefined, { env });
  const playbookId = await save(desk, inbox({ inputDefaults: { sla_minutes: 30 } }), { category: "daily" });
  const update = async (fields) => (await desk.ok("update_saved_playbook", { playbookId, ...fields })).data.playbook;
  const renamed = await update({
    name: "Dawn",
    category: "",
    definition: inbox({ inputDefaults: { sla_minutes: "30" } }),
  });
  assert.deepEqual([renamed.name, renamed.category, renamed.version], ["Dawn", "daily", 1]);
  const versions = await Promise.all(
    [5, 6].map((sla_minutes) => update({ definition: inbox({ inputDefaults: { sla_minutes } }) })),
  );
  assert.deepEqual(versions.map(({ version }) => version).sort(), [2, 3]);
  const get = async (version) => (await desk.ok("get_saved_playbook", { playbookId, version })).data;
  assert.equal((await get()).playbook.version, 3);
  assert.deepEqual((await get(1)).definition.inputDefaults, { sla_minutes: 30 });
  assert.match(await desk.fails("get_saved_playbook", { playbookId, version: 4 }), /not_found/);
});

Deno.test("only an active playbook runs, and an archived one is listed only on request", async () => {
  await using desk = await openFixture(undefined, { env });
  const playbookId = await save(desk, inbox(), { status: "draft" });
  assert.match(await desk.fails("run_saved_playbook", { playbookId }), /playbook_not_active/);
  assert.match((await desk.ok("list_saved_playbooks")).text, /"Morning" \| draft \| v1 \| pb_[0-9a-f]{32}/);
  await desk.ok("update_saved_playbook", { playbookId, status: "archived" });
  assert.equal((await desk.ok("list_saved_playbooks")).data.total, 0);
  assert.equal((await desk.ok("list_saved_playbooks", { status: "archived" })).data.total, 1);
});

Deno.test("a definition that could not run, or that holds a message, is refused", async () => {
  await using desk = await openFixture(undefined, { env });
  const refusal = (definition) => desk.fails("create_saved_playbook", { name: "Bad", definition });
  assert.match(await refusal({ execution: { id: "make coffee" } }), /unknown_execution_target/);
  assert.match(await refusal(inbox({ inputDefaults: { sla_minuts: 5 } })), /sla_minutes/);
  assert.match(await refusal({ execution: { id: "reply-check" }, inputDefaults: { text: "Hi" } }), /never stored/);
});

Deno.test("acceptance joins the gate in the run and in its verification", async () => {
  await using desk = await openFixture(undefined, { env });
  const dialog = asked(desk.project, 20 * MINUTE);
  const acceptance = ["longest_wait_minutes <= 10", "Everyone was polite"];
  const playbookId = await save(desk, inbox({ inputDefaults: { sla_minutes: 5 }, acceptance }));
  const { data, text } = await desk.ok("run_saved_playbook", { playbookId, input: { sla_minutes: 600 } });
  assert.deepEqual([data.execution.jobReport.scores.breached.value, data.loop.gate], [0, "fail"]);
  assert.match(text, /unmet: "longest_wait[^]*unchecked: "Everyone/);
  assert.equal((await desk.verify(data)).status, "fail");
  operatorWrites(desk.project, dialog, "Tomorrow");
  const verified = await desk.verify(data);
  assert.deepEqual([verified.status, verified.acceptance.map(({ status }) => status)], ["verified", [
    "met",
    "unchecked",
  ]]);
});

Deno.test("a receipt is written before the run and closed as it ended", async () => {
  await using desk = await openFixture(undefined, { env });
  const playbookId = await save(desk, inbox());
  const statuses = async () => {
    const ids = (await desk.ok("get_saved_playbook", { playbookId })).data.recentRuns;
    const receipts = await Promise.all(
      ids.map((playbookRunId) => desk.ok("get_saved_playbook_run", { playbookRunId })),
    );
    return receipts.map(({ data }) => `${data.status} ${data.gate}`).sort();
  };
  const hold = holdDialogs(desk.fake);
  const running = desk.ok("run_saved_playbook", { playbookId });
  await hold.reached;
  assert.deepEqual(await statuses(), ["running undefined"]);
  hold.release();
  await running;
  await desk.fails("run_saved_playbook", { playbookId, input: { channel: "Fax" } });
  desk.fake.inject({ on: "/dialogs", kind: "error", times: Infinity });
  await desk.fails("run_saved_playbook", { playbookId });
  assert.deepEqual(await statuses(), ["completed pass", "failed undefined", "partial fail"]);
});

Deno.test("a receipt, like a stored run, warns that it lacks the words that a reply needs", async () => {
  await using desk = await openFixture("clear-inbox", { env });
  const playbookId = await save(desk, inbox());
  const { playbookRunId, execution: { runId } } = (await desk.ok("run_saved_playbook", { playbookId })).data;
  for (const [tool, args] of [["get_run", { runId }], ["get_saved_playbook_run", { playbookRunId }]]) {
    assert.match((await desk.ok(tool, args)).text, /A stored result has no names or messages/, tool);
  }
});

Deno.test("playbooks and receipts survive a restart and a new token, and the old token loses them at once", async () => {
  const onDisk = { ...env, TELETYPE_MCP_DATA_DIR: await Deno.makeTempDir() };
  try {
    const before = await openFixture(undefined, { env: onDisk });
    const { project, fake, clock } = before;
    const playbookId = await save(before, inbox());
    const { playbookRunId, execution } = (await before.ok("run_saved_playbook", { playbookId })).data;
    project.token = "e".repeat(64);
    await before.fails("get_saved_playbook", { playbookId });
    await before.fails("get_run", { runId: execution.runId });
    await before.close();

    clock.advance(30 * DAY);
    await using after = await openDesk({ project, fake, clock, env: onDisk });
    assert.equal((await after.ok("get_saved_playbook", { playbookId })).data.playbook.name, "Morning");
    assert.equal((await after.ok("get_saved_playbook_run", { playbookRunId })).data.gate, "pass");
  } finally {
    await Deno.remove(onDisk.TELETYPE_MCP_DATA_DIR, { recursive: true });
  }
});
