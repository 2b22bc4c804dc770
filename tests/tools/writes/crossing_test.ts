// Someone else writes while a write is under way.
import assert from "node:assert/strict";
import { customerWrites, operatorWrites } from "../../../evals/projects/mod.ts";
import { MINUTE } from "../../../lib/clock.ts";
import { openFormDesk, YES } from "../../mcp/approval/form.ts";
import { dialogOf } from "../../mcp/approval/reply.ts";
import { TEST_NOW, testClock } from "../../support/clock.ts";
import { until } from "../../support/until.ts";
import { deskTest, openWriteDesk, REPLY, RESOLVE } from "./desk.ts";

/** Once the thread has been read, the request to `endpoint` takes `ms`, in which the customer writes. */
function writesDuring(desk, endpoint, ms, dialog = desk.anna) {
  const stop = desk.fake.after(endpoint, async () => {
    stop();
    await until(() => desk.fake.requestsTo("/messages").some(({ status }) => status));
    await new Promise((resolve) => setTimeout(resolve, 20));
    customerWrites(desk.project, dialog, "Wait!");
    desk.clock.advance(ms);
  });
}

const afterLast = (dialog) => ({ recipient_dialog_id: dialog.id, after_message_id: dialog.messages.at(-1).id });

deskTest("a customer who writes while the rest of the plan is read stops a reply to an older message", async (desk) => {
  const args = { ...afterLast(desk.anna), template_name: "Working hours", confirm: true };
  writesDuring(desk, "/template-message/list", 600);
  assert.match(await desk.fails(REPLY, args), /customer has written.*Wait!/);
  assert.deepEqual(desk.fake.writes(), []);
});

deskTest("a reply whose outcome is unknown stops another to the same message", async (desk) => {
  const args = afterLast(desk.anna);
  desk.fake.inject({ on: "/message/send", kind: "reset" });
  await desk.fails(REPLY, { ...args, text: "We will refund it", confirm: true });
  await desk.refuses(REPLY, { ...args, text: "We'll refund it." }, /another reply[^]*does not show/);
  desk.clock.advance(2 * MINUTE);
  await desk.write(REPLY, { ...args, text: "We'll refund it." });
});

deskTest("a reply that the thread does not show yet stops another, and a refused one does not", async (desk) => {
  const args = afterLast(desk.anna);
  desk.fake.inject({ on: "/message/send", kind: "error", status: 400 });
  await desk.fails(REPLY, { ...args, text: "Maybe", confirm: true });
  const stop = desk.fake.after("/message/send", () => (stop(), desk.anna.messages.pop()));
  await desk.write(REPLY, { ...args, text: "Yes" });
  await desk.refuses(REPLY, { ...args, text: "No" }, /another reply/);
  customerWrites(desk.project, desk.anna, "Well?");
  await desk.write(REPLY, { ...afterLast(desk.anna), text: "No" });
});

deskTest("a message that crosses a reply is not marked as answered, nor closed over", async (desk) => {
  const { anna } = desk;
  const byName = { client: "Anna Smith", channel: "WhatsApp", auto_close: true };
  for (const [place, args] of [{ recipient_dialog_id: anna.id }, byName].entries()) {
    const stop = desk.fake.before("/message/send", () => (stop(), customerWrites(desk.project, anna, "Also…")));
    const data = await desk.write(REPLY, { ...args, text: `Answer ${place}` });
    assert.deepEqual([anna.open, anna.unanswered, data.marked_answered, !!data.closed], [true, true, false, false]);
    assert.match(data.summary, /customer has just written: "Also…"/);
    assert.doesNotMatch(data.summary, /use resolve_conversation/);
  }
});

deskTest("a reply that fails at once is no success, and leaves its dialog waiting", async (desk) => {
  const args = { client: "Anna Smith", channel: "WhatsApp", text: "Bye", auto_close: true, confirm: true };
  assert.match(await desk.fails(REPLY, args), /could not deliver/);
  assert.deepEqual([desk.anna.open, desk.anna.unanswered], [true, true]);
  desk.fake.behaviour.sentStatus = "delivered";
  const { data } = await desk.ok(REPLY, args);
  assert.deepEqual([data.duplicate, data.closed, desk.anna.open], [false, true, false]);
}, { fakeOptions: { sentStatus: "failed" } });

deskTest("a reply does not close a dialog that it could not read again", async (desk) => {
  desk.fake.after("/message/send", () => desk.fake.inject({ on: "/messages", kind: "error", times: Infinity }));
  const data = await desk.write(REPLY, { client: "Anna Smith", channel: "WhatsApp", text: "Bye", auto_close: true });
  assert.deepEqual([data.accepted, data.closed, desk.anna.open], [true, false, true]);
  assert.match(data.summary, /use resolve_conversation/);
});

for (
  const [endpoint, ms, changes] of [
    ["/project/operators", 2000, { assign_operator: "Daniel Reed", close: true }],
    ["/project/operators", 2000, { assign_operator: "Daniel Reed", mark_answered: true }],
    ["/appeal-categories/list", 0, { category: "Refund" }],
    ["/dialog/set-category", 5000, { category: "Refund" }],
  ]
) {
  deskTest(`a customer who writes during ${endpoint} is spared by ${Object.keys(changes)}`, async (desk) => {
    writesDuring(desk, endpoint, ms);
    const text = await desk.fails(RESOLVE, { dialog_id: desk.anna.id, ...changes, confirm: true });
    assert.match(text, /customer has just written: "Wait!"/);
    assert.deepEqual([desk.anna.open, desk.anna.unanswered], [true, true]);
  });
}

deskTest("a customer who writes between a bulk step and the close is skipped", async (desk) => {
  writesDuring(desk, "/dialog/set-category", 5000);
  const { bulk } = await desk.write(RESOLVE, { dialog_ids: [desk.anna.id], category: "Refund", close: true });
  assert.deepEqual([desk.anna.open, bulk.skipped_dialogs[0].reason], [true, "customer_wrote"]);
});

deskTest("a colleague's message does not hold up a close", async (desk) => {
  desk.fake.after("/appeal-categories/list", () => operatorWrites(desk.project, desk.anna, "Done"));
  await desk.write(RESOLVE, { dialog_id: desk.anna.id, category: "Refund" });
  assert.equal(desk.anna.open, false);
});

Deno.test("a yes does not mark as answered what the customer wrote after the question", async () => {
  await using desk = await openFormDesk();
  const anna = dialogOf(desk.project, "Anna Smith");
  desk.user.answer = () => (customerWrites(desk.project, anna, "Wait!"), YES);
  assert.match(await desk.fails(RESOLVE, { dialog_id: anna.id, mark_answered: true, confirm: true }), /new message/);
  assert.equal(anna.unanswered, true);
});

Deno.test("a cancelled reply that was on its way is finished once, and a cancelled close closes nothing", async () => {
  await using desk = await openWriteDesk();
  async function cancelAt(endpoint, tool, args) {
    const [client, before] = [new AbortController(), desk.logs.filter(({ name }) => name === tool).length];
    const stop = desk.fake.before(endpoint, () => {
      stop();
      client.abort();
      return new Promise((resolve) => setTimeout(resolve, 20));
    });
    await assert.rejects(desk.call(tool, { ...args, confirm: true }, { signal: client.signal }));
    await until(() => desk.logs.filter(({ name }) => name === tool).length > before);
  }
  const reply = { ...afterLast(desk.anna), text: "Hi" };
  await cancelAt("/message/send", REPLY, reply);
  const again = await desk.write(REPLY, reply);
  assert.deepEqual([again.duplicate, again.marked_answered, desk.sent().length], [true, true, 1]);

  const close = { dialog_id: desk.anna.id, final_note: "Refunded" };
  await cancelAt("/client/create-note", RESOLVE, close);
  assert.equal(desk.anna.open, true);
  await desk.write(RESOLVE, close);
  assert.deepEqual([desk.anna.open, desk.fake.requestsTo("/client/create-note").length], [false, 1]);
});

deskTest("a customer who writes between a dry run and its real call stops that call once", async (desk) => {
  const { anna, project } = desk;
  for (
    const [tool, args] of [
      [REPLY, { recipient_dialog_id: anna.id, text: "We will refund it" }],
      [RESOLVE, { dialog_id: anna.id, mark_answered: true }],
      [RESOLVE, { dialog_id: anna.id }],
    ]
  ) {
    await desk.preview(tool, args);
    desk.fake.resetRequests();
    customerWrites(project, anna, "Send a new one instead");
    assert.match(await desk.fails(tool, { ...args, confirm: true }), /since the dry run: "Send a new one instead"/);
    assert.deepEqual(desk.fake.writes(), []);
    await desk.write(tool, args);
  }
});

deskTest("a dry run does not hold up another write, nor one that names the new message", async (desk) => {
  const { anna, project } = desk;
  await desk.preview(REPLY, { recipient_dialog_id: anna.id, text: "Hi" });
  await desk.preview(RESOLVE, { dialog_id: anna.id, assign_operator: "auto" });
  const { id } = customerWrites(project, anna, "Hello?");
  await desk.write(RESOLVE, { dialog_id: anna.id, assign_operator: "auto" });
  await desk.reply(anna, "Hi", { after_message_id: id });
  await desk.write(RESOLVE, { dialog_id: anna.id });
});

deskTest("a message that crosses a reply stays waiting even where sending clears the flag", async (desk) => {
  desk.fake.before("/message/send", () => customerWrites(desk.project, desk.anna, "Also…"));
  await desk.reply(desk.anna, "One moment", { mark_dialog_answered: false });
  assert.equal(desk.anna.unanswered, true);
}, { fakeOptions: { sendClearsUnanswered: true } });

Deno.test("the checks of a reply to the latest message, and of a close, fit in three round trips", async () => {
  for (
    const [tool, argsFor] of [
      [REPLY, (anna) => ({ ...afterLast(anna), text: "Hi" })],
      [RESOLVE, ({ id }) => ({ dialog_id: id, mark_answered: true, category: "Refund", close: true })],
    ]
  ) {
    // On a clock that stands still, a busy machine cannot make the thread look old.
    const clock = { ...testClock(), now: () => TEST_NOW };
    await using desk = await openWriteDesk({ clock, fakeOptions: { lockStep: true } });
    await desk.write(tool, argsFor(desk.anna));
    assert.equal(desk.fake.roundTrips(), 3, tool);
  }
});
