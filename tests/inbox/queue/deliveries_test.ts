// A resent message keeps its id and its place, so nothing but reading it again shows the change.
import assert from "node:assert/strict";
import * as projects from "../../../evals/projects/mod.ts";
import { DAY, HOUR, MINUTE } from "../../../lib/clock.ts";
import { TEST_NOW } from "../../support/clock.ts";
import { openDesk } from "../../support/harness.ts";

const { addDialog, customerWrites, generateProject, operatorWrites, setDeliveryStatus } = projects;

/** Old dialogs, far down every list, in which the customer wrote again after a failed reply. */
async function withFailures(fakeOptions, length = 3) {
  const project = generateProject({ now: TEST_NOW, openDialogs: 130, messages: 900 });
  for (const message of project.messages) setDeliveryStatus(project, message, "delivered");
  const failed = Array.from({ length }, (_, n) => {
    const at = TEST_NOW - 6 * DAY + n * MINUTE;
    const dialog = addDialog(project, { at });
    customerWrites(project, dialog, "Help", { at });
    const reply = operatorWrites(project, dialog, "zebra", { at: at + HOUR, status: "failed" });
    customerWrites(project, dialog, "Hello?", { at: at + 2 * HOUR });
    return reply;
  });
  return { ...await openDesk({ project, fakeOptions }), failed };
}

const COUNTS = {
  "the report": async (desk) => (await desk.ok("get_support_report")).data.totals.failed_deliveries,
  "a search for failed messages": async (desk) =>
    (await desk.ok("find_messages", { status: "failed", limit: 1 })).data.total_matches,
  "a search for delivered messages": async (desk) =>
    3 - (await desk.ok("find_messages", { status: "delivered", query: "zebra" })).data.total_matches,
  "the queue": async (desk) =>
    (await desk.ok("triage_inbox")).data.dialogs.filter((row) => row.waiting_reason === "reply_failed").length,
};

for (const [name, count] of Object.entries(COUNTS)) {
  for (const wire of ["likely", "alternate"]) {
    Deno.test(`${name} sees at once that an earlier message was resent (${wire} wire)`, async () => {
      await using desk = await withFailures({ wire });
      assert.equal(await count(desk), 3);
      setDeliveryStatus(desk.project, desk.failed[0], "delivered");
      assert.equal(await count(desk), 2);
    });
  }
}

const DEPENDANTS = [
  ["get_support_report", {}],
  ["triage_inbox", {}],
  ["find_messages", { status: "failed", limit: 1 }],
  ["find_conversations", { sort: "longest_wait" }],
  ["run_playbook", { skillId: "clear-inbox" }],
  ["run_playbook", { skillId: "stale-dialogs" }],
];

for (const [tool, args] of DEPENDANTS) {
  Deno.test(`${tool} ${JSON.stringify(args)} says so when it has not read every failed message again`, async () => {
    await using desk = await withFailures({}, 102);
    const admitted = async () => {
      const { text, data } = await desk.ok(tool, args);
      return [text, JSON.stringify(data)].map((form) => /may be 10 minutes old: (\d+)/.exec(form)?.[1]);
    };
    await admitted();
    await admitted();
    setDeliveryStatus(desk.project, desk.failed[0], "delivered");
    assert.deepEqual(await admitted(), ["2", "2"]);
    await desk.clock.advance(11 * MINUTE);
    assert.deepEqual(await admitted(), [undefined, undefined]);
  });
}

Deno.test("the failed-deliveries playbook leaves out a message that was resent", async () => {
  await using desk = await withFailures();
  const run = async () => JSON.stringify((await desk.ok("run_workflow", { workflowId: "failed-deliveries" })).data);
  assert.ok((await run()).includes(desk.failed[0].dialogId));
  setDeliveryStatus(desk.project, desk.failed[0], "delivered");
  const after = await run();
  assert.deepEqual(desk.failed.map(({ dialogId }) => after.includes(dialogId)), [false, true, true]);
});

Deno.test("when a failed message cannot be read again, the result is marked incomplete", async () => {
  await using desk = await withFailures();
  await desk.ok("get_support_report");
  const on = ({ params }) => params.dialogId === desk.failed[0].dialogId;
  desk.fake.inject({ on, kind: "error", status: 400, times: Infinity });
  for (const tool of ["get_support_report", "triage_inbox"]) {
    assert.equal((await desk.ok(tool)).data.coverage.complete, false, tool);
  }
});

Deno.test("a search for words does not read the failed messages again", async () => {
  await using desk = await withFailures();
  await desk.ok("find_messages", { query: "giraffe" });
  desk.fake.resetRequests();
  await desk.ok("find_messages", { query: "giraffe" });
  assert.equal(desk.fake.requestCount(), 2);
});

Deno.test("of very many failed messages, a search reads again only those on its page, and gives no total", async () => {
  await using desk = await withFailures();
  for (const message of desk.project.messages) {
    if (message.author !== "customer") setDeliveryStatus(desk.project, message, "failed");
  }
  const search = async () => (await desk.ok("find_messages", { status: "failed", limit: 5 })).data;
  const { messages: [first, ...others] } = await search();
  setDeliveryStatus(desk.project, projects.byId(desk.project.messages, first.message_id), "delivered");
  desk.fake.resetRequests();
  const { messages, total_matches } = await search();
  assert.deepEqual([messages.slice(0, 4), total_matches], [others, undefined]);
  assert.ok(desk.fake.requestCount() < 12, `${desk.fake.requestCount()} requests`);
});
