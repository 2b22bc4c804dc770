import assert from "node:assert/strict";
import { customerWrites, LANDMARKS, named, operatorNamed } from "../../../evals/projects/mod.ts";
import { deskTest, openWriteDesk } from "./desk.ts";

const ANNOTATE = "annotate_client_record";
const MANAGE = "manage_sent_message";
const WABA = "send_whatsapp_template";

const EVERYTHING = {
  add_tags: ["refund"],
  remove_tags: ["VIP"],
  note: "Call first",
  custom_fields: { order: 7, sizes: ["S", "M"] },
  name: "Anna Smith-Lee",
  phone: "",
  dialog_category: "Payment",
};

deskTest("a client's record takes every change in one call, and a blank erases nothing", async (desk) => {
  const client = desk.clientOf(desk.anna);
  const args = {
    ...EVERYTHING,
    dialog_id: desk.anna.id,
    delete_note_id: client.notes[0].id,
    additional_payload: '{"a":1}',
  };
  await desk.preview(ANNOTATE, args);
  const { applied, client_id, summary } = await desk.write(ANNOTATE, args);
  assert.deepEqual(applied, {
    tags_added: 1,
    tags_removed: 1,
    note_id: client.notes[0].id,
    note_deleted: true,
    custom_fields_updated: ["order", "sizes"],
    identity_updated: { name: "Anna Smith-Lee", additional_payload: '{"a":1}', force_additional_payload: 0 },
    dialog_category: "Payment",
  });
  assert.deepEqual([client_id, client.name, client.phone, client.payload], [
    client.id,
    "Anna Smith-Lee",
    "+12025550143",
    { a: 1 },
  ]);
  assert.deepEqual(client.customFields, { city: "Boston", bonus_points: "1200", order: "7", sizes: '["S","M"]' });
  assert.deepEqual([client.tagIds, client.notes.map(({ text }) => text)], [[named(desk.project.tags, "Refund").id], [
    "Call first",
  ]]);
  assert.match(summary, /^Client "Anna Smith"/);

  await desk.write(ANNOTATE, { client: client.phone, additional_payload: { b: 2 }, force_additional_payload: true });
  await desk.write(ANNOTATE, { delete_note_id: client.notes[0].id });
  assert.deepEqual([client.payload, client.notes], [{ b: 2 }, []]);
});

deskTest("a record is left alone when the call is unclear", async (desk) => {
  const refuses = (args, pattern) => desk.refuses(ANNOTATE, { client: "Anna Smith", ...args }, pattern);
  await refuses({ client: "Anna", note: "x" }, /No client/);
  await refuses({ client: LANDMARKS.namesakes, note: "x" }, /more than one/);
  await refuses({ client: undefined, note: "x" }, /needs client/);
  await refuses({ dialog_id: desk.dialog("joanna").id, note: "x" }, /does not match/);
  await refuses({}, /no change/);
  await refuses({ note: "x", add_tags: ["Nope"] }, /No tag/);
  await refuses({ add_tags: ["VIP"], remove_tags: ["vip"] }, /both added and removed/);
  await refuses({ note: "x", custom_fields: { "a]": 1 } }, /brackets/);
  await refuses({ email: "anna@" }, /email "anna@" is not well formed/);
  await refuses({ phone: "none" }, /phone "none"/);
  await refuses({ force_additional_payload: true }, /without additional_payload/);
  await refuses({ dialog_category: "Payment" }, /without dialog_id/);
  await refuses({ client: "Joanna Smith", delete_note_id: desk.clientOf(desk.anna).notes[0].id }, /has no note/);
});

deskTest("an old note outlives a failure to add its replacement, and lost answers are checked", async (desk) => {
  const client = desk.clientOf(desk.anna);
  const args = { ...EVERYTHING, dialog_id: desk.anna.id, delete_note_id: client.notes[0].id, confirm: true };
  desk.fake.inject({ on: "/client/create-note", kind: "error", status: 400 });
  desk.fake.inject({ on: ({ write }) => write, kind: "cut_body", times: Infinity });
  const { isError, data } = await desk.call(ANNOTATE, args);
  assert.deepEqual([isError, data.partial_errors.length, data.applied.tags_added, client.notes.length], [
    true,
    2,
    1,
    1,
  ]);
  assert.equal((await desk.ok(ANNOTATE, args)).data.applied.note_deleted, true);
});

deskTest("a repeated call adds its note once, and a note can replace its own twin", async (desk) => {
  const client = desk.clientOf(desk.dialog("joanna"));
  const args = { client: client.id, note: "Call first" };
  const results = await Promise.all([1, 2].map(() => desk.write(ANNOTATE, args)));
  assert.deepEqual(results.map(({ applied }) => [applied.note_id]), [1, 2].map(() => client.notes.map(({ id }) => id)));
  await desk.write(ANNOTATE, { ...args, delete_note_id: client.notes[0].id });
  assert.equal(client.notes.length, 1);
});

deskTest("a sent message is found, edited and deleted, even when the answers are lost", async (desk) => {
  const dialog = desk.dialog("longThread");
  const [, old, , older] = dialog.messages;
  await desk.preview(MANAGE, { message_id: old.id, action: "delete" });
  const data = await desk.write(MANAGE, { message_id: old.id, action: "Edit", text: " Fixed " });
  assert.deepEqual([data.status, old.text, data.target.client_name], ["updated", "Fixed", LANDMARKS.longThread]);
  desk.fake.inject({ on: ({ write }) => write, kind: "cut_body", times: 2 });
  await desk.write(MANAGE, { message_id: older.id, dialog_id: dialog.id, action: "update", text: "Also" });
  assert.equal((await desk.write(MANAGE, { message_id: old.id, action: "delete" })).status, "deleted");
  assert.deepEqual([dialog.messages.includes(old), older.text], [false, "Also"]);
  desk.fake.inject({ on: "/message/delete", kind: "reset" });
  assert.match(await desk.fails(MANAGE, { message_id: older.id, action: "delete", confirm: true }), /unknown/);
});

deskTest("only the team's messages are changed, and only failed ones resent", async (desk) => {
  const [customers, ours] = desk.anna.messages;
  const dialog = desk.dialog("failedDelivery");
  const failed = dialog.messages.at(-1);
  await desk.refuses(MANAGE, { message_id: customers.id, action: "delete" }, /customer's own/);
  await desk.refuses(MANAGE, { message_id: ours.id, action: "resend" }, /has not failed/);
  await desk.refuses(MANAGE, { message_id: ours.id, action: "update", text: " " }, /needs text/);
  await desk.refuses(MANAGE, { message_id: ours.id, action: "delete", text: "x" }, /text would be ignored/);
  await desk.refuses(MANAGE, { message_id: ours.id, dialog_id: dialog.id, action: "delete" }, /no message/);
  await desk.refuses(MANAGE, { message_id: "nope", action: "delete" }, /no message/);
  customerWrites(desk.project, dialog, "Found it myself");
  const resend = { message_id: failed.id, action: "resend" };
  await desk.refuses(MANAGE, { ...resend, after_message_id: failed.id }, /Found it myself/);
  assert.deepEqual([(await desk.write(MANAGE, resend)).status, failed.status], ["resent", "delivered"]);
});

Deno.test("a message too old to be searched for needs its dialog", async () => {
  await using desk = await openWriteDesk({ fakeOptions: { maxPageSize: 2 } });
  const dialog = desk.dialog("oldOrder");
  const args = { message_id: dialog.messages[1].id, action: "delete" };
  await desk.refuses(MANAGE, args, /Pass its dialog_id/);
  await desk.write(MANAGE, { ...args, dialog_id: dialog.id });
  assert.equal(dialog.messages.length, 1);
});

deskTest("a WhatsApp template goes to its dialog with its variables, or is refused", async (desk) => {
  const dialog = desk.dialog("stale");
  const base = { channel_id: dialog.channelId, dialog_id: dialog.id, template_id: "order_ready" };
  const refuses = (args, pattern) => desk.refuses(WABA, { ...base, ...args }, pattern);
  await refuses({ template_params: { text_variables: ["Инга", " "] } }, /unfilled placeholders: "2"/);
  await refuses({ template_params: { header_variables: ["{{name}}"] } }, /header_variables/);
  await refuses({ template_params: { attachment: { url: "ftp://a.test/a" } } }, /not an http/);
  await refuses({ template_options: { "a][b": 1 } }, /not an identifier/);
  await refuses({ dialog_id: desk.anna.id }, /this dialog is in the channel "WhatsApp"/);
  await refuses({ dialog_id: desk.anna.id, channel_id: desk.anna.channelId }, /whatsapp_edna/);

  const args = { ...base, template_params: { text_variables: ["Инга", 15] }, template_options: { priority: "high" } };
  assert.deepEqual((await desk.preview(WABA, args)).data.template_params, { text_variables: ["Инга", "15"] });
  const data = await desk.write(WABA, args);
  const { id, text } = dialog.messages.at(-1);
  assert.deepEqual([data.message_ids, text], [[id], "Здравствуйте, Инга! Заказ 15 готов к выдаче."]);
  assert.equal(data.target.client_name, LANDMARKS.stale);
});

const GROUP = "manage_operator_group";

deskTest("a group's members, supervisors and channels are changed, even when answers are lost", async (desk) => {
  const { project } = desk;
  const group = named(project.groups, "First line");
  const [operator, channel] = [operatorNamed(project, "Daniel Reed"), named(project.channels, "SMS")];
  const link = () => group.channels.find(({ channelId }) => channelId === channel.id);
  const [who, where] = [{ operator: "daniel@maple.example" }, { channel: "sms" }];
  await desk.refuses(GROUP, { group: "First line", action: "set_supervisor", ...who }, /add_member first/);
  await desk.refuses(GROUP, { group: "First line", action: "set_channel_visibility", ...where }, /add_channel first/);
  await desk.refuses(GROUP, { group: "First", action: "add_member", ...who }, /No group/);
  await desk.refuses(GROUP, { group: "First line", action: "add_member" }, /needs operator/);
  await desk.refuses(
    GROUP,
    { group: "First line", action: "add_member", ...who, ...where },
    /channel would be ignored/,
  );
  desk.fake.inject({ on: ({ write }) => write, kind: "cut_body", times: Infinity });
  for (
    const [action, args, isSo] of [
      ["add_member", who, () => group.operatorIds.includes(operator.id)],
      ["set_supervisor", who, () => group.supervisorIds.includes(operator.id)],
      ["set_supervisor", { ...who, is_supervisor: false }, () => !group.supervisorIds.includes(operator.id)],
      ["remove_member", who, () => !group.operatorIds.includes(operator.id)],
      ["add_channel", where, () => !!link()],
      ["set_channel_visibility", where, () => link().canViewOtherDialogs],
      ["set_channel_visibility", { ...where, can_view_other_dialogs: false }, () => !link().canViewOtherDialogs],
      ["remove_channel", where, () => !link()],
    ]
  ) {
    const call = { group: "first line", action, ...args };
    await desk.preview(GROUP, call);
    assert.equal(isSo(), false, action);
    assert.equal((await desk.write(GROUP, call)).group_id, group.id);
    assert.equal(isSo(), true, action);
    assert.match((await desk.write(GROUP, call)).summary, /so already/);
  }
  assert.equal(desk.fake.writes().length, 8);
});

const WEBHOOK = "configure_project_webhook";

deskTest("the webhook keeps what is omitted, hides its secret and moves only to a listed address", async (desk) => {
  const settings = () => [desk.project.webhook.url, desk.project.webhook.events];
  const [old] = settings();
  const result = await desk.ok(WEBHOOK, {
    webhook_url: "",
    active_events: ["new_note", "Close Dialog"],
    confirm: true,
  });
  assert.deepEqual(settings(), [old, ["new note", "close dialog"]]);
  assert.deepEqual(result.data.previous, {
    webhook_url: "https://crm.maple.example/***?***",
    active_events: ["new message"],
  });
  assert.doesNotMatch(JSON.stringify(result), /k7Qm2|hooks/);
  await desk.write(WEBHOOK, { webhook_url: old, active_events: ["new note"] });

  await desk.refuses(WEBHOOK, { webhook_url: "https://hooks.example.test/other" }, /TELETYPE_MCP_WEBHOOK_URLS/);
  await desk.refuses(WEBHOOK, { webhook_url: "hooks.example.test/in" }, /not an http/);
  await desk.refuses(WEBHOOK, { active_events: [] }, /no change/);
  await desk.refuses(WEBHOOK, { clear: true, active_events: ["new note"] }, /ignored with clear/);
  desk.fake.inject({ on: "/project/update-public-api", kind: "cut_body" });
  await desk.write(WEBHOOK, { webhook_url: "https://HOOKS.example.test/in/a?key=1", active_events: [] });
  assert.deepEqual(settings(), ["https://hooks.example.test/in/a?key=1", ["new note"]]);

  assert.equal((await desk.write(WEBHOOK, { clear: true })).webhook_url, null);
  assert.deepEqual(settings(), [null, []]);
  await desk.refuses(WEBHOOK, { active_events: ["new note"] }, /no webhook is set/);
}, { env: { TELETYPE_MCP_WEBHOOK_URLS: "https://hooks.example.test/in" } });
