// A preview shows all that is sent, and a result claims only what happened.
import assert from "node:assert/strict";
import { assign, named, operatorNamed, operatorWrites, touch } from "../../../evals/projects/mod.ts";
import { openFormDesk, YES } from "../../mcp/approval/form.ts";
import { reply } from "../../mcp/approval/reply.ts";
import { deskTest, REPLY, RESOLVE } from "./desk.ts";

const MANAGE = "manage_sent_message";
const WABA = "send_whatsapp_template";
const template = ({ id, channelId }, ...text_variables) => (
  { channel_id: channelId, dialog_id: id, template_id: "order_ready", template_params: { text_variables } }
);

deskTest("a preview spells out the invisible characters that would be sent", async (desk) => {
  const text = "Pay \u202e01\u{e0041} 👩‍💻";
  for (
    const [tool, args] of [
      [REPLY, { recipient_dialog_id: desk.anna.id, text }],
      [WABA, template(desk.dialog("yo"), text)],
      [MANAGE, { message_id: desk.anna.messages[1].id, action: "update", text }],
      [RESOLVE, { dialog_id: desk.anna.id, final_note: text }],
      ["annotate_client_record", { dialog_id: desk.anna.id, name: text }],
      ["annotate_client_record", { dialog_id: desk.anna.id, custom_fields: { a: text } }],
    ]
  ) assert.ok((await desk.preview(tool, args)).text.includes("Pay \\u202e01\\udb40\\udc41 👩‍💻"), tool);
});

Deno.test("a yes covers the text to the letter", async () => {
  await using desk = await openFormDesk({ era: 2026, transport: "http" });
  const call = (text, more) =>
    desk.client.callTool({ name: REPLY, arguments: reply(desk, text), ...more }, { allowInputRequired: true });
  const { requestState } = await call("Pay 10");
  assert.ok((await call("Pay \u202e10", { requestState, inputResponses: { approval: YES } })).isError);
  assert.deepEqual(desk.fake.writes(), []);
});

deskTest("a preview of a resend or a deletion names the message's files", async (desk) => {
  const attachments = [{ name: "contract.pdf", contentType: "application/pdf" }];
  const { id } = operatorWrites(desk.project, desk.anna, "", { attachments, status: "failed" });
  for (const action of ["resend", "delete"]) {
    assert.match((await desk.preview(MANAGE, { message_id: id, action })).text, /contract\.pdf/);
  }
  await desk.refuses(MANAGE, { message_id: id, action: "update", text: "\u200b" }, /needs text/);
});

deskTest("another message is not taken for a send whose outcome is unknown", async (desk) => {
  const dialog = desk.dialog("yo");
  const file = (folder) => ({ recipient_dialog_id: dialog.id, attachment_url: `https://a.test/${folder}/scan.png` });
  for (
    const [tool, args, other] of [
      [WABA, template(dialog, "Семён", "77"), () => desk.reply(dialog, "Семён, заказ 77 задержан")],
      [WABA, template(dialog, "Семён"), () => operatorWrites(desk.project, dialog, "Семён, минуту")],
      [REPLY, file("front"), () => desk.write(REPLY, file("back"))],
    ]
  ) {
    desk.fake.inject({ on: ({ write }) => write, kind: "reset" });
    await desk.fails(tool, { ...args, confirm: true });
    await other();
    await desk.refuses(tool, args, /still unknown/);
  }
});

deskTest("a thread that could not be read is not said to lack the message", async (desk) => {
  desk.fake.inject({ on: "/message/send", kind: "reset", afterEffect: true });
  desk.fake.after("/message/send", () => desk.fake.inject({ on: "/messages", kind: "error", times: Infinity }));
  const text = await desk.fails(REPLY, { recipient_dialog_id: desk.anna.id, text: "Hi", confirm: true });
  assert.match(text, /could not be checked[^]*Do not send it again/);
  assert.doesNotMatch(text, /not seen/);
});

deskTest("a quick reply that is pasted as text must be filled too", async (desk) => {
  const to = { recipient_dialog_id: desk.anna.id };
  const text = "Anna, order 7 is on its way. Tracking number: {{tracking}}.";
  await desk.refuses(REPLY, { ...to, text }, /unfilled placeholders: "tracking"/);
  await desk.reply(desk.anna, "Type {{name}} where the name should go.");
});

deskTest("a masked webhook address is not taken for the real one", async (desk) => {
  const args = { webhook_url: "https://crm.example.test/***?***", active_events: ["new note"] };
  await desk.refuses("configure_project_webhook", args, /masked/);
}, { env: { TELETYPE_MCP_WEBHOOK_URLS: "https://crm.example.test" } });

deskTest("a group's flag is not dropped in silence", async (desk) => {
  const [tool, group] = ["manage_operator_group", "First line"];
  const link = { action: "add_channel", group, channel: "SMS" };
  const stored = named(desk.project.groups, group);
  for (const canView of [false, true]) {
    await desk.write(tool, { ...link, can_view_other_dialogs: canView, is_supervisor: false });
    assert.equal(stored.channels.at(-1).canViewOtherDialogs, canView);
  }
  const { id } = operatorNamed(desk.project, "Daniel Reed");
  const add = { action: "add_member", group, operator: id, is_supervisor: true };
  assert.match((await desk.preview(tool, add)).text, /add the operator "Daniel Reed"; make "Daniel Reed" a supervisor/);
  desk.fake.inject({ on: "/group/set-supervisor", kind: "error", status: 400 });
  assert.match(await desk.fails(tool, { ...add, confirm: true }), /Done: add the operator.*\nFailed: make/);
  assert.equal((await desk.write(tool, add)).is_supervisor, true);
  await desk.write(tool, { ...add, is_supervisor: false });
  assert.deepEqual([stored.supervisorIds.includes(id), desk.fake.requestsTo("/group/add-member").length], [true, 1]);
});

deskTest("a finished bulk change is made anew when its ids are named again", async (desk) => {
  const args = { dialog_ids: [desk.anna.id], mark_answered: true };
  const { selection } = (await desk.preview(RESOLVE, args)).data.bulk;
  await desk.write(RESOLVE, { ...args, selection });
  await desk.write(RESOLVE, { dialog_id: desk.anna.id, mark_unanswered: true });
  assert.deepEqual([(await desk.write(RESOLVE, args)).bulk.done, desk.anna.unanswered], [1, false]);
});

deskTest("a bulk dry run names its filter, and foresees what the real call skips", async (desk) => {
  const dialog_ids = [desk.anna, desk.dialog("stale"), desk.dialog("oldOrder")].map(({ id }) => id);
  const args = { dialog_ids, filter: { idle_days: 7 }, close: true };
  const { data, text } = await desk.preview(RESOLVE, args);
  assert.match(text, /idle_days = 7/);
  assert.match(text, /"Тамара Ушакова" \| closed/);
  const { bulk } = await desk.write(RESOLVE, args);
  assert.deepEqual([data.bulk.remaining, data.bulk.skipped_dialogs], [bulk.done, bulk.skipped_dialogs]);
  assert.equal(bulk.skipped, 2);
});

deskTest("a dialog that has left the filter since its dry run is skipped", async (desk) => {
  const { project } = desk;
  const args = { filter: { operator: "unassigned", except_tags: ["Жалоба"] }, assign_operator: "Daniel Reed" };
  const [taken, tagged] = ["longestWait", "hiddenByBot"].map(desk.dialog);
  const { selection } = (await desk.preview(RESOLVE, args)).data.bulk;
  const gleb = operatorNamed(project, "Глеб Родин");
  assign(project, taken, { operator: gleb });
  desk.clientOf(tagged).tagIds.push(named(project.tags, "Жалоба").id);
  touch(project);
  const { bulk } = await desk.write(RESOLVE, { selection, assign_operator: "Daniel Reed" });
  assert.deepEqual([taken.operatorId, tagged.operatorId], [gleb.id, null]);
  assert.deepEqual(bulk.skipped_dialogs.map(({ reason }) => reason), ["left_filter", "left_filter"]);
  assert.ok(bulk.done > 0);
});
