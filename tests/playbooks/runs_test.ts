import assert from "node:assert/strict";
import { createFakeTeletype } from "../../evals/fake/mod.ts";
import { asked } from "../../evals/playbooks/fixtures.ts";
import { emptyProject, operatorWrites } from "../../evals/projects/mod.ts";
import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import { TEST_NOW, testClock } from "../support/clock.ts";
import { openDesk } from "../support/harness.ts";
import { openTelegramDesk } from "../support/telegram.ts";
import { until } from "../support/until.ts";
import { holdDialogs, openFixture, storedText } from "./setup.ts";

async function withOneLate(options, open) {
  const desk = await openFixture(undefined, options, open);
  return { ...desk, dialog: asked(desk.project, 2 * HOUR) };
}

async function finished(desk, runId) {
  let run;
  await until(async () => (run = await desk.ok("get_run", { runId })).data.status !== "running");
  return run;
}

Deno.test("a baseline may be an id, a result, a report or a record, and only names the run", async () => {
  await using desk = await withOneLate();
  const first = await desk.run("clear-inbox");
  const { runId, jobReport, intentId } = first.execution;
  const record = (await desk.ok("get_run", { runId })).data;
  const edited = { ...first, loop: { ...first.loop, round: 0, maxRounds: 99, sameFindingsLimit: 99 } };
  const seen = [];
  for (const baseline of [` ${runId.toUpperCase()}`, edited, jobReport, JSON.stringify(record)]) {
    const { data } = await desk.ok("verify_task", { baseline, goal: "close stale dialogs" });
    assert.deepEqual([data.after.jobReport.jobId, data.execution.intentId], ["clear-inbox", intentId]);
    seen.push([data.loop.round, data.status]);
  }
  assert.deepEqual(seen, [[1, "fail"], [2, "stopped"], [3, "stopped"], [4, "stopped"]]);
});

Deno.test("a stopped loop asks the person in Telegram once, and the answer can be fetched", async () => {
  await using desk = await withOneLate({}, openTelegramDesk);
  const first = await desk.run("clear-inbox");
  await desk.verify(first);
  assert.deepEqual(desk.questions(), []);
  const [{ loop }, again] = [await desk.verify(first), await desk.verify(first)];
  assert.equal(desk.questions().length, 1);
  assert.match(desk.questions()[0].text, /Clear the inbox[^]*Waiting past the target: 1/);
  assert.deepEqual(again.loop.next, loop.next);
  await until(() => desk.telegram.updates.isPolled);
  desk.chat.write({ text: "Leave it to me", quoting: desk.questions()[0] });
  await until(async () => (await desk.call(loop.next.tool, loop.next.arguments)).text.includes("Leave it to me"));
});

Deno.test("another project's stopped loop does not reach the Telegram chat", async () => {
  const env = { TELETYPE_API_TOKEN: "a".repeat(64) };
  await using desk = await withOneLate({ transport: "http", env }, openTelegramDesk);
  const { status } = await desk.verify(await desk.verify(await desk.run("clear-inbox")));
  assert.deepEqual([status, desk.questions()], ["stopped", []]);
});

Deno.test("a verification cannot loosen the gate", async () => {
  await using desk = await withOneLate();
  const first = await desk.run("clear-inbox", { sla_minutes: 15 });
  for (const input of [{ sla_minutes: 999 }, { channel: "SMS" }]) {
    assert.match(await desk.fails("verify_task", { baseline: first.execution.runId, input }), /cannot change/);
  }
  assert.equal((await desk.verify(first, { sla_minutes: "15" })).status, "fail");
});

Deno.test("without a baseline the profile's last run is used, and a relapse is announced", async () => {
  await using desk = await withOneLate();
  const goal = "clear the inbox";
  assert.equal((await desk.ok("verify_task", { goal })).data.error.code, "need_baseline");
  await desk.run("clear-inbox");
  operatorWrites(desk.project, desk.dialog, "Tomorrow");
  assert.equal((await desk.ok("verify_task", { goal })).data.status, "verified");
  asked(desk.project, 2 * HOUR);
  const { data, text } = await desk.ok("verify_task", { goal });
  assert.deepEqual([data.delta.status, data.delta.newFindings], ["regressed", ["breached"]]);
  assert.match(text, /passed at .* and fails now/);
  await desk.run("stale-dialogs", {}, { profileId: "weekly" });
  assert.equal((await desk.ok("verify_task", { profileId: "weekly" })).data.after.jobReport.jobId, "stale-dialogs");
});

Deno.test("a verification that could not read resolves nothing", async () => {
  await using desk = await withOneLate();
  const first = await desk.run("clear-inbox");
  desk.fake.inject({ on: "/dialogs", kind: "error", times: Infinity });
  const { data, isError } = await desk.call("verify_task", { baseline: first.execution.runId });
  assert.deepEqual([isError, data.status, data.delta.status, data.delta.resolvedFindings], [
    true,
    "partial",
    "unknown",
    [],
  ]);
});

Deno.test("bad input is named, missing input is asked for, and a draft is never stored", async () => {
  await using desk = await withOneLate();
  assert.match(await desk.fails("run_playbook", { skillId: "clear-inbx" }), /skill_not_found[^]*"clear-inbox"/);
  assert.match(
    await desk.fails("run_workflow", { workflowId: "Clear Inbox", input: { sla: 5 } }),
    /"sla"[^]*sla_minutes/,
  );
  assert.match(await desk.fails("run_playbook", { skillId: "clear-inbox", input: { channel: "Fax" } }), /No channel/);
  const goal = "check my draft: the secret words";
  const { data } = await desk.ok("solve_task", { goal, input: { dialog_id: desk.dialog.id } });
  assert.deepEqual([data.status, data.missing], ["need_input", ["text"]]);
  const passed =
    (await desk.ok("solve_task", { goal, input: { dialog_id: desk.dialog.id, text: "the secret words" } })).data;
  assert.deepEqual((await desk.verify(passed)).missing, ["text"]);
  assert.doesNotMatch(await storedText(desk), /secret/);
});

Deno.test("a read-only connection gets the findings and no call that it cannot make", async () => {
  await using desk = await withOneLate({ env: { TELETYPE_MCP_READ_ONLY: "true" } });
  const { loop, execution } = await desk.run("clear-inbox", {}, { responseMode: "full" });
  assert.deepEqual([loop.gate, loop.initiate, loop.nextActions], ["fail", false, []]);
  assert.match(loop.reason, /lacks the tool/);
  assert.deepEqual(execution.jobReport.findings[0].evidence.ids, [desk.dialog.id]);
});

Deno.test("each run logs its start and its end under its intent", async () => {
  await using desk = await withOneLate({ env: { LOG_LEVEL: "info" } });
  await desk.run("clear-inbox", { intentId: "a" });
  await desk.fails("run_playbook", { skillId: "clear-inbox", input: { intentId: "b", channel: "Fax" } });
  const logged = () => desk.logs.filter(({ event }) => event.startsWith("intent_"));
  await until(() => logged().length === 4);
  assert.deepEqual(logged().map(({ event, intentId, gate }) => [event, intentId, gate]), [
    ["intent_started", "a", undefined],
    ["intent_completed", "a", "fail"],
    ["intent_started", "b", undefined],
    ["intent_failed", "b", undefined],
  ]);
});

Deno.test("the receipt counts the requests of all rounds", async () => {
  await using desk = await withOneLate();
  const { loop } = await desk.verify(await desk.run("clear-inbox"));
  assert.deepEqual(loop.receipt, { rounds: 2, upstreamRequests: desk.fake.requests.length });
});

Deno.test("one idempotency key is one run, at once or later, and no other request's", async () => {
  await using desk = await withOneLate();
  const input = { idempotencyKey: "monday" };
  const hold = holdDialogs(desk.fake);
  const together = [desk.run("clear-inbox", input), desk.run("clear-inbox", input)];
  await hold.reached;
  const accepted = await desk.run("clear-inbox", input, { async: true });
  hold.release();
  const all = [accepted, ...await Promise.all(together), await desk.run("clear-inbox", input)];
  assert.equal(new Set(all.map(({ execution }) => execution.runId)).size, 1);
  assert.equal(all.filter(({ replayed }) => !replayed).length, 1);
  assert.equal(desk.fake.requestsTo("/dialogs").length, 1);
  assert.match(await desk.fails("run_playbook", { skillId: "stale-dialogs", input }), /different request/);
  assert.notEqual((await desk.run("clear-inbox")).execution.runId, (await desk.run("clear-inbox")).execution.runId);
});

Deno.test("an async run outlives its HTTP request, is polled, and expires", async () => {
  await using desk = await withOneLate({ transport: "http" });
  const hold = holdDialogs(desk.fake);
  const { status, runId, next } = await desk.run("clear-inbox", {}, { async: true });
  assert.equal(status, "accepted");
  assert.equal((await desk.ok(next.tool, next.arguments)).data.status, "running");
  hold.release();
  const { data, text } = await finished(desk, runId);
  assert.deepEqual([data.status, data.result.loop.gate, data.result.execution.runId], ["completed", "fail", runId]);
  assert.match(text, /send_reply_to_client[^]*no names or messages/);
  desk.clock.advance(HOUR + MINUTE);
  assert.match(await desk.fails("get_run", { runId }), /no run/);
  assert.equal((await desk.ok("verify_task", { baseline: runId })).data.error.code, "need_baseline");
});

Deno.test("an async run's error is kept, and a project has only so many under way", async () => {
  await using desk = await withOneLate();
  const { runId } = await desk.run("clear-inbox", { channel: "Fax" }, { async: true });
  assert.match((await finished(desk, runId)).data.error, /No channel/);
  const hold = holdDialogs(desk.fake);
  for (let count = 0; count < 8; count++) await desk.run("clear-inbox", {}, { async: true });
  assert.match(await desk.fails("run_playbook", { skillId: "clear-inbox", async: true }), /8 runs under way/);
  hold.release();
});

Deno.test("a run reads as failed once its process has stopped or fallen silent", async () => {
  const env = { TELETYPE_MCP_DATA_DIR: await Deno.makeTempDir() };
  try {
    await using silent = await withOneLate({ env });
    const stopping = await openDesk({ project: silent.project, fake: silent.fake, env });
    await using reader = await openDesk({ project: silent.project, fake: silent.fake, env });
    const hold = holdDialogs(silent.fake);
    const start = async (desk) => (await desk.ok("run_playbook", { skillId: "clear-inbox", async: true })).data.runId;
    const read = async (runId) => (await reader.ok("get_run", { runId })).data;
    const [lapsed, stopped] = [await start(silent), await start(stopping)];
    await stopping.close();
    assert.match((await read(stopped)).error, /server stopped/);
    assert.equal((await read(lapsed)).status, "running");
    // Only the reader's time passes, so to the reader the lease has gone unrenewed.
    reader.clock.advance(10 * MINUTE);
    assert.equal((await read(lapsed)).status, "error");
    hold.release();
  } finally {
    await Deno.remove(env.TELETYPE_MCP_DATA_DIR, { recursive: true });
  }
});

Deno.test("passes are recalled with their purposes, and failures are not", async () => {
  await using desk = await withOneLate();
  const recall = async (goal, more) => (await desk.ok("recall_context", { goal, ...more })).data;
  const goal = "Close stale dialogs before the audit";
  await desk.run("clear-inbox");
  await desk.run("failed-deliveries", { featureMemory: { capture: false } });
  await desk.ok("solve_task", { goal, input: { idle_days: 9 } });
  for (const other of ["clear the inbox", "resend failed messages"]) {
    assert.equal((await recall(other)).memoryDecision, "create");
  }
  const same = await recall("close stale dialogs");
  assert.deepEqual([same.memoryDecision, same.featureMemory.priorInstances[0].purpose], ["reuse", goal]);
  assert.deepEqual(same.recommendedNext.arguments, { skillId: "stale-dialogs", input: { idle_days: 9 } });
  assert.equal((await recall("закрой зависшие диалоги")).memoryDecision, "adapt");
  assert.equal((await recall(goal, { memoryType: "verification" })).memoryDecision, "create");
  assert.match((await desk.ok("plan_task", { goal })).text, /Passed before[^]*audit/);
  desk.clock.advance(91 * DAY);
  assert.equal((await recall(goal)).memoryDecision, "create");
});

Deno.test("an outage of the store is no empty memory", async () => {
  await using desk = await withOneLate();
  await desk.app.runtime.store.close();
  const goal = "clear the inbox";
  await desk.fails("recall_context", { goal });
  assert.match((await desk.ok("plan_task", { goal })).text, /clear-inbox[^]*Memory is unavailable/);
});

Deno.test("one project cannot read another's runs, memory, profiles or playbooks", async () => {
  const clock = testClock();
  const projects = [1, 2].map((seed) => emptyProject({ now: TEST_NOW, seed }));
  const fake = createFakeTeletype({ projects, clock });
  await using desk = await openDesk({ project: projects[0], fake, clock, env: { PLAYBOOKS_BETA: "true" } });
  const connection = { ...desk.app.local, transport: "http", token: projects[1].token };
  const other = (name, args) => desk.app.call(name, args, { connection });
  const start = { skillId: "clear-inbox", profileId: "mine", input: { idempotencyKey: "k" } };
  const { runId } = (await desk.ok("run_playbook", start)).data.execution;
  const definition = { execution: { id: "clear-inbox" } };
  const { playbookId } = (await desk.ok("create_saved_playbook", { name: "Mine", definition })).data.playbook;
  const { playbookRunId } = (await desk.ok("run_saved_playbook", { playbookId })).data;

  const refused = {
    get_run: { runId },
    get_saved_playbook: { playbookId },
    update_saved_playbook: { playbookId, name: "Theirs" },
    run_saved_playbook: { playbookId },
    get_saved_playbook_run: { playbookRunId },
  };
  for (const [name, args] of Object.entries(refused)) {
    assert.match((await other(name, args)).content[0].text, /This project has no/, name);
    await desk.ok(name, args);
  }
  const data = async (name, args) => (await other(name, args)).structuredContent;
  assert.equal((await data("verify_task", { baseline: runId })).status, "need_input");
  assert.equal((await data("verify_task", { profileId: "mine" })).status, "need_input");
  assert.equal((await data("recall_context", { goal: "clear the inbox" })).memoryDecision, "create");
  assert.deepEqual((await data("list_saved_playbooks", {})).playbooks, []);
  assert.notEqual((await data("run_playbook", start)).execution.runId, runId);
});

Deno.test("the default playbook tools take at most 4,200 characters", async () => {
  await using desk = await openFixture(undefined, { env: { TELETYPE_MCP_TOOLSETS: "playbooks" } });
  const tools = (await desk.client.listTools()).tools.filter(({ name }) => name !== "get_capabilities");
  assert.equal(tools.length, 7);
  const size = JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
  assert.ok(size.length <= 4200, `${size.length}`);
});
